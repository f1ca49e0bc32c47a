package dev.sunstone.catalog;

import static java.util.Objects.requireNonNull;

import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Input;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.product.SourceSpec;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.calcite.linq4j.Ord;

/**
 * Makes one product of a mesh. Each upstream product's tables join the catalogue under schemas of
 * their own, with that product's checks, and a name that means a port is replaced by that of the
 * port's entry.
 */
public final class Links {

  private final Product root;
  private final Map<Path, ProductScope> scopes = new LinkedHashMap<>();
  private final PortEntries entries = new PortEntries();

  /** Opens the sources of the product and of all those upstream of it. */
  public Links(Product root, Catalog catalog, Function<SourceSpec, Catalog> open) {
    this.root = root;
    scopes.put(root.file(), new ProductScope(this, root, catalog.copy(), "", ""));
    for (Product upstream : root.allUpstream()) {
      int number = scopes.size();
      Catalog own = open.apply(upstream.source());
      upstream.ports().forEach(port -> own.list(port.sql().value()));
      upstream.inputs().forEach(input -> own.table(input.table()));
      String prefix = upstream.name() + "#" + number + "/";
      ProductScope scope =
          new ProductScope(this, upstream, own.under(prefix), prefix, parameterPrefix(number));
      for (Table table : own.tables()) {
        table.linkDefinition(sql -> entries.close(scope.link(sql, table.home(), name -> name)));
      }
      catalog.add(own.tables());
      scopes.put(upstream.file(), scope);
    }
  }

  /** The product's parameters, and those of the upstream ones under names that keep them apart. */
  public static Parameters parameters(Product root) {
    Map<String, Object> all = new LinkedHashMap<>(root.parameters().values());
    for (Ord<Product> upstream : Ord.zip(root.allUpstream())) {
      String prefix = parameterPrefix(upstream.i + 1);
      upstream.e.parameters().values().forEach((name, value) -> all.put(prefix + name, value));
    }
    return new Parameters(all);
  }

  /**
   * Gives {@code declare} each product's inputs, with the names of their tables in the whole
   * catalogue.
   */
  public void forEachInput(BiConsumer<Text, Input> declare) {
    for (ProductScope scope : scopes.values()) {
      for (Input input : scope.product.inputs()) {
        declare.accept(scope.table(input.table()), scope.link(input));
      }
    }
  }

  /** A port's SQL, once it is seen to be a SELECT whose parameters have values. */
  public Text sql(Output port) {
    return scopeOf(root).sql(port);
  }

  /** That of the product being assessed comes first. */
  public List<ProductScope> scopes() {
    return List.copyOf(scopes.values());
  }

  ProductScope scopeOf(Product product) {
    return requireNonNull(scopes.get(product.file()));
  }

  public PortEntries entries() {
    return entries;
  }

  public Product root() {
    return root;
  }

  public Optional<Output> onlyPortOf(Output query) {
    ProductScope scope = scopeOf(root);
    Set<Optional<Output>> read = new HashSet<>();
    for (List<String> parts : TableNames.all(query.sql().value())) {
      read.add(scope.ownPort(parts, scope.resolve(parts)));
    }
    return read.size() == 1 ? read.iterator().next() : Optional.empty();
  }

  public Reads reads(Product owner, String sql) {
    ProductScope scope = scopeOf(owner);
    Reads reads = new Reads(new LinkedHashSet<>(), new LinkedHashSet<>());
    scope.catalog.list(sql);
    for (List<String> parts : TableNames.all(sql)) {
      Optional<Table> table = scope.resolve(parts);
      scope
          .anyPort(parts, table)
          .ifPresentOrElse(reads.ports()::add, () -> table.ifPresent(reads.tables()::add));
    }
    return reads;
  }

  private static String parameterPrefix(int number) {
    return "upstream" + number + "_";
  }
}
