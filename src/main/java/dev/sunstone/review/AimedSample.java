package dev.sunstone.review;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.sql.Dsl.*;
import static java.util.Objects.requireNonNull;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Engine;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the rows of a sheet as an auditor would: for certain those that could move a figure most,
 * some of each kind that is flagged or looks odd, and the rest at random. Each row is in one
 * stratum, within which all are equally likely. The strata take turns, so that any first part of
 * the sheet is such a sample too.
 */
final class AimedSample {
  /** A row's place in the sheet, why it is there, and how many rows its stratum has. */
  static final Expr LINE = col("line");

  static final Expr WHY = col("why");
  static final Expr FROM = col("among");

  static final String CERTAIN_ROWS = "could move a figure most";

  private static final Expr STRATUM = col("stratum");
  private static final Expr PLACE = col("place");
  private static final Expr KIND = col("kind");

  /**
   * The most of a sheet that goes to the certain rows, to all kinds of suspect, and to one look.
   */
  private static final double CERTAIN = 0.25;

  private static final double SOUGHT = 0.4;
  private static final double SOUGHT_EACH = 0.1;

  /** The least that the rows which a chosen port reads get of what is left. */
  private static final double READ = 0.7;

  private final LabelledTable table;
  private final Engine engine;
  private final Aim aim;
  private final Relation open;
  private final int size;

  /** The cells of one column in one class, or the rows that one check finds spurious. */
  private record Suspect(long kind, String why, boolean isFlagged, long rows) {
    double claim() {
      return isFlagged ? 2 : 1;
    }
  }

  /** With its {@code pace}, the share of the lines that it gets while it has rows. */
  private record Stratum(int number, String why, long rows, double pace) {}

  private record Line(Stratum stratum, int place) {
    double due() {
      return (place - 0.5) / stratum.pace;
    }
  }

  /** Takes the {@code id} of each row that may be chosen. */
  AimedSample(LabelledTable table, Aim aim, Relation open, int size) {
    this.table = table;
    this.engine = table.engine();
    this.aim = aim;
    this.open = open.kept();
    this.size = size;
  }

  /** A query of each chosen row's {@code id}, {@link #LINE}, {@link #WHY} and {@link #FROM}. */
  Relation draw(long seed) {
    Map<Long, Suspect> known = new HashMap<>();
    Relation marks = marks(known);
    List<Suspect> sought = sought(marks, known);
    Relation placed = placed(marks, sought, seed).kept();
    Map<Integer, Long> rows = new TreeMap<>();
    engine.list(
        select(STRATUM, count()).from(placed).groupBy(STRATUM),
        row -> rows.merge(row.getInt(1), row.getLong(2), Long::sum));
    List<Line> lines = lines(strata(sought, rows));
    Relation chosen =
        Lookup.of(STRATUM, Lookup.INTEGER)
            .with(PLACE, ColumnType.BIGINT)
            .with(LINE, Lookup.INTEGER)
            .with(WHY, ColumnType.TEXT)
            .with(FROM, ColumnType.BIGINT)
            .load(engine, Sql.map(Ord.zip(lines), line -> cells(line.e, line.i)));
    return select(ID, LINE, WHY, FROM)
        .from(placed.as("r"))
        .join(chosen.as("c"), equal("c", "r", STRATUM, PLACE));
  }

  private static List<@Nullable String> cells(Line line, int number) {
    Stratum own = line.stratum;
    return Stream.of(own.number, line.place, number, own.why, own.rows)
        .<@Nullable String>map(Object::toString)
        .toList();
  }

  /** The {@code id} of each open row once for each kind of suspect that it is. */
  private Relation marks(Map<Long, Suspect> known) {
    List<Relation> marks = new ArrayList<>();
    marks.add(select(ID, lit(0).asBigint().as(KIND)).from(open).where(FALSE));
    for (TableCheck check : TableReview.checksOf(table, List.of())) {
      long kind = -1L - check.index();
      known.put(kind, new Suspect(kind, "flagged by " + check.name(), true, 0));
      marks.add(
          select(ID, lit(kind).asBigint())
              .from(table.flaggedRows(List.of()))
              .where(check.failed()));
    }
    for (int column : aim.columns()) {
      Suspects cells = new Suspects(table, column, Optional.empty());
      long offset = (long) column << Integer.SIZE;
      String name = CaseTwins.plain(table.columns().get(column).name());
      List<CellClass> odd =
          cells.classes().values().stream().filter(own -> !own.words().isEmpty()).toList();
      for (CellClass own : odd) {
        long kind = offset + own.number();
        known.put(kind, new Suspect(kind, name + " is " + own.words(), own.kind().isFlagged(), 0));
      }
      marks.add(
          select(ID, KIND.asBigint().plus(offset))
              .from(cells.overTable().withItems(ID.of("r"), cells.classOf().as(KIND)))
              .where(KIND.in(each(odd, own -> lit(own.number())))));
    }
    return selectAll(unionAll(marks)).where(ID.in(open)).kept();
  }

  /** As many as can each get a line, the rarest first. Flags come before looks in that choice. */
  private List<Suspect> sought(Relation marks, Map<Long, Suspect> known) {
    return engine
        .list(
            select(KIND, count()).from(marks).groupBy(KIND).orderBy(count().desc(), KIND),
            row -> {
              Suspect own = requireNonNull(known.get(row.getLong(1)));
              return new Suspect(own.kind, own.why, own.isFlagged, row.getLong(2));
            })
        .stream()
        .sorted(Comparator.comparing(own -> !own.isFlagged))
        .limit(Math.round(SOUGHT * size))
        .sorted(Comparator.comparingLong(Suspect::rows))
        .toList();
  }

  /**
   * Each open row with its stratum and its place there. The certain rows are stratum -1, largest
   * first. The others are in that of the rarest kind that they are, or else in one of the last two,
   * by whether a chosen port reads them.
   */
  private Relation placed(Relation marks, List<Suspect> sought, long seed) {
    Relation numbers =
        Lookup.of(KIND, ColumnType.BIGINT)
            .with(STRATUM, Lookup.INTEGER)
            .load(
                engine,
                Sql.map(
                    Ord.zip(sought),
                    own -> Arrays.asList(Long.toString(own.e.kind), Integer.toString(own.i))));
    Relation rarest =
        select(ID, min(STRATUM).as(STRATUM))
            .from(marks.as("m"))
            .join(numbers.as("n"), equal("n", "m", KIND))
            .groupBy(ID);
    Select rows = select().from(open.as("r")).leftJoin(rarest.as("s"), equal("s", "r", ID));
    Expr rest = lit(sought.size());
    if (aim.isAtSomePorts() && aim.stakes().isPresent()) {
      rows =
          rows.leftJoin(
              select(ID).distinct().from(aim.stakes().get()).as("read"), equal("read", "r", ID));
      rest = rest.plus(oneIf(ID.of("read").isNotNull()));
    }
    Expr stratum = coalesce(STRATUM.of("s"), rest);
    Exprs order = list(hash(ID.of("r"), lit("review " + seed)));
    if (aim.stakes().isPresent()) {
      rows = rows.leftJoin(certain(aim.stakes().get()).as("c"), equal("c", "r", ID));
      stratum = when(ID.of("c").isNull(), stratum, lit(-1));
      order = list(Aim.SHARE.of("c").desc(), order);
    }
    return rows.withItems(
        ID.of("r"), stratum.as(STRATUM), rowNumber(partitionBy(stratum), orderBy(order)).as(PLACE));
  }

  private Relation certain(Relation stakes) {
    return selectAll(
            select(ID, max(Aim.SHARE).as(Aim.SHARE))
                .from(stakes)
                .where(Aim.IS_LARGE, ID.in(open))
                .groupBy(ID))
        .orderBy(Aim.SHARE.desc(), ID)
        .limit((long) Math.ceil(CERTAIN * size));
  }

  /** A kind that is common enough gets just its share, so that most rows weigh the same. */
  private static List<Stratum> strata(List<Suspect> sought, Map<Integer, Long> rows) {
    double claims = sought.stream().mapToDouble(Suspect::claim).sum();
    double all = rows.values().stream().mapToLong(Long::longValue).sum();
    ToDoubleFunction<Suspect> least = own -> own.claim() * Math.min(SOUGHT_EACH, SOUGHT / claims);
    double left = 1 - sought.stream().mapToDouble(least).sum();
    double read = rows.containsKey(sought.size() + 1) ? READ : 0;
    List<Stratum> strata = new ArrayList<>();
    rows.forEach(
        (number, count) -> {
          double share = left * count / all;
          if (number < 0) {
            strata.add(new Stratum(number, CERTAIN_ROWS, count, 2 * CERTAIN));
          } else if (number < sought.size()) {
            Suspect own = sought.get(number);
            strata.add(
                new Stratum(number, own.why, count, Math.max(share, least.applyAsDouble(own))));
          } else if (number == sought.size()) {
            strata.add(new Stratum(number, "at random", count, Math.min(share, left * (1 - read))));
          } else {
            strata.add(
                new Stratum(
                    number,
                    "at random, among those that the port reads",
                    count,
                    Math.max(share, left * read)));
          }
        });
    return strata;
  }

  private List<Line> lines(List<Stratum> strata) {
    PriorityQueue<Line> next =
        new PriorityQueue<>(
            Comparator.comparingDouble(Line::due).thenComparingInt(line -> line.stratum.number));
    strata.forEach(stratum -> next.add(new Line(stratum, 1)));
    List<Line> lines = new ArrayList<>();
    while (lines.size() < size && !next.isEmpty()) {
      Line line = next.remove();
      lines.add(line);
      if (line.place < line.stratum.rows) {
        next.add(new Line(line.stratum, line.place + 1));
      }
    }
    return lines;
  }
}
