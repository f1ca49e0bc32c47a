package dev.sunstone.app.cli;

import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.sql.Sql;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that choose ports and a stretch of time. */
final class SpanOptions {
  @Mixin private PortSelection ports = new PortSelection();

  @Option(
      names = "--from",
      paramLabel = "TIME",
      description = "As in 2026-01-31 or 2026-01-31T09:00, in UTC unless it has an offset.")
  private @Nullable String from;

  @Option(
      names = "--to",
      paramLabel = "TIME",
      description = "The same. A date means the end of that day.")
  private @Nullable String to;

  List<String> ports(Product product) {
    return ports.isGiven()
        ? Sql.map(ports.among(product.ports(), product, Optional.empty()), Output::name)
        : List.of();
  }

  Optional<Instant> from() {
    Optional<Instant> start =
        Optional.ofNullable(from).map(text -> moment(text, "--from", LocalTime.MIN));
    if (start.isPresent() && to().filter(start.get()::isAfter).isPresent()) {
      throw Problem.option("--from", "this is after --to. Swap them.");
    }
    return start;
  }

  Optional<Instant> to() {
    return Optional.ofNullable(to).map(text -> moment(text, "--to", LocalTime.of(23, 59, 59)));
  }

  private static Instant moment(String text, String option, LocalTime ofADate) {
    Object typed = Parameters.typed(text.strip());
    if (typed instanceof LocalDate day) {
      return day.atTime(ofADate).toInstant(ZoneOffset.UTC);
    }
    if (typed instanceof LocalDateTime time) {
      return time.toInstant(ZoneOffset.UTC);
    }
    throw Problem.option(
        option, "`" + text + "` is no time. Write 2026-01-31 or 2026-01-31T09:00.");
  }
}
