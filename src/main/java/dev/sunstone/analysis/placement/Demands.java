package dev.sunstone.analysis.placement;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.catalog.Table;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.product.Input;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Tells which checks on a table ask the same of a row, and makes one of two that do. */
record Demands(Source source, Table table) {
  /** What a check asks, apart from its rows, its spelling, and how a failure is to be read. */
  List<Object> of(Check check) {
    Check.Rule rule = check.rule();
    List<String> cells = plain(check.columns());
    List<Object> asks;
    if (rule instanceof Check.Consistency own) {
      asks = List.of(plain(own.condition()));
    } else if (rule instanceof Check.Unique own) {
      asks = List.of(Set.copyOf(plain(own.by().isEmpty() ? key() : own.by())));
    } else if (rule instanceof Check.Reference own) {
      asks = List.of(cells, plain(own.to()));
    } else if (rule instanceof Check.Domain own && own.values() != null) {
      Set<String> values = Set.copyOf(Sql.map(own.values(), Text::value));
      asks =
          List.of(
              cells,
              values,
              new Check.Domain(null, own.min(), own.max(), own.pattern()).toString());
    } else {
      // The text of a rule has no places in it.
      asks = List.of(cells, rule.toString());
    }
    return List.of(table, rule.type(), asks);
  }

  /**
   * The check that stands for two with one demand, with whatever either of them settles: the cell,
   * `keep`, `fault` and `shouldBe`. Nothing if they settle one thing in two ways.
   */
  Optional<Check> settling(Check both, Check first, Check second) {
    Optional<List<Text>> cells = cells(first.columns(), second.columns());
    Optional<Check.Rule> rule = rule(first.rule(), second.rule());
    if (cells.isEmpty() || rule.isEmpty() || differ(first.shouldBe(), second.shouldBe())) {
      return Optional.empty();
    }
    Check settled = both.as(cells.get(), both.where(), rule.get());
    if (first.shouldBe() != null && second.shouldBe() != null) {
      return Optional.of(settled);
    }
    Check stating = first.shouldBe() == null ? second : first;
    Text value = stating.shouldBe();
    Text where = stating.where();
    if (value != null && where != null && !plain(where).equals(plain(both.where()))) {
      Expr onItsRows = when(user(where.value()), user(value.value()));
      value = value.withValue(source.engine().dialect().print(onItsRows));
    }
    return Optional.of(settled.stating(value));
  }

  /** A condition with no cells leaves all of them open. */
  private Optional<List<Text>> cells(List<Text> first, List<Text> second) {
    if (second.isEmpty() || (!first.isEmpty() && plain(second).containsAll(plain(first)))) {
      return Optional.of(first);
    }
    return Optional.of(second)
        .filter(any -> first.isEmpty() || plain(first).containsAll(plain(second)));
  }

  private Optional<Check.Rule> rule(Check.Rule first, Check.Rule second) {
    if (first instanceof Check.Unique one && second instanceof Check.Unique other) {
      return differ(one.keep(), other.keep())
          ? Optional.empty()
          : Optional.of(one.keep() == null ? new Check.Unique(one.by(), other.keep()) : one);
    }
    if (first instanceof Check.Reference one
        && second instanceof Check.Reference other
        && other.fault() != Check.Fault.UNSAID
        && other.fault() != one.fault()) {
      return Optional.of(second).filter(any -> one.fault() == Check.Fault.UNSAID);
    }
    return Optional.of(first);
  }

  private boolean differ(@Nullable Text first, @Nullable Text second) {
    return first != null && second != null && !plain(first).equals(plain(second));
  }

  private List<Text> key() {
    Input input = source.inputs().get(table);
    return input == null || input.key().isEmpty()
        ? Sql.map(table.primaryKey(), name -> new Text(name, Place.option("key")))
        : input.key();
  }

  private List<String> plain(List<Text> all) {
    return Sql.map(all, this::plain);
  }

  /** Without layout, quotes or case, but for that of columns which differ in nothing else. */
  private String plain(@Nullable Text sql) {
    List<String> columns = Column.names(CaseTwins.plain(table.columns()));
    Function<String, Optional<String>> spelling =
        name -> {
          boolean hasTwin = columns.stream().filter(name::equalsIgnoreCase).count() > 1;
          return Optional.of(Sql.name(hasTwin ? name : name.toLowerCase(Locale.ROOT)));
        };
    if (sql == null) {
      return "";
    }
    return columns.stream().anyMatch(sql.value()::equalsIgnoreCase)
        ? spelling.apply(sql.value()).orElseThrow()
        : SqlText.withNames(SqlText.spaced(sql.value()), spelling);
  }
}
