package dev.sunstone.app.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.verify.Verdict;
import dev.sunstone.product.Property;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The verdicts on a product's properties, for people and for scripts. */
public final class VerdictReport {
  private VerdictReport() {}

  public static List<String> lines(String product, List<Verdict> verdicts) {
    Multiset<Verdict.Outcome> counts = TreeMultiset.create();
    verdicts.forEach(verdict -> counts.add(verdict.outcome()));
    List<String> lines = new ArrayList<>();
    lines.add(
        product + ": " + Sql.list(counts.elementSet(), each -> tally(each, counts.count(each))));
    lines.add("");
    lines.addAll(
        Grid.of(verdicts)
            .left("port", Verdict::port)
            .left("property", verdict -> verdict.property().name())
            .left("verdict", verdict -> verdict.outcome().toString())
            .left("", Verdict::reason)
            .lines());
    for (Verdict verdict : verdicts) {
      RowList rows = verdict.counterexamples();
      if (rows != null) {
        String start = rows.isCut() ? "The first counterexamples to " : "Counterexamples to ";
        lines.addAll(List.of("", start + verdict.port() + ", " + verdict.property().name() + ":"));
        boolean isLabelled = verdict.property().demand() instanceof Property.UnaffectedBy;
        RowList shown = isLabelled ? RowsReport.inPlainWords(rows) : rows;
        lines.addAll(RowsReport.grid(shown, List.of()).lines());
      }
    }
    return lines;
  }

  private static String tally(Verdict.Outcome outcome, int count) {
    return count + " " + (outcome == Verdict.Outcome.HOLDS && count > 1 ? "hold" : outcome);
  }

  public static ObjectNode json(String product, List<Verdict> verdicts) {
    ObjectNode json = JsonReport.object().put("product", product);
    ArrayNode properties = json.putArray("properties");
    for (Verdict verdict : verdicts) {
      RowList rows =
          Objects.requireNonNullElse(
              verdict.counterexamples(), new RowList(List.of(), List.of(), false));
      ArrayNode examples =
          properties
              .addObject()
              .put("port", verdict.port())
              .put("name", verdict.property().name())
              .put("kind", verdict.property().demand().kind())
              .put("verdict", verdict.outcome().toString())
              .put("reason", verdict.reason())
              .put("moreCounterexamples", rows.isCut())
              .putArray("counterexamples");
      rows.rows().forEach(row -> examples.add(RowsReport.object(rows.columns(), row)));
    }
    return json;
  }
}
