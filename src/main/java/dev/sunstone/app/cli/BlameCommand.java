package dev.sunstone.app.cli;

import dev.sunstone.analysis.Assessor;
import dev.sunstone.analysis.Survey;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Settings;
import dev.sunstone.analysis.blame.Ranking;
import dev.sunstone.app.report.JsonReport;
import dev.sunstone.app.report.TextReport;
import dev.sunstone.product.Product;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "blame",
    description = "Which check's cells should be fixed first, and for what gain?")
final class BlameCommand extends EstimateCommand {
  @Override
  Answer estimate(Assessor assessor, Product product, Settings settings, Format format) {
    Ranking ranking = assessor.blame(product, settings);
    List<Assessment> gated = List.of(ranking.estimate());
    return switch (format) {
      case TEXT -> new Answer(gated, warnings -> TextReport.render(ranking));
      case JSON -> new Answer(gated, warnings -> JsonReport.render(ranking.withWarnings(warnings)));
      default -> answer(product, Survey.of(ranking));
    };
  }
}
