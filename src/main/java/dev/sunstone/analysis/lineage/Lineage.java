package dev.sunstone.analysis.lineage;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.SetMultimap;
import com.google.common.graph.Traverser;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.catalog.Dataset;
import dev.sunstone.check.CheckCount;
import dev.sunstone.plan.ColumnLineage;
import dev.sunstone.product.Product;
import dev.sunstone.sql.Column;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An estimate, with how each port came to be.
 *
 * @param derivations for each port and view that is reached, of this product or another, what it
 *     reads directly
 */
public record Lineage(
    Product product,
    Instant started,
    Instant ended,
    Assessment estimate,
    List<OfPort> ports,
    Map<Dataset, OfTable> tables,
    SetMultimap<Dataset, Dataset> derivations) {
  /**
   * A port of this product.
   *
   * @param scans the table of each scan in its plan, by the node's id
   * @param origins nothing if it has no plan
   */
  public record OfPort(
      Dataset dataset,
      String sql,
      Map<String, Object> parameters,
      PortResult result,
      List<Column> columns,
      Map<Integer, Dataset> scans,
      Optional<ColumnLineage> origins) {}

  /** A table that a plan scans or that has checks. Its rows are counted only if it has checks. */
  public record OfTable(List<Column> columns, @Nullable Long rows, List<OfCheck> checks) {}

  /** A check of this type, on these columns, and the URI of the product that declares it. */
  public record OfCheck(CheckCount count, String owner, String type, List<String> columns) {
    /** Its name in its own product. */
    public String ownName() {
      return count.upstream() == null
          ? count.name()
          : count.name().substring(count.upstream().length() + 1);
    }
  }

  /** The tables, views and ports that a port comes from, at any depth. */
  public Set<Dataset> sourcesOf(Dataset port) {
    return ImmutableSet.copyOf(
        Iterables.skip(Traverser.forGraph(derivations::get).breadthFirst(port), 1));
  }
}
