package dev.sunstone.app.cli;

import dev.sunstone.analysis.whatif.Outlook;
import dev.sunstone.analysis.whatif.Question;
import dev.sunstone.app.report.WhatIfReport;
import dev.sunstone.connector.Activity;
import dev.sunstone.eval.damage.Mishap;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "whatif", description = "What would an error do, and would a check catch it?")
@Formats({Format.TEXT, Format.JSON, Format.MARKDOWN})
final class WhatIfCommand extends AssessingCommand {

  @Mixin private PortOptions product = new PortOptions();
  @Mixin private MethodOptions method = new MethodOptions();

  @Option(
      names = "--column",
      paramLabel = "TABLE.COLUMN",
      description = "Only this source column. Repeatable.")
  private List<String> columns = new ArrayList<>();

  @Option(
      names = "--input",
      paramLabel = "TABLE",
      description = "Only this source table. Repeatable.")
  private List<String> tables = new ArrayList<>();

  @Option(
      names = "--error",
      paramLabel = "ERROR",
      description =
          "null, swap, scale:FACTOR, typo, duplicate or drop. Repeatable. Default: all that suit.")
  private List<String> errors = new ArrayList<>();

  @Mixin private RateOption rate = new RateOption();

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "The most trials to list. Default: 15, and in JSON all.")
  private @Nullable Integer limit;

  @Override
  int operate(Activity activity) {
    if (limit != null && limit < 0) {
      throw Problem.option("--limit", "give a number of trials, from 0 up.");
    }
    Question question =
        new Question(
            texts(columns, "--column"),
            texts(tables, "--input"),
            texts(errors, "--error").stream().map(Mishap::parse).toList(),
            rate.share());
    Outlook outlook =
        assessing(
            activity, assessor -> assessor.whatIf(product.read(), method.settings(), question));
    int most = Objects.requireNonNullElse(limit, format() == Format.JSON ? Integer.MAX_VALUE : 15);
    WhatIfReport report = new WhatIfReport(outlook, most);
    write(
        switch (format()) {
          case JSON -> report.json(warnings().list());
          case MARKDOWN -> report.markdown(warnings().list());
          default -> report.text();
        });
    return outlook.failures().stream().mapToInt(this::fail).reduce(doubts(), Math::max);
  }

  private static List<Text> texts(List<String> values, String option) {
    return values.stream().map(value -> Text.option(option, value)).toList();
  }
}
