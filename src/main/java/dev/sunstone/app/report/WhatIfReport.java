package dev.sunstone.app.report;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.whatif.Finding;
import dev.sunstone.analysis.whatif.Outlook;
import dev.sunstone.analysis.whatif.TrialName;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warning;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    advised().forEach(advice -> lines.addAll(advice.lines()));
    return TextReport.of(Sql.concat(lines, "", footer()));
  }

  public String markdown(List<Warning> warnings) {
    Markdown page =
        new Markdown(headline())
            .paragraph(lead())
            .labelled("Failed", Sql.map(outlook.failures(), Problem::getMessage))
            .labelled("Warning", Sql.map(warnings, Warning::message))
            .raw(grid().markdown());
    advised().forEach(advice -> advice.addTo(page));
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
    name(json, finding.trial()).put("loss", finding.loss()).put("caught", finding.caught());
    ObjectNode ports = json.putObject("ports");
    finding.ports().forEach((name, harm) -> harm(ports.putObject(name), harm));
    advice(finding).ifPresent(advice -> advice.addTo(json));
  }

  static ObjectNode name(ObjectNode json, TrialName trial) {
    return json.put("table", trial.table())
        .put("column", trial.column())
        .put("error", trial.mishap().toString());
  }

  static void harm(ObjectNode port, Finding.Harm harm) {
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
            ? "The worst that could slip through is " + worst.trial() + ". That"
            : StringUtils.capitalize(worst.trial().toString());
    String caught =
        worst.caught() == 0
            ? "no check would catch it"
            : Numbers.percent(worst.caught()) + " of it would be caught";
    String cost = " would cost the product " + Numbers.percent(worst.loss()) + " of its quality";
    List<String> lead = new ArrayList<>(List.of(subject + cost + ", and " + caught + "."));
    Optional<Finding.Bias> bias = worst.largestBias().filter(WhatIfReport::isTelling);
    bias.map(Finding.Bias::port)
        .or(() -> worst.worstPort().map(Map.Entry::getKey))
        .ifPresent(
            port ->
                lead.add(
                    "In %s, %s."
                        .formatted(port, effect(port, requireNonNull(worst.ports().get(port))))));
    return lead;
  }

  /** A figure that is hardly off would make light of a loss. */
  private static boolean isTelling(Finding.Bias bias) {
    return Math.abs(bias.size()) >= 0.005;
  }

  /** What a harm comes to, as a clause. */
  static String effect(String port, Finding.Harm harm) {
    return harm.failure() != null
        ? "the SQL would fail"
        : harm.largestBias(port)
            .filter(WhatIfReport::isTelling)
            .map(bias -> bias.column() + " would be about " + offBy(bias))
            .orElse(
                Numbers.percent(harm.loss()) + " of the rows would be wrong, missing or spurious");
  }

  private Grid<Finding> grid() {
    return Grid.of(listed())
        .left("where", finding -> finding.trial().place())
        .left("error", finding -> finding.trial().mishap().toString())
        .right("loss", finding -> Numbers.percent(finding.loss()))
        .right("caught", finding -> Numbers.percent(finding.caught()))
        .left("worst port", WhatIfReport::worstPort)
        .left("furthest off", finding -> finding.largestBias().map(WhatIfReport::bias).orElse(""));
  }

  private static String worstPort(Finding finding) {
    return finding.worstPort().map(port -> port.getKey() + " " + loss(port.getValue())).orElse("");
  }

  private static String loss(Finding.Harm harm) {
    return harm.failure() == null ? Numbers.percent(harm.loss()) : "fails";
  }

  private static String bias(Finding.Bias bias) {
    return bias.port() + "." + bias.column() + " " + offBy(bias);
  }

  private String footer() {
    int more = outlook.findings().size() - listed().size();
    return LEGEND
        + (more == 0 ? "" : " Raise --limit for the other " + Numbers.count(more, "trial") + ".");
  }

  private List<Finding> listed() {
    return outlook.findings().stream().limit(limit).toList();
  }

  private List<AdviceText> advised() {
    return listed().stream().flatMap(finding -> advice(finding).stream()).toList();
  }

  private static Optional<AdviceText> advice(Finding finding) {
    return Optional.ofNullable(finding.advice())
        .map(advice -> new AdviceText(finding.trial(), advice));
  }

  static String offBy(Finding.Bias bias) {
    return Numbers.percent(Math.abs(bias.size())) + (bias.size() < 0 ? " too low" : " too high");
  }
}
