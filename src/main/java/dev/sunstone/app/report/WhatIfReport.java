package dev.sunstone.app.report;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.whatif.Advice;
import dev.sunstone.analysis.whatif.Finding;
import dev.sunstone.analysis.whatif.Outlook;
import dev.sunstone.problem.Warning;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** The forms of a {@code whatif}, with up to {@code limit} trials. */
public record WhatIfReport(Outlook outlook, int limit) {
  private static final String LEGEND =
      "Loss is the fall in the product's quality. Caught is the share of the errors that a check"
          + " would flag, or the database refuse. Today's data counts as right.";

  public String text() {
    List<String> lines = new ArrayList<>(Sql.concat(Sql.concat(List.of(headline()), lead()), ""));
    lines.addAll(outlook.findings().isEmpty() ? List.of() : Sql.concat(grid().lines(), ""));
    for (Finding finding : advised()) {
      Advice advice = requireNonNull(finding.advice());
      lines.add(against(finding));
      lines.add("    " + line(advice));
      Optional.ofNullable(advice.remark()).ifPresent(remark -> lines.add("  " + remark));
    }
    return TextReport.of(Sql.concat(lines, "", footer()));
  }

  public String markdown(List<Warning> warnings) {
    List<String> blocks =
        new ArrayList<>(
            List.of(
                "### " + MarkdownReport.inert(headline()),
                MarkdownReport.inert(String.join(" ", lead()))));
    outlook
        .failures()
        .forEach(
            failure -> blocks.add("**Failed:** " + MarkdownReport.inert(failure.getMessage())));
    warnings.forEach(
        warning -> blocks.add("**Warning:** " + MarkdownReport.inert(warning.message())));
    blocks.add(MarkdownReport.table(grid()));
    for (Finding finding : advised()) {
      Advice advice = requireNonNull(finding.advice());
      blocks.addAll(
          List.of(
              MarkdownReport.inert(against(finding)), "    " + TextTable.printable(line(advice))));
      Optional.ofNullable(advice.remark()).map(MarkdownReport::inert).ifPresent(blocks::add);
    }
    return String.join("\n\n", Sql.concat(blocks, MarkdownReport.inert(footer()))) + "\n";
  }

  public String json(List<Warning> warnings) {
    ObjectNode root =
        JsonNodeFactory.instance
            .objectNode()
            .put("product", outlook.product())
            .put("rate", outlook.rate())
            .put("seed", outlook.seed());
    ArrayNode trials = root.putArray("trials");
    for (Finding finding : listed()) {
      ObjectNode json =
          trials
              .addObject()
              .put("table", finding.table())
              .put("column", finding.column())
              .put("error", finding.mishap().toString())
              .put("loss", finding.loss())
              .put("caught", finding.caught());
      ObjectNode ports = json.putObject("ports");
      finding
          .ports()
          .forEach(
              (name, harm) -> {
                ObjectNode port = ports.putObject(name).put("loss", harm.loss());
                ArrayNode columns = port.putArray("columns");
                harm.biases()
                    .forEach(
                        (column, bias) ->
                            columns.addObject().put("name", column).put("bias", bias));
                Optional.ofNullable(harm.failure())
                    .ifPresent(message -> port.put("error", message));
              });
      Optional.ofNullable(finding.advice())
          .ifPresent(
              advice ->
                  json.putObject("advice")
                      .put("product", advice.line())
                      .put("dbt", advice.dbtTest())
                      .put("remark", advice.remark()));
    }
    return JsonReport.render(root, warnings);
  }

  private String headline() {
    return outlook.product()
        + ": what errors in "
        + Numbers.percent(outlook.rate(), outlook.rate())
        + " of a column or a table would do";
  }

  private List<String> lead() {
    if (outlook.findings().isEmpty()) {
      return List.of("The ports read nothing that these errors could strike.");
    }
    Finding worst = outlook.findings().get(0);
    if (worst.uncaught() == 0) {
      return List.of(
          outlook.findings().stream().allMatch(each -> each.loss() == 0)
              ? "No row would be wrong in the worlds that were tried."
              : "The checks would catch every error that does harm.");
    }
    return Sql.concat(
        List.of(
            "%s would cost the product %s of its quality, and %s."
                .formatted(
                    outlook.findings().size() > 1
                        ? "The worst that could slip through is " + title(worst) + ". That"
                        : StringUtils.capitalize(title(worst)),
                    Numbers.percent(worst.loss()),
                    worst.caught() == 0
                        ? "no check would catch it"
                        : Numbers.percent(worst.caught()) + " of it would be caught")),
        Sql.map(
            worst.largestBias().stream().toList(),
            bias ->
                "In %s, %s would be about %s.".formatted(bias.port(), bias.column(), offBy(bias))));
  }

  private Grid grid() {
    return new Grid(
        "llrrll",
        List.of("where", "error", "loss", "caught", "worst port", "furthest off"),
        listed().stream()
            .map(
                finding ->
                    List.of(
                        place(finding),
                        finding.mishap().toString(),
                        Numbers.percent(finding.loss()),
                        Numbers.percent(finding.caught()),
                        finding.ports().entrySet().stream()
                            .filter(port -> port.getValue().loss() > 0)
                            .max(Comparator.comparingDouble(port -> port.getValue().loss()))
                            .map(
                                port ->
                                    port.getKey()
                                        + " "
                                        + (port.getValue().failure() == null
                                            ? Numbers.percent(port.getValue().loss())
                                            : "fails"))
                            .orElse(""),
                        finding
                            .largestBias()
                            .map(bias -> bias.port() + "." + bias.column() + " " + offBy(bias))
                            .orElse("")))
            .toList());
  }

  private String against(Finding finding) {
    Advice advice = requireNonNull(finding.advice());
    return "Against %s, add to %s:"
        .formatted(
            title(finding),
            isForDbt(advice)
                ? "the `data_tests` of " + finding.table() + " in schema.yml"
                : (advice.line().startsWith("-") ? "the `checks` of " : "")
                    + "input "
                    + finding.table());
  }

  private String line(Advice advice) {
    return isForDbt(advice) ? requireNonNull(advice.dbtTest()) : advice.line();
  }

  private boolean isForDbt(Advice advice) {
    return outlook.isDbt() && advice.dbtTest() != null;
  }

  private String footer() {
    int more = outlook.findings().size() - listed().size();
    return LEGEND
        + (more == 0 ? "" : " Raise --limit for the other " + Numbers.count(more, "trial") + ".");
  }

  private List<Finding> listed() {
    return outlook.findings().stream().limit(limit).toList();
  }

  private List<Finding> advised() {
    return listed().stream().filter(finding -> finding.advice() != null).toList();
  }

  private static String title(Finding finding) {
    return switch (finding.mishap().kind()) {
          case NULL -> "NULLs in ";
          case SWAP -> "other rows' values in ";
          case SCALE ->
              "values multiplied by " + finding.mishap().factor().toPlainString() + " in ";
          case DUPLICATE -> "duplicate rows in ";
          case DROP -> "lost rows in ";
        }
        + place(finding);
  }

  private static String place(Finding finding) {
    return finding.table() + (finding.column() == null ? "" : "." + finding.column());
  }

  private static String offBy(Finding.Bias bias) {
    return Numbers.percent(Math.abs(bias.size())) + (bias.size() < 0 ? " too low" : " too high");
  }
}
