package dev.sunstone.app.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.verify.Verdict;
import dev.sunstone.product.Property;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The verdicts on a product's properties, for people and for scripts. */
public final class VerdictReport {
  private VerdictReport() {}

  public static List<String> lines(String product, List<Verdict> verdicts) {
    Map<Verdict.Outcome, Long> counts =
        verdicts.stream()
            .collect(Collectors.groupingBy(Verdict::outcome, TreeMap::new, Collectors.counting()));
    List<String> lines =
        new ArrayList<>(
            List.of(
                product
                    + ": "
                    + Sql.list(
                        counts.entrySet(),
                        count ->
                            count.getValue()
                                + " "
                                + (count.getKey() == Verdict.Outcome.HOLDS && count.getValue() > 1
                                    ? "hold"
                                    : count.getKey())),
                ""));
    lines.addAll(
        new Grid(
                "llll",
                List.of("port", "property", "verdict", ""),
                verdicts.stream()
                    .map(
                        verdict ->
                            List.of(
                                verdict.port(),
                                verdict.property().name(),
                                verdict.outcome().toString(),
                                verdict.reason()))
                    .toList())
            .lines());
    for (Verdict verdict : verdicts) {
      RowList rows = verdict.counterexamples();
      if (rows != null) {
        lines.addAll(
            List.of(
                "",
                (rows.isCut() ? "The first counterexamples to " : "Counterexamples to ")
                    + verdict.port()
                    + ", "
                    + verdict.property().name()
                    + ":"));
        lines.addAll(
            RowsReport.grid(
                    verdict.property().demand() instanceof Property.UnaffectedBy
                        ? RowsReport.inPlainWords(rows)
                        : rows)
                .lines());
      }
    }
    return lines;
  }

  public static ObjectNode json(String product, List<Verdict> verdicts) {
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("product", product);
    ArrayNode properties = json.putArray("properties");
    for (Verdict verdict : verdicts) {
      Optional<RowList> rows = Optional.ofNullable(verdict.counterexamples());
      properties
          .addObject()
          .put("port", verdict.port())
          .put("name", verdict.property().name())
          .put("kind", verdict.property().demand().kind())
          .put("verdict", verdict.outcome().toString())
          .put("reason", verdict.reason())
          .put("moreCounterexamples", rows.filter(RowList::isCut).isPresent())
          .set("counterexamples", rows.map(RowsReport::tree).orElseGet(json::arrayNode));
    }
    return json;
  }
}
