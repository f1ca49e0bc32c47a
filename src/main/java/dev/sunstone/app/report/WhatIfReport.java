package dev.sunstone.app.report;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.whatif.Advice;
import dev.sunstone.analysis.whatif.Finding;
import dev.sunstone.analysis.whatif.Outlook;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warning;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The forms of a {@code whatif}, with up to {@code limit} trials. */
public record WhatIfReport(Outlook outlook, int limit) {
  private static final String LEGEND =
      "Loss is the fall in the product's quality. Caught is the share of the errors that a check"
          + " would flag, or the database refuse. Today's data counts as right.";

  public String text() {
    List<String> lines = new ArrayList<>(Sql.concat(List.of(headline()), lead()));
    lines.add("");
    lines.addAll(outlook.findings().isEmpty() ? List.of() : Sql.concat(grid().lines(), ""));
    for (Finding finding : advised()) {
      Advice advice = requireNonNull(finding.advice());
      lines.addAll(List.of(against(finding), "    " + line(advice)));
      Optional.ofNullable(advice.remark()).ifPresent(remark -> lines.add("  " + remark));
    }
    return TextReport.of(Sql.concat(lines, "", footer()));
  }

  public String markdown(List<Warning> warnings) {
    Markdown page =
        new Markdown(headline())
            .paragraph(lead())
            .labelled("Failed", Sql.map(outlook.failures(), Problem::getMessage))
            .labelled("Warning", Sql.map(warnings, Warning::message))
            .raw(grid().markdown());
    for (Finding finding : advised()) {
      Advice advice = requireNonNull(finding.advice());
      page.paragraph(List.of(against(finding))).raw("    " + TextReport.printable(line(advice)));
      page.paragraph(Stream.ofNullable(advice.remark()).toList());
    }
    return page.paragraph(List.of(footer())).toString();
  }

  public String json(List<Warning> warnings) {
    ObjectNode root = JsonReport.object().put("product", outlook.product());
    ArrayNode trials =
        root.put("rate", outlook.rate()).put("seed", outlook.seed()).putArray("trials");
    listed().forEach(finding -> trial(trials.addObject(), finding));
    return JsonReport.render(root, warnings);
  }

  private static void trial(ObjectNode json, Finding finding) {
    json.put("table", finding.table())
        .put("column", finding.column())
        .put("error", finding.mishap().toString())
        .put("loss", finding.loss())
        .put("caught", finding.caught());
    ObjectNode ports = json.putObject("ports");
    finding.ports().forEach((name, harm) -> harm(ports.putObject(name), harm));
    Advice advice = finding.advice();
    if (advice != null) {
      json.putObject("advice")
          .put("product", advice.line())
          .put("dbt", advice.dbtTest())
          .put("remark", advice.remark());
    }
  }

  private static void harm(ObjectNode port, Finding.Harm harm) {
    ArrayNode columns = port.put("loss", harm.loss()).putArray("columns");
    harm.biases().forEach((name, bias) -> columns.addObject().put("name", name).put("bias", bias));
    Optional.ofNullable(harm.failure()).ifPresent(message -> port.put("error", message));
  }

  private String headline() {
    String rate = Numbers.percent(outlook.rate(), outlook.rate());
    return outlook.product() + ": what errors in " + rate + " of a column or a table would do";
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
    String subject =
        outlook.findings().size() > 1
            ? "The worst that could slip through is " + title(worst) + ". That"
            : StringUtils.capitalize(title(worst));
    String caught =
        worst.caught() == 0
            ? "no check would catch it"
            : Numbers.percent(worst.caught()) + " of it would be caught";
    String cost = " would cost the product " + Numbers.percent(worst.loss()) + " of its quality";
    List<String> lead = new ArrayList<>(List.of(subject + cost + ", and " + caught + "."));
    worst
        .largestBias()
        .map(
            bias ->
                "In %s, %s would be about %s.".formatted(bias.port(), bias.column(), offBy(bias)))
        .ifPresent(lead::add);
    return lead;
  }

  private Grid<Finding> grid() {
    return Grid.of(listed())
        .left("where", WhatIfReport::place)
        .left("error", finding -> finding.mishap().toString())
        .right("loss", finding -> Numbers.percent(finding.loss()))
        .right("caught", finding -> Numbers.percent(finding.caught()))
        .left("worst port", WhatIfReport::worstPort)
        .left("furthest off", finding -> finding.largestBias().map(WhatIfReport::bias).orElse(""));
  }

  private static String worstPort(Finding finding) {
    return finding.ports().entrySet().stream()
        .filter(port -> port.getValue().loss() > 0)
        .max(Comparator.comparingDouble(port -> port.getValue().loss()))
        .map(port -> port.getKey() + " " + loss(port.getValue()))
        .orElse("");
  }

  private static String loss(Finding.Harm harm) {
    return harm.failure() == null ? Numbers.percent(harm.loss()) : "fails";
  }

  private static String bias(Finding.Bias bias) {
    return bias.port() + "." + bias.column() + " " + offBy(bias);
  }

  private String against(Finding finding) {
    Advice advice = requireNonNull(finding.advice());
    String input =
        (advice.line().startsWith("-") ? "the `checks` of input " : "input ") + finding.table();
    String tests = "the `data_tests` of " + finding.table() + " in schema.yml";
    return "Against %s, add to %s:".formatted(title(finding), isForDbt(advice) ? tests : input);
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
