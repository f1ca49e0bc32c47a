package dev.sunstone.app.cli;

import com.google.common.io.CharSource;
import dev.sunstone.analysis.Assessor;
import dev.sunstone.analysis.Listed;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.figures.Figures;
import dev.sunstone.app.report.FiguresJson;
import dev.sunstone.app.report.FiguresText;
import dev.sunstone.app.report.RowsReport;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Product;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "figures",
    description = "What should each number of a port be? The largest difference comes first.")
final class FiguresCommand extends ListingCommand {

  @Option(names = "--column", paramLabel = "NAME", description = "Only this column. Repeatable.")
  private List<String> columns = new ArrayList<>();

  @Option(
      names = "--where",
      paramLabel = "SQL",
      description = "Only the rows that meet this condition on the port's columns.")
  private @Nullable String where;

  /**
   * A list that has been read. The text around it needs the estimate, which is known only at the
   * end of the run.
   */
  private interface Unframed {
    CharSource in(Assessment estimate);
  }

  @Override
  int linesForPeople() {
    return 20;
  }

  @Override
  Answer run(Assessor assessor, Format format) {
    int most = limit();
    Product read = read(true);
    requireOnePort(read, "");
    Figures.Choice choice =
        new Figures.Choice(
            columns.stream().map(name -> Text.option("--column", name)).toList(),
            where == null ? null : Text.option("--where", where));
    Listed<Unframed> listed =
        assessor.figures(read, settings(), choice, all -> render(all, most, assessor.activity()));
    Unframed list = listed.rows().orElse(failed -> CharSource.empty());
    Assessment estimate = listed.estimate();
    return new Answer(List.of(estimate), List.of(), all -> list.in(estimate.withWarnings(all)));
  }

  private Unframed render(Figures figures, int most, Activity activity) {
    if (format() == Format.TEXT) {
      FiguresText text = new FiguresText(figures.list(most), figures.names(), where != null);
      return estimate -> CharSource.wrap(text.render(estimate));
    }
    if (format() == Format.CSV) {
      CharSource csv = spool(figures, RowsReport::csv, activity);
      return estimate -> csv;
    }
    CharSource array = spool(figures, FiguresJson::array, activity);
    return estimate -> FiguresJson.around(array, estimate);
  }
}
