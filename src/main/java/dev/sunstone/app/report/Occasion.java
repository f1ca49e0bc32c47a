package dev.sunstone.app.report;

import dev.sunstone.analysis.assess.Gates;
import dev.sunstone.catalog.Dataset;
import dev.sunstone.connector.Environment;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.sql.Sql;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The run that a page is about.
 *
 * @param showsData whether the page may hold values of the source
 */
public record Occasion(Product product, Instant at, Gates gates, boolean showsData) {
  /** Each heading with its text. */
  Map<String, String> facts() {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put(
        "Run on",
        DateTimeFormatter.ofPattern("uuuu-MM-dd 'at' HH:mm 'UTC'", Locale.ROOT)
            .format(at.atOffset(ZoneOffset.UTC)));
    facts.put(
        "Source",
        Sql.list(
            Sql.concat(List.of(product), product.allUpstream()).stream()
                .flatMap(this::source)
                .toList()));
    facts.put("Scope", String.join(" ", Sql.concat(List.of(ports()), rows())));
    facts.put(
        "Parameters",
        Sql.list(
            List.copyOf(product.parameters().values().entrySet()),
            value -> value.getKey() + " = " + value.getValue()));
    facts.values().removeIf(String::isEmpty);
    return facts;
  }

  Output port(String name) {
    return product.outputs().stream()
        .filter(port -> port.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private Stream<String> source(Product owner) {
    String location = Environment.expand(owner.source().location()).value();
    return Stream.of(location)
        .filter(any -> !location.isEmpty())
        .map(any -> location.startsWith("jdbc:") ? Dataset.addressOf(location) : location)
        .map(
            shown ->
                owner.file().equals(product.file())
                    ? shown
                    : shown + " (of " + product.nameOf(owner) + ")");
  }

  private String ports() {
    int all = product.ports().size();
    return !product.ports().containsAll(product.outputs())
        ? "A query, in place of the product's ports."
        : product.outputs().size() < all
            ? "Only " + product.outputs().size() + " of the " + all + " ports."
            : all == 1 ? "The one port." : "All " + all + " ports.";
  }

  private List<String> rows() {
    BiFunction<Text, @Nullable Text, Stream<String>> only =
        (table, where) ->
            Stream.ofNullable(where)
                .map(
                    sql ->
                        "Of "
                            + table
                            + ", only rows where "
                            + SqlText.onOneLine(sql.value()).strip()
                            + ".");
    return Stream.concat(
            product.inputs().stream().flatMap(input -> only.apply(input.table(), input.where())),
            product.upstreams().stream()
                .flatMap(upstream -> only.apply(upstream.name(), upstream.where())))
        .toList();
  }
}
