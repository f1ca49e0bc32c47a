package dev.sunstone.app.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.whatif.Advice;
import dev.sunstone.analysis.whatif.TrialName;
import java.util.ArrayList;
import java.util.List;

/** What to add against an error, in the words that `whatif` and `compare` share. */
record AdviceText(TrialName trial, Advice advice) {
  List<String> lines() {
    List<String> lines = new ArrayList<>(List.of(lead()));
    advice.shown().ifPresent(line -> lines.addAll(List.of("    " + line, "  " + note())));
    return lines;
  }

  void addTo(Markdown page) {
    page.paragraph(List.of(lead()));
    advice
        .shown()
        .ifPresent(
            line -> page.raw("    " + TextReport.printable(line)).paragraph(List.of(note())));
  }

  void addTo(ObjectNode json) {
    json.putObject("advice")
        .put("product", advice.line())
        .put("dbt", advice.dbtTest())
        .put("where", advice.shown().map(any -> advice.where()).orElse(null))
        .put("caught", advice.caught())
        .put("remark", advice.remark());
  }

  private String lead() {
    return advice.shown().isPresent()
        ? "Against %s, add to %s:".formatted(trial, advice.where())
        : "Against %s, there is no line to add. %s".formatted(trial, advice.remark());
  }

  private String note() {
    String tried =
        "It passes today, and with it %s would be caught."
            .formatted(Numbers.percent(advice.caught()));
    return advice.remark() == null ? tried : tried + " " + advice.remark();
  }
}
