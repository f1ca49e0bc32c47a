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
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Product;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "figures",
    description = "What should each number of a port be? The largest difference comes first.")
final class FiguresCommand extends ListingCommand {
  @Mixin private PortOptions product = new PortOptions();
  @Mixin private MethodOptions method = new MethodOptions();

  @Option(names = "--column", paramLabel = "NAME", description = "Only this column. Repeatable.")
  private List<String> columns = new ArrayList<>();

  @Option(
      names = "--where",
      paramLabel = "SQL",
      description = "Only the rows that meet this condition on the port's columns.")
  private @Nullable String where;

  /** A list that is still to be framed by what the run knows at its end. */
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
    Product read = product.read();
    requireOnePort(read, "");
    Figures.Choice choice =
        new Figures.Choice(
            columns.stream().map(name -> new Text(name, Place.option("--column"))).toList(),
            where == null ? null : new Text(where, Place.option("--where")));
    Listed<Unframed> listed =
        assessor.figures(
            read, method.settings(), choice, figures -> render(figures, most, assessor.activity()));
    return new Answer(
        List.of(listed.estimate()),
        List.of(),
        warnings ->
            listed
                .rows()
                .map(rows -> rows.in(listed.estimate().withWarnings(warnings)))
                .orElse(CharSource.empty()));
  }

  private Unframed render(Figures figures, int most, Activity activity) {
    if (format() == Format.TEXT) {
      FiguresText text = new FiguresText(figures.list(most), figures.names(), where != null);
      return estimate -> CharSource.wrap(text.render(estimate));
    }
    if (format() == Format.CSV) {
      CharSource csv = spool(figures, out -> RowsReport.csv(figures.columns(), out), activity);
      return estimate -> csv;
    }
    CharSource array = spool(figures, out -> FiguresJson.array(figures.key(), out), activity);
    return estimate -> FiguresJson.around(array, estimate);
  }
}
