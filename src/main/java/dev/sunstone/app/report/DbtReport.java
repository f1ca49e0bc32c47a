package dev.sunstone.app.report;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Exposure;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.placement.TestCounts;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** What a report says of a dbt project's exposures and tests. */
final class DbtReport {
  private DbtReport() {}

  static void json(ObjectNode root, Assessment.OfDbt dbt) {
    ArrayNode exposures = root.putArray("exposures");
    for (Exposure exposure : dbt.exposures()) {
      ObjectNode json =
          exposures.addObject().put("name", exposure.name()).put("owner", exposure.owner());
      Sql.map(exposure.ports(), PortResult::name).forEach(json.putArray("ports")::add);
      json.put("quality", exposure.quality());
    }
    ArrayNode leftOut =
        root.putObject("tests")
            .put("declared", dbt.tests().declared())
            .put("carried", dbt.tests().carried())
            .putArray("leftOut");
    dbt.tests()
        .leftOut()
        .forEach(
            test ->
                leftOut
                    .addObject()
                    .put("name", test.name())
                    .put("reason", test.reason())
                    .put("passes", test.passes()));
  }

  /** The sentence on the worst exposure, if one is hurt. */
  static Optional<String> lead(Assessment result) {
    List<Exposure> hurt =
        result.exposures().stream()
            .filter(exposure -> Objects.requireNonNullElse(exposure.quality(), 1.0) < 1)
            .toList();
    return hurt.stream()
        .findFirst()
        .map(
            worst ->
                "%s%s is hurt%s, with a quality of %s."
                    .formatted(
                        worst.name(),
                        worst.owner() == null ? "" : " (" + worst.owner() + ")",
                        hurt.size() > 1 ? " most of " + hurt.size() + " exposures" : "",
                        Numbers.percent(requireNonNull(worst.quality()))));
  }

  static Grid exposures(Assessment result) {
    return new Grid(
        "lrll",
        List.of("exposure", "quality", "owner", "reads"),
        result.exposures().stream()
            .map(
                exposure ->
                    List.of(
                        exposure.name(),
                        quality(exposure),
                        Objects.toString(exposure.owner(), ""),
                        exposure.ports().isEmpty()
                            ? "no model"
                            : Phrases.named(Sql.map(exposure.ports(), PortResult::name))))
            .toList());
  }

  static String quality(Exposure exposure) {
    return exposure.hasFailed()
        ? "failed"
        : exposure.quality() == null
            ? exposure.isInDoubt() ? DoubtText.CANNOT_TELL : "-"
            : exposure.hasNoKnownDamage()
                ? Phrases.NO_KNOWN_DAMAGE
                : Numbers.percent(requireNonNull(exposure.quality()));
  }

  /** How many tests are carried, and then a line on each other one. */
  static List<String> tests(Assessment result) {
    if (result.dbt() == null) {
      return List.of();
    }
    TestCounts tests = result.dbt().tests();
    return Sql.concat(
        List.of(
            "Carried from dbt: %s of %s.%s"
                .formatted(
                    Numbers.count((double) tests.carried()),
                    Numbers.count((double) tests.declared(), "test"),
                    tests.leftOut().isEmpty() ? "" : " Left out:")),
        Sql.map(
            tests.leftOut(),
            test ->
                "- "
                    + test.name()
                    + (test.passes() == null
                        ? ""
                        : test.passes() ? ", which passes" : ", which does not pass")
                    + ": "
                    + StringUtils.appendIfMissing(test.reason(), ".", "?")));
  }
}
