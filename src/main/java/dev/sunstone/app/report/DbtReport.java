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
      json.putPOJO("ports", Sql.map(exposure.ports(), PortResult::name));
      json.put("quality", exposure.quality());
    }
    ArrayNode leftOut =
        root.putObject("tests")
            .put("declared", dbt.tests().declared())
            .put("carried", dbt.tests().carried())
            .put("atSource", dbt.tests().atSource())
            .putArray("leftOut");
    for (TestCounts.LeftOut test : dbt.tests().leftOut()) {
      ObjectNode json = leftOut.addObject().put("name", test.name());
      json.put("reason", test.reason()).put("passes", test.passes());
    }
  }

  /** The sentence on the worst exposure, if one is hurt. */
  static Optional<String> lead(Assessment result) {
    List<Exposure> hurt =
        result.exposures().stream()
            .filter(exposure -> Objects.requireNonNullElse(exposure.quality(), 1.0) < 1)
            .toList();
    if (hurt.isEmpty()) {
      return Optional.empty();
    }
    Exposure worst = hurt.get(0);
    String who = worst.name() + (worst.owner() == null ? "" : " (" + worst.owner() + ")");
    String rank = hurt.size() > 1 ? " most of " + hurt.size() + " exposures" : "";
    String quality = Numbers.percent(requireNonNull(worst.quality()));
    return Optional.of(who + " is hurt" + rank + ", with a quality of " + quality + ".");
  }

  static Grid<Exposure> exposures(Assessment result) {
    return Grid.ifAny(result.exposures())
        .left("exposure", Exposure::name)
        .right("quality", Tables::quality)
        .left("owner", exposure -> Objects.toString(exposure.owner(), ""))
        .left("reads", DbtReport::reads);
  }

  private static String reads(Exposure exposure) {
    List<String> ports = Sql.map(exposure.ports(), PortResult::name);
    return ports.isEmpty() ? "no model" : Phrases.named(ports);
  }

  /** How many tests are carried and how far, and then a line on each other one. */
  static List<String> tests(Assessment result) {
    if (result.dbt() == null) {
      return List.of();
    }
    TestCounts tests = result.dbt().tests();
    String heading =
        "Carried from dbt: %s of %s, of which %s reached a source.%s"
            .formatted(
                Numbers.count((double) tests.carried()),
                Numbers.count((double) tests.declared(), "test"),
                Numbers.count((double) tests.atSource()),
                tests.leftOut().isEmpty() ? "" : " Left out:");
    return Sql.concat(List.of(heading), Sql.map(tests.leftOut(), DbtReport::line));
  }

  private static String line(TestCounts.LeftOut test) {
    String outcome =
        test.passes() == null ? "" : test.passes() ? ", which passes" : ", which does not pass";
    return "- "
        + test.name()
        + outcome
        + ": "
        + StringUtils.appendIfMissing(test.reason(), ".", "?");
  }
}
