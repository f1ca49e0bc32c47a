package dev.sunstone.app.report;

import static java.util.Objects.requireNonNull;

import dev.sunstone.analysis.MeshEntry;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Coverage;
import dev.sunstone.analysis.assess.Exposure;
import dev.sunstone.analysis.assess.Measurement;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.blame.Gain;
import dev.sunstone.analysis.blame.Ranking;
import dev.sunstone.check.CheckCount;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.apache.calcite.linq4j.Ord;
import org.jspecify.annotations.Nullable;

/** The tables that the text, the Markdown and the page share. */
final class Tables {
  private static final int MOST_NAMED = 3;

  private Tables() {}

  /** The worst comes first. */
  static Grid<PortResult> ports(Assessment result) {
    return ports(
        result, result.worstFirst(), result.ports().stream().anyMatch(port -> port.weight() == 0));
  }

  static Grid<PortResult> ports(Assessment result, List<PortResult> ports, boolean showsWeights) {
    Grid<PortResult> grid =
        Grid.of(ports)
            .left("port", PortResult::name)
            .onPage(port -> HtmlPage.link("port", port.name()))
            .right("quality", port -> port.measurement() == null ? "failed" : quality(port))
            .right(RangeText.title(result), Tables::range)
            .onlyIf(result.ports().stream().anyMatch(port -> !range(port).isEmpty()))
            .right("rows", Tables::rows);
    Ord.forEach(Phrases.WORDS, (word, i) -> grid.right(word, port -> count(port, i)));
    return grid.right(
            "unchecked", port -> port.coverage() == null ? "" : unchecked(port.coverage()))
        .onlyIf(result.kind() == Assessment.Kind.ESTIMATE)
        .right("weight", port -> port.weight() == 0 ? "0" : Numbers.percent(port.weight()))
        .onlyIf(showsWeights);
  }

  static Grid<CheckCount> checks(List<CheckCount> checks) {
    return Grid.ifAny(checks)
        .left("check", CheckCount::name)
        .right("flagged", check -> Numbers.count((double) check.flagged()))
        .right("of rows", check -> Numbers.count((double) check.rows()))
        .right("", Tables::flaggedShare)
        .left("", Tables::missingFrom);
  }

  static Grid<Gain> gains(Ranking ranking) {
    return Grid.ifAny(ranking.gains().stream().filter(Gain::isWorthListing).toList())
        .left("check", gain -> title(gain.check()))
        .right("gain", gain -> gain.gain() == null ? "-" : points(gain.gain()))
        .right("to fix", gain -> toFix(gain.check()))
        .right("likely real", Tables::likelyReal)
        .onlyIf(ranking.gains().stream().anyMatch(gain -> !likelyReal(gain).isEmpty()))
        .left("ports that gain", gain -> gaining(gain, ranking.isOfAllPorts()));
  }

  /** Each numeric column that is off, and the checks whose repair removes most of that. */
  static Grid<?> falls(Ranking ranking) {
    record Off(String port, String column, double error) {}
    List<Off> all = new ArrayList<>();
    for (PortResult port : ranking.estimate().worstFirst()) {
      for (Measurement.ColumnResult off : port.figuresOff()) {
        if (port.weight() > 0) {
          all.add(new Off(port.name(), off.name(), requireNonNull(off.relativeError())));
        }
      }
    }
    return Grid.ifAny(all)
        .left("numbers", off -> off.port + "." + off.column)
        .right("off by", off -> Numbers.percent(off.error))
        .left(
            "how much of that each fix would remove",
            off -> largest(ranking.gains(), gain -> gain.fall(off.port, off.column) / off.error));
  }

  static Grid<MeshEntry> mesh(List<MeshEntry> entries) {
    return Grid.of(entries)
        .left("product", entry -> entry.estimate() == null ? "-" : entry.estimate().product())
        .right("quality", entry -> entry.estimate() == null ? "failed" : quality(entry.estimate()))
        .right(
            "range",
            entry -> damaged(entry).flatMap(own -> RangeText.shown(own.interval())).orElse(""))
        .right(
            "unchecked",
            entry -> scored(entry).map(own -> unchecked(Coverage.of(own.ports()))).orElse(""))
        .left("weakest port", entry -> damaged(entry).map(Tables::weakest).orElse(""))
        .left("reads", entry -> Sql.list(entry.upstream()))
        .left("file", entry -> entry.file().toString());
  }

  static String quality(PortResult port) {
    return quality(port.quality(), port.isInDoubt(), port.hasNoKnownDamage(), "-");
  }

  static String quality(Exposure use) {
    return use.hasFailed()
        ? "failed"
        : quality(use.quality(), use.isInDoubt(), use.hasNoKnownDamage(), "-");
  }

  private static String quality(Assessment product) {
    return product.quality() == null && product.hasFailedPort()
        ? "failed"
        : quality(product.quality(), product.isInDoubt(), product.hasNoKnownDamage(), "no rows");
  }

  private static String quality(
      @Nullable Double quality, boolean isInDoubt, boolean hasNoKnownDamage, String ifEmpty) {
    if (quality == null) {
      return isInDoubt ? DoubtText.CANNOT_TELL : ifEmpty;
    }
    return hasNoKnownDamage ? Phrases.NO_KNOWN_DAMAGE : Numbers.percent(quality);
  }

  private static Optional<Assessment> scored(MeshEntry entry) {
    return Optional.ofNullable(entry.estimate()).filter(own -> own.quality() != null);
  }

  private static Optional<Assessment> damaged(MeshEntry entry) {
    return scored(entry).filter(own -> !own.hasNoKnownDamage());
  }

  private static String weakest(Assessment product) {
    PortResult port = product.worstFirst().get(0);
    return port.name() + " " + quality(port);
  }

  private static String rows(PortResult port) {
    return port.measurement() == null ? "" : Numbers.count((double) port.measurement().rows());
  }

  private static String count(PortResult port, int kind) {
    return port.measurement() == null || port.isInDoubt()
        ? ""
        : Phrases.cells(port.measurement().counts()).get(kind);
  }

  private static String range(PortResult port) {
    return port.measurement() == null
        ? ""
        : RangeText.shown(port.measurement().interval()).orElse("");
  }

  private static String unchecked(Coverage coverage) {
    return coverage.unchecked().size() + " of " + coverage.read().size();
  }

  private static String flaggedShare(CheckCount check) {
    return check.flagged() == 0 || check.missingFrom() != null
        ? ""
        : Numbers.percent((double) check.flagged() / check.rows());
  }

  private static String missingFrom(CheckCount check) {
    return check.flagged() == 0 || check.missingFrom() == null
        ? ""
        : "missing from " + check.missingFrom();
  }

  private static String largest(List<Gain> gains, ToDoubleFunction<Gain> share) {
    List<String> most =
        gains.stream()
            .filter(gain -> share.applyAsDouble(gain) >= 0.005)
            .sorted(Comparator.comparingDouble(share).reversed())
            .limit(MOST_NAMED)
            .map(gain -> title(gain.check()) + " " + Numbers.percent(share.applyAsDouble(gain)))
            .toList();
    return most.isEmpty() ? "none, from one check alone" : Sql.list(most);
  }

  static String gaining(Gain gain, boolean isOfAllPorts) {
    if (gain.isHarmless()) {
      return isOfAllPorts
          ? "harmless: no port reads what it flags"
          : "harmless to the chosen ports only, which do not read what it flags";
    }
    List<String> gaining =
        gain.ports().entrySet().stream()
            .filter(port -> port.getValue() != 0)
            .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
            .map(port -> port.getKey() + " " + points(port.getValue()))
            .toList();
    if (gaining.isEmpty()) {
      return gain.isWhole() ? "none, from this check alone" : "none that was assessed";
    }
    return Phrases.first(MOST_NAMED, gaining);
  }

  static String title(CheckCount check) {
    return check.unfoundIn() == null
        ? check.name()
        : "errors that no check finds in " + check.unfoundIn();
  }

  static String toFix(CheckCount check) {
    String count = Numbers.count((double) check.flagged());
    return check.unfoundIn() == null
        ? count
        : check.flagged() == 0 ? "none seen" : "about " + count;
  }

  static String likelyReal(Gain gain) {
    return gain.likelyReal() == null || gain.check().flagged() == 0
        ? ""
        : Numbers.count(Math.rint(gain.likelyReal()));
  }

  static String points(double gain) {
    return gain == 0
        ? "0"
        : String.format(Locale.ROOT, Math.abs(gain) < 0.0005 ? "%+.2f" : "%+.1f", 100 * gain);
  }
}
