package dev.sunstone.app.monitor;

import dev.sunstone.analysis.Inspection;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.app.monitor.Finding.Result;
import dev.sunstone.catalog.Catalog;
import dev.sunstone.catalog.Table;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Durations;
import dev.sunstone.product.Input;
import dev.sunstone.product.Product;
import dev.sunstone.product.ServiceLevels;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Tests the levels that are about one product's tables. Only counts and single values leave the
 * source.
 */
record TableLevels(
    Product product, Inspection inspection, Function<Product, Inspection> open, Instant now) {
  /** The parameter above which a timestamp is an error, and no sign of fresh data. */
  static final String HORIZON = "sunstone_horizon";

  /** A test that has not been run yet, of the table that is called {@code product/table}. */
  record Test(String level, String table, boolean isDeclared, Supplier<Result> run) {
    boolean isFreshness() {
      return level.endsWith(".freshness");
    }
  }

  /** A local time may be ahead of UTC, so tomorrow is not yet the future. */
  static Product withHorizon(Product product, Instant now) {
    Map<String, Object> values = new LinkedHashMap<>(product.parameters().values());
    values.put(HORIZON, LocalDateTime.ofInstant(now.plus(Duration.ofDays(1)), ZoneOffset.UTC));
    return product.with(product.source(), new Parameters(values), product.outputs());
  }

  /** Those that are declared, and one for each key that the database does not enforce. */
  List<Test> tests() {
    Catalog catalog = inspection.source().catalog();
    Map<Table, Text> names = new LinkedHashMap<>();
    product.levels().tables().keySet().forEach(name -> names.put(catalog.table(name), name));
    product.inputs().forEach(own -> names.putIfAbsent(catalog.table(own.table()), own.table()));
    List<Test> tests = new ArrayList<>();
    names.forEach((table, name) -> tests.addAll(tests(table, name)));
    return tests;
  }

  private List<Test> tests(Table table, Text name) {
    ServiceLevels.OfTable levels =
        product
            .levels()
            .tables()
            .getOrDefault(name, new ServiceLevels.OfTable(null, null, null, null));
    String label = product.name() + "/" + table;
    List<Test> tests = new ArrayList<>();
    BiConsumer<String, Supplier<Result>> add =
        (kind, run) -> tests.add(new Test(name + "." + kind, label, true, run));
    Optional.ofNullable(levels.freshness())
        .ifPresent(level -> add.accept("freshness", () -> freshness(table, level)));
    Optional.ofNullable(levels.upstream())
        .ifPresent(level -> add.accept("completeness", () -> compare(table, name, level, false)));
    Optional.ofNullable(levels.replica())
        .ifPresent(level -> add.accept("replica", () -> compare(table, name, level, true)));
    Input input = inspection.source().inputs().get(table);
    List<Text> key = input == null ? List.of() : input.key();
    Double most = levels.duplicates();
    if (most != null || (!key.isEmpty() && !isEnforced(table, key))) {
      Supplier<Result> run = () -> duplicates(table, name, key, most == null ? 0 : most);
      tests.add(new Test(name + ".duplicates", label, most != null, run));
    }
    return tests;
  }

  private static boolean isEnforced(Table table, List<Text> key) {
    return !table.primaryKey().isEmpty()
        && table.primaryKey().stream()
            .allMatch(
                column -> key.stream().anyMatch(part -> part.value().equalsIgnoreCase(column)));
  }

  private Result freshness(Table table, ServiceLevels.Freshness level) {
    Column column = table.columns().get(table.column(level.column()));
    if (column.type().family() != ColumnType.Family.DATE
        && column.type().family() != ColumnType.Family.TIMESTAMP) {
      String type = "column " + level.column() + " is " + column.type().sql();
      throw Problem.input(level.column().place(), type + ". Name a timestamp or a date.");
    }
    String query =
        "SELECT max(%1$s) AS v FROM %2$s WHERE %1$s <= :%3$s"
            .formatted(Sql.name(column.name()), table.qualifiedName(), HORIZON);
    Object newest = CustomLevel.typed(inspection.value(level.column().withValue(query)).orElse(""));
    // A date is as fresh as the end of its day.
    Object end = newest instanceof LocalDate day ? day.plusDays(1).atStartOfDay() : newest;
    if (!(end instanceof LocalDateTime moment)) {
      return new Result(false, null, "no row has a " + column.name() + " up to now");
    }
    long seconds = Duration.between(moment.toInstant(ZoneOffset.UTC), now).toSeconds();
    Duration age = Duration.ofSeconds(Math.max(0, seconds));
    return new Result(
        age.compareTo(level.within()) <= 0,
        (double) age.toSeconds(),
        "the newest row is %s old, and the limit is %s"
            .formatted(Durations.shown(age), Durations.shown(level.within())));
  }

  private Result compare(
      Table table, Text name, ServiceLevels.Counterpart other, boolean isReplica) {
    Text otherName = Objects.requireNonNullElse(other.table(), name);
    // A replica has the same columns, so the input's own `where` applies to it.
    Optional<Text> where =
        Optional.ofNullable(other.where())
            .or(() -> inspection.source().where(table).filter(own -> isReplica));
    long theirs;
    if (other.source() == null) {
      theirs = count(inspection, otherName, where);
    } else {
      try (Inspection elsewhere = open.apply(product.bare(other.source()))) {
        theirs = count(elsewhere, otherName, where);
      }
    }
    long own = count(inspection, name, Optional.empty());
    long whole = isReplica ? Math.max(own, theirs) : theirs;
    double share = whole == 0 ? 1 : (double) (isReplica ? Math.min(own, theirs) : own) / whole;
    return new Result(
        share >= other.atLeast(),
        share,
        "%s to %s %s is %s, and must be %s"
            .formatted(
                Numbers.count((double) own, "row"),
                Numbers.count((double) theirs),
                isReplica ? "in the replica" : "upstream",
                Numbers.percent(share, other.atLeast()),
                Numbers.percent(other.atLeast(), share)));
  }

  private Result duplicates(Table table, Text name, List<Text> declared, double most) {
    List<String> key =
        declared.isEmpty()
            ? Sql.map(table.primaryKey(), Sql::name)
            : Sql.map(
                declared, column -> Sql.name(table.columns().get(table.column(column)).name()));
    if (key.isEmpty()) {
      throw Problem.input(
          name.place(), "table " + table + " has no key. Give it one under `inputs`.");
    }
    String where = Sql.where(Sql.map(key, column -> column + " IS NOT NULL"));
    String groups =
        "SELECT count(*) AS n FROM %s%s GROUP BY %s HAVING count(*) > 1"
            .formatted(table.qualifiedName(), where, Sql.list(key));
    long repeats =
        number(inspection, name.withValue("SELECT sum(n - 1) AS v FROM (" + groups + ") repeated"));
    double share = repeats == 0 ? 0 : (double) repeats / count(inspection, name, Optional.empty());
    return new Result(
        share <= most,
        share,
        "%s of the rows repeat a key, and %s may"
            .formatted(Numbers.percent(share, most), Numbers.percent(most, share)));
  }

  private static long count(Inspection where, Text table, Optional<Text> condition) {
    String from = where.source().catalog().table(table).qualifiedName();
    String filter = condition.map(sql -> " WHERE " + Sql.enclose(sql.value())).orElse("");
    return number(where, table.withValue("SELECT count(*) AS v FROM " + from + filter));
  }

  private static long number(Inspection where, Text sql) {
    return new BigDecimal(where.value(sql).orElse("0")).longValue();
  }
}
