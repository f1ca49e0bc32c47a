package dev.sunstone.source;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.sunstone.catalog.RemoteSql;
import dev.sunstone.catalog.RemoteTable;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.EngineFault;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import dev.sunstone.sql.Template;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * The engine's copies of remote tables. A copy starts empty, which is enough to plan on, and is
 * filled once it is known which columns are read. Its other columns stay NULL.
 */
public final class Copies {
  private final EmbeddedEngine engine;
  private final Supplier<RemoteSql> remote;
  private final List<Copy> copies = new ArrayList<>();
  private final Set<Table> neededWhole = new HashSet<>();
  private final SetMultimap<Table, Integer> ranked = LinkedHashMultimap.create();
  private final Map<Copy, Integer> filledColumns = new HashMap<>();
  private boolean waiting;

  /** {@code computed} are the whole numbers that the database is to compute for each row. */
  private record Copy(RemoteTable table, List<Expr> computed, String stored) {}

  /**
   * With {@code waiting}, no rows are copied before {@link #fill} or {@link #complete} asks for
   * them.
   */
  Copies(EmbeddedEngine engine, Supplier<RemoteSql> remote, boolean waiting) {
    this.engine = engine;
    this.remote = remote;
    this.waiting = waiting;
  }

  /** A relation with the table's rows, and the database's verdict on each condition. */
  Relation of(RemoteTable table, List<Text> conditions, @Nullable Text where) {
    table.requireAccepted(remote.get(), conditions, where);
    List<ColumnType> types = new ArrayList<>(Column.types(table.columns()));
    List<Expr> items = new ArrayList<>();
    table.cells().forEach(cell -> items.add(col(items.size()).as(cell)));
    List<Expr> computed = new ArrayList<>();
    for (Text condition : conditions) {
      items.add(col(items.size()).eq(1).as(Verdicts.name(computed.size())));
      computed.add(oneIf(user(condition.value())));
    }
    for (int column : ranked.get(table)) {
      items.add(col(items.size()).as(rankName(column)));
      computed.add(rankOf(table, column));
    }
    computed.forEach(each -> types.add(ColumnType.BIGINT));
    Copy copy = new Copy(table, computed, engine.createOnDisk(types));
    copies.add(copy);
    if (!waiting || neededWhole.contains(table)) {
      complete(table);
    }
    return select(list(items)).from(new Relation.Table(copy.stored)).view();
  }

  /**
   * Has the table's later copies carry each cell's rank in a column, as the database sorts it, and
   * gives that rank's name. There is none if the database cannot rank.
   */
  Optional<Expr> rank(RemoteTable table, int column) {
    if (!ranked.containsEntry(table, column)) {
      Select probe = table.noRows().withItems(rankOf(table, column));
      if (EngineFault.unlessRefused(
              () -> remote.get().translate(probe).map(RemoteSql.Query::describe))
          .isEmpty()) {
        return Optional.empty();
      }
      ranked.put(table, column);
    }
    return Optional.of(rankName(column));
  }

  boolean hasRanks(Table table) {
    return ranked.containsKey(table);
  }

  private static Expr rankName(int column) {
    return col("$rank" + column);
  }

  private static Expr rankOf(Table table, int column) {
    return Op.DENSE_RANK.of().over(orderBy(table.cell(column)));
  }

  /** Gives a table's copies all their columns, now. */
  void complete(Table table) {
    neededWhole.add(table);
    copies.stream()
        .filter(copy -> copy.table.equals(table))
        .forEach(copy -> fill(copy, Util.range(table.columns().size())));
  }

  /** Copies the columns that are read of each table so far. Later copies are filled at once. */
  void fill(Function<Table, Collection<Integer>> columnsRead) {
    waiting = false;
    List.copyOf(copies).forEach(copy -> fill(copy, columnsRead.apply(copy.table)));
  }

  private void fill(Copy copy, Collection<Integer> wanted) {
    // A SELECT needs a column, even where only the number of rows matters.
    List<Integer> columns = wanted.isEmpty() ? List.of(0) : List.copyOf(new TreeSet<>(wanted));
    if (filledColumns.getOrDefault(copy, 0) >= columns.size()) {
      return;
    }
    RemoteTable table = copy.table;
    Exprs cells = each(columns, column -> user(Template.of(table.copied(column, Sql::name))));
    int width = table.columns().size();
    List<Integer> targets = Sql.concat(columns, Util.range(width, width + copy.computed.size()));
    List<ColumnType> types =
        Sql.map(targets, i -> i < width ? table.columns().get(i).type() : ColumnType.BIGINT);
    String target = copy.stored + " (" + Sql.list(targets, Sql::column) + ")";
    RemoteSql.Query query =
        remote
            .get()
            .translate(select(cells, list(copy.computed)).from(table.named()))
            .orElseThrow();
    engine.run("DELETE FROM " + copy.stored);
    try {
      table.database().copy(query.sql(), query.values(), types, target);
    } catch (Problem problem) {
      throw Problem.of(problem.kind(), "table " + table + ": " + problem.getMessage(), problem);
    }
    filledColumns.put(copy, columns.size());
  }
}
