package dev.sunstone.analysis.assess;

import static dev.sunstone.sql.Dsl.onlyIf;
import static dev.sunstone.sql.Dsl.selectAll;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Input;
import dev.sunstone.product.Output;
import dev.sunstone.product.TextFile;
import dev.sunstone.review.Aim;
import dev.sunstone.review.NewSheet;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.util.Util;

/** Chooses the rows and columns of an input that a person is to check. */
public record ReviewSampling(Run run) {
  /** Takes the sheet that is to be written, which the input may list already. */
  public NewSheet sheet(Text name, int rows, long seed, Path file, boolean isAtSomePorts) {
    LabelledTable table = run.input(name);
    Input input = requireNonNull(run.source().inputs().get(table.table()));
    Map<Output, PortQuery> ports = Maps.toMap(run.product().ports(), run::query);
    List<PortQuery> chosen = Sql.map(run.product().outputs(), ports::get);
    Set<Integer> read = Sets.union(table.tests().columnsRead(), columnsRead(table, ports.values()));
    table.expectToRead(Util.range(table.columns().size()));
    run.copy(chosen);

    Optional<Relation> stakes =
        new Traces(run, table, run.checked(), chosen)
            .ask(
                any -> true,
                own ->
                    run.engine()
                        .store(
                            selectAll(own.stakes()).where(onlyIf(!isAtSomePorts, Aim.IS_LARGE))));
    Aim aim = new Aim(isAtSomePorts ? columnsRead(table, chosen) : read, stakes, isAtSomePorts);
    List<Text> earlier =
        input.reviewed().stream().filter(sheet -> !isSame(Path.of(sheet.value()), file)).toList();
    return NewSheet.of(table, read, aim, earlier, rows, seed, name.place());
  }

  private Set<Integer> columnsRead(LabelledTable table, Collection<PortQuery> ports) {
    return ports.stream()
        .flatMap(port -> Coverage.columnsRead(run, port.plan()))
        .filter(column -> column.table().equals(table))
        .map(InputColumn::position)
        .collect(Collectors.toSet());
  }

  private static boolean isSame(Path file, Path other) {
    return TextFile.realPath(file)
        .toAbsolutePath()
        .normalize()
        .equals(TextFile.realPath(other).toAbsolutePath().normalize());
  }
}
