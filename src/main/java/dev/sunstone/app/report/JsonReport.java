package dev.sunstone.app.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sunstone.analysis.MeshEntry;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Coverage;
import dev.sunstone.analysis.assess.Interval;
import dev.sunstone.analysis.assess.Measurement;
import dev.sunstone.analysis.assess.PlanNode;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.blame.Gain;
import dev.sunstone.analysis.blame.Ranking;
import dev.sunstone.check.CheckCount;
import dev.sunstone.check.ColumnPrior;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.problem.Warning;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.function.Failable;
import org.jspecify.annotations.Nullable;

/** The JSON form of a result. Its fields are a promise to scripts: add to them, and change none. */
public final class JsonReport {
  private static final int FORMAT_VERSION = 1;

  /** The plan of a long chain of ports nests deeper than Jackson allows by default. */
  static final ObjectWriter WRITER =
      new ObjectMapper(
              JsonFactory.builder()
                  .streamWriteConstraints(
                      StreamWriteConstraints.builder().maxNestingDepth(Integer.MAX_VALUE).build())
                  .build())
          .writerWithDefaultPrettyPrinter();

  private JsonReport() {}

  public static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  public static String render(Assessment result) {
    return text(tree(result));
  }

  /** As an estimate, but with the checks in the order of their gains. */
  public static String render(Ranking ranking) {
    ObjectNode root = tree(ranking.estimate());
    ArrayNode checks = root.putArray("checks");
    for (Gain gain : ranking.gains()) {
      ObjectNode json =
          check(checks, gain.check()).put("gain", gain.gain()).put("harmless", gain.isHarmless());
      json.put("likelyReal", gain.likelyReal());
      json.putPOJO("ports", gain.ports()).putPOJO("figures", gain.figures());
    }
    return text(root);
  }

  /** Each product's own report, with its file and the products that it reads. */
  public static String render(List<MeshEntry> mesh) {
    ObjectNode root = versioned();
    ArrayNode products = root.putArray("products");
    for (MeshEntry entry : mesh) {
      ObjectNode json = products.addObject().put("file", entry.file().toString());
      entry.upstream().forEach(json.putArray("upstream")::add);
      Optional.ofNullable(entry.estimate()).ifPresent(estimate -> json.setAll(tree(estimate)));
      if (entry.error() != null) {
        json.putNull("quality").put("error", entry.error().getMessage());
      }
    }
    return text(root);
  }

  /** Any other report, with the fields that all have. */
  public static String render(ObjectNode fields, List<Warning> warnings) {
    return text(versioned().<ObjectNode>setAll(fields).putPOJO("warnings", warnings));
  }

  private static ObjectNode versioned() {
    return object().put("formatVersion", FORMAT_VERSION);
  }

  private static String text(ObjectNode root) {
    return Failable.get(() -> WRITER.writeValueAsString(root)) + "\n";
  }

  private static ObjectNode check(ArrayNode checks, CheckCount check) {
    ObjectNode json = checks.addObject().put("name", check.name());
    json.put("flagged", check.flagged()).put("rows", check.rows());
    Optional.ofNullable(check.missingFrom()).ifPresent(table -> json.put("missingFrom", table));
    Optional.ofNullable(check.unfoundIn()).ifPresent(place -> json.put("unfoundIn", place));
    return check.upstream() == null ? json : json.put("product", check.upstream());
  }

  private static ObjectNode tree(Assessment result) {
    ObjectNode root = versioned().put("product", result.product());
    quality(root, result.quality(), result.interval());
    root.put("prior", result.prior()).put("seed", result.seed()).put("worlds", result.worlds());
    ArrayNode checks = root.putArray("checks");
    result.checks().forEach(check -> check(checks, check));
    GroundsReport.cells(root, result);
    ArrayNode priors = root.putArray("priors");
    for (ColumnPrior prior : result.priors()) {
      ObjectNode json =
          priors.addObject().put("table", prior.table()).put("column", prior.column());
      prior.given().forEach(json.put("declared", prior.isDeclared()).putArray("given")::add);
    }
    if (!result.reviews().isEmpty()) {
      ArrayNode reviews = root.putArray("review");
      result.reviews().forEach(review -> Lessons.json(reviews, review));
    }
    ArrayNode ports = root.putArray("ports");
    result.ports().forEach(port -> port(ports.addObject(), port));
    Optional.ofNullable(result.dbt()).ifPresent(dbt -> DbtReport.json(root, dbt));
    return root.putPOJO("warnings", result.warnings());
  }

  private static void port(ObjectNode json, PortResult port) {
    json.put("name", port.name()).put("weight", port.weight());
    if (port.failUnder() != null) {
      json.put("failUnder", port.failUnder());
    }
    json.putPOJO("key", port.key());
    Optional<Measurement> measured = Optional.ofNullable(port.measurement());
    json.put("rows", measured.map(Measurement::rows).orElse(null));
    json.put("method", measured.map(Measurement::method).orElse(null))
        .put("reason", measured.map(Measurement::reason).orElse(null));
    counts(json, measured.map(Measurement::counts));
    quality(json, port.quality(), measured.map(Measurement::interval).orElse(null));
    ArrayNode columns = json.putArray("columns");
    for (Measurement.ColumnResult column : port.columns()) {
      ObjectNode own = columns.addObject().put("name", column.name()).put("wrong", column.wrong());
      own.put("relativeError", column.relativeError()).put("bias", column.bias());
      own.put("unknown", column.isUnknown());
      Optional.ofNullable(port.maxError().get(column.position()))
          .ifPresent(most -> own.put("maxError", most));
    }
    caveats(json, port);
    if (port.plan() != null) {
      node(json.putObject("plan"), port.plan());
    }
    if (port.error() != null) {
      json.put("error", port.error().getMessage());
    }
  }

  static void caveats(ObjectNode json, PortResult port) {
    Coverage all = port.coverage();
    json.set(
        "coverage",
        all == null
            ? null
            : object().putPOJO("read", all.read()).putPOJO("unchecked", all.unchecked()));
    json.putPOJO("doubts", port.doubts());
    GroundsReport.open(json, port);
  }

  private static void node(ObjectNode json, PlanNode node) {
    json.put("id", node.id()).put("operator", node.operator()).put("detail", node.detail());
    Optional.ofNullable(node.name()).ifPresent(name -> json.put("name", name));
    Optional.ofNullable(node.sameAs()).ifPresent(id -> json.put("sameAs", id));
    counts(json, Optional.ofNullable(node.counts()));
    json.put("note", node.note());
    ArrayNode inputs = json.putArray("inputs");
    node.inputs().forEach(input -> node(inputs.addObject(), input));
  }

  static void counts(ObjectNode json, Optional<Counts> counts) {
    json.put("similar", counts.map(Counts::similar).orElse(null))
        .put("different", counts.map(Counts::different).orElse(null))
        .put("missed", counts.map(Counts::missed).orElse(null))
        .put("extra", counts.map(Counts::extra).orElse(null));
  }

  private static void quality(
      ObjectNode json, @Nullable Double quality, @Nullable Interval interval) {
    json.put("quality", quality);
    json.putPOJO("interval", interval == null ? null : List.of(interval.low(), interval.high()));
  }
}
