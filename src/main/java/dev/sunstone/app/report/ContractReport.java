package dev.sunstone.app.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.verify.Guarantees;
import dev.sunstone.problem.Warning;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import org.apache.calcite.linq4j.Ord;
import org.apache.commons.lang3.function.Failable;
import org.jspecify.annotations.Nullable;

/** A product's ports as a contract in the Open Data Contract Standard 3.1. */
public final class ContractReport {
  private ContractReport() {}

  public static String render(Guarantees guarantees, boolean asJson) {
    Assessment estimate = guarantees.estimate();
    ObjectNode root =
        JsonReport.object()
            .put("apiVersion", "v3.1.0")
            .put("kind", "DataContract")
            .put("id", UUID.nameUUIDFromBytes(estimate.product().getBytes(UTF_8)).toString())
            .put("name", estimate.product())
            .put("version", "1.0.0")
            .put("status", "draft");
    List<String> limitations = new ArrayList<>();
    limitations.add(
        "Each guarantee is the low end of its %s, on the data that was assessed."
            .formatted(RangeText.title(estimate)));
    limitations.add(Phrases.basis(estimate).orElseThrow());
    limitations.addAll(Sql.map(estimate.warnings(), Warning::message));
    root.putObject("description")
        .put("purpose", "The output ports of " + estimate.product() + ".")
        .put("limitations", String.join(" ", limitations));
    ArrayNode schema = root.putArray("schema");
    Ord.forEach(
        guarantees.ports(), (port, i) -> port(schema.addObject(), port, estimate.ports().get(i)));
    if (asJson) {
      return root.toPrettyString() + "\n";
    }
    YAMLMapper yaml = new YAMLMapper().disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER);
    yaml.disable(YAMLGenerator.Feature.SPLIT_LINES);
    return Failable.get(() -> yaml.writeValueAsString(root));
  }

  private static void port(ObjectNode object, Guarantees.OfPort port, PortResult estimated) {
    String basis =
        estimated.hasNoKnownDamage()
            ? "It has no known damage, which is all that its guarantees rest on. "
            : "";
    String unchecked = String.join(", ", requireNonNull(estimated.coverage()).unchecked());
    String gap =
        unchecked.isEmpty()
            ? "Every column that it reads has a check."
            : "Its guarantees do not cover errors in " + unchecked + ", which have no check.";
    object.put("name", port.name()).put("logicalType", "object").put("description", basis + gap);
    ArrayNode properties = object.putArray("properties");
    Ord.forEach(port.columns(), (column, i) -> column(properties.addObject(), port, i));
    ArrayNode rules = object.putArray("quality");
    rule(rules, "quality", "accuracy", port.quality(), "are there or should be are right");
    rule(rules, "complete", "completeness", port.complete(), "should be there are there");
    rule(rules, "genuine", "conformity", port.genuine(), "are there should be there");
  }

  private static void column(ObjectNode property, Guarantees.OfPort port, int position) {
    Column column = port.columns().get(position);
    property.put("name", column.name());
    logicalType(column.type()).ifPresent(type -> property.put("logicalType", type));
    property.put("physicalType", column.type().sql());
    int inKey = port.key().indexOf(position);
    if (inKey >= 0) {
      property.put("primaryKey", true).put("primaryKeyPosition", inKey + 1).put("required", true);
    }
    Optional<String> finding =
        port.measurement().columns().stream()
            .filter(result -> result.name().equals(column.name()))
            .flatMap(result -> Phrases.column(result).stream())
            .findFirst();
    if (finding.isPresent()) {
      String rows = Numbers.count((double) port.measurement().rows());
      ObjectNode rule = property.putArray("quality").addObject();
      rule.put("type", "text").put("dimension", "accuracy");
      rule.put("description", "By the estimate, " + finding.get() + " of " + rows + ".");
    }
  }

  private static void rule(
      ArrayNode rules, String metric, String dimension, @Nullable Double least, String meaning) {
    if (least != null) {
      BigDecimal share = BigDecimal.valueOf(least).setScale(3, RoundingMode.FLOOR);
      String percent = share.movePointRight(2).toPlainString();
      rules
          .addObject()
          .put("name", metric)
          .put("type", "custom")
          .put("engine", "sunstone")
          .put("dimension", dimension)
          .put("description", "At least " + percent + "% of the rows that " + meaning + ".")
          .putObject("implementation")
          .put("metric", metric)
          .put("atLeast", share.doubleValue());
    }
  }

  private static Optional<String> logicalType(ColumnType type) {
    return switch (type.family()) {
      case INTEGER, BOOLEAN, DATE, TIMESTAMP ->
          Optional.of(type.family().name().toLowerCase(Locale.ROOT));
      case DECIMAL, FLOAT -> Optional.of("number");
      case TEXT -> Optional.of("string");
      case OTHER -> Optional.of("time").filter(type.sql()::equalsIgnoreCase);
    };
  }
}
