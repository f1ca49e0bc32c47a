package dev.sunstone.analysis.assess;

import dev.sunstone.catalog.Table;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Input;
import dev.sunstone.product.Output;
import dev.sunstone.product.TextFile;
import dev.sunstone.review.NewSheet;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.util.Util;

/** Chooses the rows and columns of an input that a person is to check. */
public record ReviewSampling(Run run) {
  /** Takes the sheet that is to be written, which the input may list already. */
  public NewSheet sheet(Text name, int rows, long seed, Path file) {
    Table named = run.source().catalog().table(name);
    Input input = run.source().inputs().get(named);
    if (input == null) {
      throw Problem.input(
          name.place(), "table " + named + " is not under `inputs`. Add it there, with its `key`.");
    }
    LabelledTable table = run.labels().of(named);
    Set<Integer> read = new TreeSet<>(table.tests().columnsRead());
    for (Output port : run.product().ports()) {
      TrackedRel plan = Problem.at(port.sql().place(), () -> new PortQuery(run, port, null).plan());
      Coverage.columnsRead(run, plan)
          .filter(column -> column.table().equals(table))
          .forEach(column -> read.add(column.position()));
    }
    table.expectToRead(Util.range(table.columns().size()));
    run.copy(List.of());
    List<Text> earlier =
        input.reviewed().stream().filter(sheet -> !isSame(Path.of(sheet.value()), file)).toList();
    return NewSheet.of(table, read, earlier, rows, seed, name.place());
  }

  private static boolean isSame(Path file, Path other) {
    return TextFile.realPath(file)
        .toAbsolutePath()
        .normalize()
        .equals(TextFile.realPath(other).toAbsolutePath().normalize());
  }
}
