package dev.sunstone.analysis.lineage;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Streams;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.EstimatedPort;
import dev.sunstone.analysis.assess.InputFilters;
import dev.sunstone.analysis.assess.PlanNode;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.assess.Run;
import dev.sunstone.catalog.Catalog;
import dev.sunstone.catalog.Dataset;
import dev.sunstone.catalog.Reads;
import dev.sunstone.catalog.Table;
import dev.sunstone.check.CheckCount;
import dev.sunstone.check.Gap;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.plan.ColumnLineage;
import dev.sunstone.plan.Port;
import dev.sunstone.plan.Scan;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.product.Upstream;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gathers a {@link Lineage} while a product is estimated. */
public final class Tracing {
  private final Run run;
  private final Map<String, EstimatedPort> estimated = new HashMap<>();
  private final SetMultimap<Dataset, Dataset> derivations = LinkedHashMultimap.create();
  private final Set<Dataset> followed = new HashSet<>();

  public Tracing(Run run) {
    this.run = run;
  }

  /** The ports of two products of one name would be taken for the same. */
  public static void requireDistinctNames(Product product) {
    Map<String, Product> byName = new HashMap<>();
    for (Product each : Sql.concat(List.of(product), product.allUpstream())) {
      Product other = each.isNamed() ? byName.put(each.name(), each) : null;
      if (other != null) {
        throw Problem.inFile(
            each.file(),
            "provenance knows a product by its name, and %s is called %s too. Change one `name`."
                .formatted(other.file(), each.name()));
      }
    }
  }

  public void add(EstimatedPort port) {
    estimated.put(port.query().name(), port);
  }

  public Lineage lineage(Instant started, Assessment estimate) {
    Product product = run.product();
    List<Lineage.OfPort> ports =
        Streams.zip(product.outputs().stream(), estimate.ports().stream(), this::port).toList();
    Map<Dataset, Lineage.OfTable> tables = new LinkedHashMap<>();
    Stream.concat(
            run.labels().inputs().stream(),
            product.outputs().stream()
                .flatMap(port -> plan(port).stream())
                .flatMap(plan -> plan.nodes(Scan.class).stream())
                .map(Scan::table))
        .forEach(table -> tables.merge(table.table().dataset(), table(table), Tracing::merged));
    return new Lineage(product, started, Instant.now(), estimate, ports, tables, derivations);
  }

  /** Two products may read one table, each with its own checks and its own `where`. */
  private static Lineage.OfTable merged(Lineage.OfTable one, Lineage.OfTable other) {
    boolean isAgreed = other.rows() == null || other.rows().equals(one.rows());
    return new Lineage.OfTable(
        one.columns(),
        isAgreed ? one.rows() : null,
        Sql.concat(one.checks(), other.checks()).stream().distinct().toList());
  }

  private Lineage.OfPort port(Output output, PortResult result) {
    Product product = run.product();
    Dataset dataset = follow(product, output);
    Map<Integer, Dataset> scans = new HashMap<>();
    if (result.plan() != null && plan(output).isPresent()) {
      for (PlanNode node : result.plan().nodes().toList()) {
        if (node.rel() instanceof Scan scan) {
          scans.put(node.id(), scan.table().table().dataset());
        }
      }
    }
    Set<String> used =
        SqlText.parameters(output.sql().value())
            .flatMap(name -> product.parameters().declaredName(name).stream())
            .collect(Collectors.toSet());
    return new Lineage.OfPort(
        dataset,
        output.sql().value().strip(),
        Maps.filterKeys(product.parameters().values(), used::contains),
        result,
        Optional.ofNullable(estimated.get(output.name()))
            .map(port -> RowList.namedApart(port.query().columns()))
            .orElse(List.of()),
        scans,
        plan(output).map(plan -> ColumnLineage.of(plan, new InputFilters(run)::columnsChoosing)));
  }

  /** What an opaque node reads is only a guess, which lineage does not pass on. */
  private Optional<Port> plan(Output port) {
    return Optional.ofNullable(estimated.get(port.name()))
        .filter(own -> !own.query().hasOpaqueNode())
        .map(EstimatedPort::plan);
  }

  private Dataset follow(Product owner, Output port) {
    Dataset dataset = Dataset.ofPort(owner, port);
    if (followed.add(dataset)) {
      follow(dataset, owner, port.sql());
    }
    return dataset;
  }

  /** What the `where` of an input reads decides the reader's rows too. */
  private void follow(Dataset reader, Product owner, Text sql) {
    Reads reads = run.source().reads(owner, sql);
    for (Upstream port : reads.ports()) {
      if (derivations.put(reader, follow(port.product(), port.port())) && port.where() != null) {
        follow(reader, owner, port.where());
      }
    }
    reads.tables().forEach(table -> follow(reader, table));
  }

  private void follow(Dataset reader, Table table) {
    Catalog catalog = run.source().catalog();
    if (derivations.put(reader, table.dataset())) {
      table.definition().stream()
          .flatMap(view -> catalog.readBy(view, table.home()).stream())
          .forEach(below -> follow(table.dataset(), below));
      new InputFilters(run).tablesRead(table).forEach(other -> follow(reader, other));
    }
  }

  private Product owner(CheckCount check) {
    Product product = run.product();
    return product.allUpstream().stream()
        .filter(upstream -> product.nameOf(upstream).equals(check.upstream()))
        .findFirst()
        .orElse(product);
  }

  private Lineage.OfTable table(LabelledTable table) {
    List<Column> columns = CaseTwins.plain(table.columns());
    List<Lineage.OfCheck> checks = new ArrayList<>();
    for (TableCheck check : run.checks()) {
      CheckCount count = check.damaged().equals(table) ? check.count().orElse(null) : null;
      if (count != null) {
        List<Integer> checked = check.gap().map(Gap::known).orElse(check.columns());
        List<String> names = Sql.map(checked, i -> columns.get(i).name());
        checks.add(new Lineage.OfCheck(count, Dataset.uriOf(owner(count)), check.type(), names));
      }
    }
    return new Lineage.OfTable(columns, checks.isEmpty() ? null : table.rowCount(), checks);
  }
}
