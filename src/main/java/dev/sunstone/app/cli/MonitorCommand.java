package dev.sunstone.app.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sunstone.app.monitor.History;
import dev.sunstone.app.monitor.HistoryStore;
import dev.sunstone.app.monitor.Round;
import dev.sunstone.app.monitor.Schedule;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.BrokenProduct;
import dev.sunstone.product.Durations;
import dev.sunstone.product.Product;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "monitor",
    description = "Tests the service levels, records the run, and opens and closes incidents.")
final class MonitorCommand extends WritingCommand {
  @Mixin private ProductOptions options = new ProductOptions();
  @Mixin private MethodOptions method = new MethodOptions();

  @Option(
      names = "--history",
      paramLabel = "FILE",
      required = true,
      description = HistoryOptions.HELP)
  private String location = "";

  @Option(
      names = "--every",
      paramLabel = "TIME",
      description = "Keeps running, this often, and retries failing levels in between.")
  private @Nullable String every;

  @Mixin private Timeout timeout = new Timeout();

  private @Nullable Product lastRead;

  @Override
  int operate(Activity activity) {
    Schedule schedule =
        every == null
            ? null
            : new Schedule(Durations.positive(Text.option("--every", every)), Instant.now());
    Round first = run(Optional.empty(), activity);
    if (schedule == null || lastRead == null) {
      return first.errors().stream()
          .mapToInt(ExitCode::of)
          .max()
          .orElse(first.hasOpenIncident() ? ExitCode.GATE_FAILED : ExitCode.DONE);
    }
    Set<String> failing = first.failing();
    while (true) {
      Schedule.Turn turn =
          schedule.after(Instant.now(), failing, requireNonNull(lastRead).levels().retry());
      do {
        activity.check();
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
      } while (Instant.now().isBefore(turn.due()));
      try {
        failing = run(turn.retried(), activity).failing();
      } catch (Problem problem) {
        // A history that is down must not end the watch.
        fail(problem);
      }
    }
  }

  private Round run(Optional<Set<String>> retried, Activity activity) {
    Product product;
    try {
      product = options.read();
    } catch (Problem unreadable) {
      return record(
          Optional.ofNullable(lastRead).or(this::salvaged).orElseThrow(() -> unreadable),
          (history, warnings) -> Round.failed(history, now(), unreadable, warnings));
    }
    lastRead = product;
    return record(
        product,
        (history, warnings) ->
            Round.run(
                history, method.settings(), now(), retried, timeout.limit(), activity, warnings));
  }

  /** The history may know whose file it is, even if the file no longer says. */
  private Optional<Product> salvaged() {
    BrokenProduct broken = new BrokenProduct(options.file());
    Optional<String> known;
    try (HistoryStore store = new HistoryStore(location, false)) {
      known = History.productIn(store, broken.file());
    } catch (Problem noHistory) {
      known = Optional.empty();
    }
    return known.or(broken::name).map(broken::named).filter(Product::isNamed);
  }

  private Round record(Product product, BiFunction<History, Warnings, Round> run) {
    Warnings warnings = new Warnings();
    try (HistoryStore store = new HistoryStore(location, true)) {
      Round round = run.apply(new History(store, product), warnings);
      report(round.lines(), round.json(), warnings);
      round.errors().forEach(this::fail);
      return round;
    }
  }
}
