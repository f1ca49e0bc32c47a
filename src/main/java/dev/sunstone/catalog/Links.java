package dev.sunstone.catalog;

import static java.util.Objects.requireNonNull;

import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.frontend.text.ReadOnlySql;
import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.product.Input;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.product.SourceSpec;
import dev.sunstone.product.Upstream;
import dev.sunstone.syntax.Sql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Makes one product of a mesh. Each upstream product's tables join the catalogue under schemas of
 * their own, with that product's checks, and a name that means a port is replaced by that of the
 * port's WITH entry.
 */
public final class Links {

  private final Product root;
  private final Map<Path, Scope> scopes = new LinkedHashMap<>();
  private final PortEntries entries = new PortEntries();

  /** Opens the sources of the product and of all those upstream of it. */
  public Links(Product root, Catalog catalog, Function<SourceSpec, Catalog> open) {
    this.root = root;
    scopes.put(root.file(), new Scope(root, catalog.copy(), "", ""));
    for (Product upstream : root.allUpstream()) {
      int number = scopes.size();
      Catalog own = open.apply(upstream.source());
      upstream.ports().forEach(port -> own.list(port.sql().value()));
      upstream.inputs().forEach(input -> own.table(input.table()));
      String prefix = upstream.name() + "#" + number + "/";
      Scope scope = new Scope(upstream, own.under(prefix), prefix, parameterPrefix(number));
      own.tables()
          .forEach(
              table ->
                  table.linkDefinition(
                      sql -> entries.close(scope.link(sql, table.home(), name -> name))));
      catalog.add(own.tables());
      scopes.put(upstream.file(), scope);
    }
  }

  /** The product's parameters, and those of the upstream ones under names that keep them apart. */
  public static Parameters parameters(Product root) {
    Map<String, Object> all = new LinkedHashMap<>(root.parameters().values());
    Ord.forEach(
        root.allUpstream(),
        (upstream, i) ->
            upstream
                .parameters()
                .values()
                .forEach((name, value) -> all.put(parameterPrefix(i + 1) + name, value)));
    return new Parameters(all);
  }

  /**
   * Gives {@code declare} each product's inputs, with the names of their tables in the whole
   * catalogue.
   */
  public void forEachInput(BiConsumer<Text, Input> declare) {
    scopes
        .values()
        .forEach(
            scope ->
                scope
                    .product
                    .inputs()
                    .forEach(
                        input -> declare.accept(scope.table(input.table()), scope.link(input))));
  }

  /** A port's SQL, once it is seen to be a SELECT whose parameters have values. */
  public Text sql(Output port) {
    Scope scope = requireNonNull(scopes.get(root.file()));
    Text query = scope.checked(port);
    return query.withValue(
        entries.close(
            entries.entering(
                port.name(), query.place(), () -> scope.link(query.value(), "", name -> name))));
  }

  public PortEntries entries() {
    return entries;
  }

  public Product root() {
    return root;
  }

  public Optional<Output> onlyPortOf(Output query) {
    Scope scope = requireNonNull(scopes.get(root.file()));
    Set<Optional<Output>> read = new HashSet<>();
    TableNames.replace(
        query.sql().value(),
        parts -> {
          read.add(scope.ownPort(parts, scope.resolve(parts, scope.catalog.defaultSchema())));
          return Optional.empty();
        });
    return read.size() == 1 ? read.iterator().next() : Optional.empty();
  }

  public Reads reads(Product owner, String sql) {
    Scope scope = requireNonNull(scopes.get(owner.file()));
    Reads reads = new Reads(new LinkedHashSet<>(), new LinkedHashSet<>());
    scope.catalog.list(sql);
    TableNames.replace(
        sql,
        parts -> {
          Optional<Table> table = scope.resolve(parts, scope.catalog.defaultSchema());
          scope
              .anyPort(parts, table)
              .ifPresentOrElse(reads.ports()::add, () -> table.ifPresent(reads.tables()::add));
          return Optional.empty();
        });
    return reads;
  }

  private static String parameterPrefix(int number) {
    return "upstream" + number + "_";
  }

  /** What the names in one product's SQL mean. */
  private final class Scope {
    final Product product;
    final Catalog catalog;
    final String prefix;
    final String parameterPrefix;

    Scope(Product product, Catalog catalog, String prefix, String parameterPrefix) {
      this.product = product;
      this.catalog = catalog;
      this.prefix = prefix;
      this.parameterPrefix = parameterPrefix;
    }

    Text checked(Output port) {
      Text query = ReadOnlySql.query(port.sql());
      product.parameters().requireValues(query);
      return query;
    }

    Text table(Text name) {
      if (prefix.isEmpty()) {
        return name;
      }
      Table table = catalog.table(name);
      return name.withValue(table.schema() + "." + table);
    }

    Input link(Input input) {
      input.sql().forEach(product.parameters()::requireValues);
      return new Input(
          input.table(),
          input.key(),
          fragment(input.where()),
          input.types(),
          input.csv(),
          input.given(),
          input.reviewed(),
          input.checks().stream().map(check -> link(input, check)).toList(),
          new Input.Owner(prefix.isEmpty() ? null : root.nameOf(product), product.prior()));
    }

    /**
     * The SQL with each port replaced by what {@code relation} gives for the name of its entry. SQL
     * that goes inside other SQL has its tables qualified, so that no WITH entry there can take
     * their place.
     *
     * @param home the schema of its plain names, or nothing if they are to stay as they are
     */
    PortEntries.Linked link(String sql, String home, UnaryOperator<String> relation) {
      String schema = home.isEmpty() ? catalog.defaultSchema() : home;
      catalog.list(sql);
      List<String> reads = new ArrayList<>();
      String linked =
          TableNames.replace(
              prefix.isEmpty()
                  ? sql
                  : product.parameters().mark(sql, name -> ":" + parameterPrefix + name),
              parts -> {
                Optional<Table> table = resolve(parts, schema);
                Optional<String> port = anyPort(parts, table).map(this::entry);
                port.ifPresent(reads::add);
                return port.map(relation)
                    .or(() -> table.filter(found -> !home.isEmpty()).map(Table::qualifiedName));
              });
      return new PortEntries.Linked(linked, reads);
    }

    Optional<Table> resolve(List<String> parts, String schema) {
      return catalog.resolve(
          parts.size() == 1
              ? parts
              : List.of(prefix + parts.get(parts.size() - 2), Util.last(parts)),
          schema);
    }

    /** An input or a table wins a plain name, so a port also has one that says what it is. */
    Optional<Output> ownPort(List<String> parts, Optional<Table> table) {
      boolean isFree = parts.size() == 1 && table.isEmpty() && upstream(parts.get(0)).isEmpty();
      return isFree || isAmongPorts(parts, table) ? port(Util.last(parts)) : Optional.empty();
    }

    Optional<Upstream> anyPort(List<String> parts, Optional<Table> table) {
      return ownPort(parts, table)
          .map(own -> new Upstream(own.sql().withValue(own.name()), product, own, null))
          .or(
              () ->
                  Optional.of(Util.last(parts))
                      .filter(name -> parts.size() == 1 || isAmongPorts(parts, table))
                      .flatMap(this::upstream));
    }

    private static boolean isAmongPorts(List<String> parts, Optional<Table> table) {
      return parts.size() == 2 && table.isEmpty() && parts.get(0).equalsIgnoreCase(Product.PORTS);
    }

    private Check link(Input input, Check check) {
      Check.Rule rule = check.rule();
      if (rule instanceof Check.Consistency own) {
        rule = new Check.Consistency(requireNonNull(fragment(own.condition())));
      } else if (rule instanceof Check.Unique own) {
        rule = new Check.Unique(fragment(own.keep()));
      } else if (rule instanceof Check.Reference own) {
        rule =
            new Check.Reference(
                own.to().stream().map(to -> target(input, to)).toList(), own.fault());
      } else if (rule instanceof Check.Missing own) {
        rule = new Check.Missing(own.by(), requireNonNull(fragment(own.expected())));
      }
      return new Check(check.place(), check.name(), check.columns(), fragment(check.where()), rule);
    }

    private Text target(Input input, Text to) {
      String table = StringUtils.substringBeforeLast(to.value(), ".");
      if (upstream(table).isPresent()) {
        throw Problem.input(
            to.place(),
            "`to` must be a table of the source. For another product's port, use a consistency check on %s with `... IN (SELECT ... FROM %s)`."
                .formatted(input.table(), table));
      }
      return table.equals(to.value())
          ? to
          : to.withValue(table(to.withValue(table)) + to.value().substring(table.length()));
    }

    /** A condition has no WITH clause, so each port in it brings its own. */
    private @Nullable Text fragment(@Nullable Text sql) {
      return sql == null
          ? null
          : sql.withValue(
              link(
                      sql.value(),
                      prefix.isEmpty() ? "" : catalog.defaultSchema(),
                      name ->
                          "("
                              + entries.close(
                                  new PortEntries.Linked("SELECT * FROM " + name, List.of(name)))
                              + ")")
                  .sql());
    }

    private String entry(Upstream upstream) {
      String rows = requireNonNull(scopes.get(upstream.product().file())).entry(upstream.port());
      Text where = upstream.where();
      if (where == null) {
        return rows;
      }
      product.parameters().requireValues(where);
      return entries.define(
          upstream,
          upstream.name() + "'s where",
          where.place(),
          () -> {
            PortEntries.Linked test =
                link(ReadOnlySql.fragment(where).value(), catalog.defaultSchema(), name -> name);
            return new PortEntries.Linked(
                "SELECT * FROM %s AS %s WHERE %s"
                    .formatted(rows, Sql.name(upstream.name().value()), test.sql()),
                Sql.concat(test.reads(), rows));
          });
    }

    private String entry(Output port) {
      return entries.define(
          port,
          (prefix.isEmpty() ? "" : root.nameOf(product) + "/") + port.name(),
          port.sql().place(),
          () -> link(checked(port).value(), catalog.defaultSchema(), name -> name));
    }

    private Optional<Upstream> upstream(String name) {
      return Names.matches(name, Sql.map(product.upstreams(), up -> up.name().value())).stream()
          .findFirst()
          .map(product.upstreams()::get);
    }

    private Optional<Output> port(String name) {
      return Names.matches(name, Sql.map(product.ports(), Output::name)).stream()
          .findFirst()
          .map(product.ports()::get);
    }
  }
}
