package dev.sunstone.product;

import com.google.common.collect.Streams;
import dev.sunstone.dbt.DbtProject;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Sql;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A data product: a source, checks on its inputs, and output ports.
 *
 * @param file the real path of its file, which tells it from the others of a mesh
 * @param ports all its ports, which SQL may select from
 * @param outputs the ports to assess
 */
public record Product(
    String name,
    Path file,
    SourceSpec source,
    Prior prior,
    Parameters parameters,
    List<Input> inputs,
    List<Upstream> upstreams,
    List<Output> ports,
    List<Output> outputs,
    ServiceLevels levels,
    @Nullable Staging staging,
    @Nullable DbtProject dbt) {
  /** The schema in which SQL finds the ports. */
  public static final String PORTS = TableNames.PORTS;

  /** How the true value of a flagged cell is distributed. */
  public enum Prior {
    MARGINAL,
    LEARNED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The product as one run is to assess it. */
  public Product with(SourceSpec other, Parameters values, List<Output> chosen) {
    return new Product(
        name, file, other, prior, values, inputs, upstreams, ports, chosen, levels, staging, dbt);
  }

  /**
   * The product with each port changed. A port in both {@code ports} and {@code outputs} stays one
   * object.
   */
  public Product changing(UnaryOperator<Output> change) {
    IdentityHashMap<Output, Output> changed = new IdentityHashMap<>();
    UnaryOperator<List<Output>> each =
        some -> some.stream().map(port -> changed.computeIfAbsent(port, change)).toList();
    return withPorts(each.apply(ports), each.apply(outputs), dbt);
  }

  /** The product with this project's models as its ports. */
  public Product of(DbtProject project) {
    List<Output> models = new OutputReader(file, project).read(Map.of());
    return withPorts(models, models, project);
  }

  private Product withPorts(List<Output> all, List<Output> chosen, @Nullable DbtProject project) {
    return new Product(
        name,
        file,
        source,
        prior,
        parameters,
        inputs,
        upstreams,
        all,
        chosen,
        levels,
        staging,
        project);
  }

  /** The product with only the ports that an exposure reads. */
  public Product exposing(Text wanted) {
    if (dbt == null) {
      throw Problem.input(
          wanted.place(), "exposures come from dbt, and this product has no `dbt`. Use --port.");
    }
    DbtProject.Exposure exposure =
        Names.pick(
            wanted, dbt.exposures(), DbtProject.Exposure::name, "the project has no exposure");
    if (exposure.ports().isEmpty()) {
      throw Problem.input(
          wanted.place(), "exposure " + wanted + " reads no model. Add one to its `depends_on`.");
    }
    List<Output> read =
        ports.stream().filter(port -> exposure.ports().contains(port.name())).toList();
    return withPorts(ports, read, dbt.keeping(exposure));
  }

  public Optional<Output> portCalled(String wanted) {
    return Names.matches(wanted, Sql.map(ports, Output::name)).stream().findFirst().map(ports::get);
  }

  /** The product with none of its review sheets. */
  public Product unreviewed() {
    List<Input> plain =
        Sql.map(
            inputs,
            own ->
                new Input(
                    own.table(),
                    own.key(),
                    own.where(),
                    own.types(),
                    own.csv(),
                    own.given(),
                    List.of(),
                    own.checks(),
                    own.owner()));
    return new Product(
        name,
        file,
        source,
        prior,
        parameters,
        plain,
        upstreams,
        ports,
        outputs,
        levels,
        staging,
        dbt);
  }

  /** The dbt model that a port is. A query in place of the ports is none, whatever it is called. */
  public Optional<DbtProject.Model> model(Output port) {
    return Optional.ofNullable(dbt)
        .flatMap(project -> project.model(port.name()))
        .filter(model -> model.sql().equals(port.sql()));
  }

  /**
   * A port's share of the quality of the ports to assess. Where none has a weight, they count
   * alike.
   */
  public double share(Output port) {
    double all = outputs.stream().mapToDouble(Output::weight).sum();
    return all == 0 ? 1.0 / outputs.size() : port.weight() / all;
  }

  /** Another source alone, with this product's parameters. */
  public Product bare(SourceSpec other) {
    return bare(name, file, other, prior, parameters, levels);
  }

  static Product bare(
      String name,
      Path file,
      SourceSpec source,
      Prior prior,
      Parameters parameters,
      ServiceLevels levels) {
    return new Product(
        name,
        file,
        source,
        prior,
        parameters,
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        levels,
        null,
        null);
  }

  /** Whether it has a name but that of the usual file, which any product may have. */
  public boolean isNamed() {
    return !name.equals("product");
  }

  public Product asking(Output query) {
    return with(source, parameters, List.of(query));
  }

  /**
   * The product with parameters set. A misspelt name would leave the default in force, and no
   * report would show it.
   */
  public Product with(Map<String, String> values, Place named) {
    Set<String> known = new LinkedHashSet<>(parameters.values().keySet());
    Streams.concat(
            Stream.concat(ports.stream(), outputs.stream()).flatMap(Output::allSql),
            upstreams.stream().flatMap(upstream -> Stream.ofNullable(upstream.where())),
            inputs.stream().flatMap(input -> input.sql().stream()))
        .flatMap(text -> SqlText.parameters(text.value()))
        .filter(name -> Names.matches(name, List.copyOf(known)).isEmpty())
        .forEach(known::add);
    Parameters all = parameters;
    for (Map.Entry<String, String> given : values.entrySet()) {
      Names.find(
          new Text(given.getKey(), named), List.copyOf(known), "the product has no parameter");
      all = all.with(given.getKey(), given.getValue());
    }
    return with(source, all, outputs);
  }

  /** This product and all those upstream of it, under one prior. */
  public Product with(Prior other) {
    List<Upstream> alike =
        upstreams.stream()
            .map(up -> new Upstream(up.name(), up.product().with(other), up.port(), up.where()))
            .toList();
    return new Product(
        name, file, source, other, parameters, inputs, alike, ports, outputs, levels, staging, dbt);
  }

  /** What reports call an upstream product: its name, or its path if another has that name too. */
  public String nameOf(Product upstream) {
    boolean isShared =
        allUpstream().stream().filter(other -> other.name.equals(upstream.name)).count() > 1;
    return isShared
        ? file.toAbsolutePath()
            .resolveSibling("")
            .relativize(upstream.file.toAbsolutePath())
            .toString()
        : upstream.name;
  }

  /** Every product that this one reads, itself or through another, once. */
  public List<Product> allUpstream() {
    Map<Path, Product> found = new LinkedHashMap<>();
    Deque<Upstream> waiting = new ArrayDeque<>(upstreams);
    while (!waiting.isEmpty()) {
      Product next = waiting.remove().product();
      if (found.putIfAbsent(next.file, next) == null) {
        waiting.addAll(next.upstreams);
      }
    }
    return List.copyOf(found.values());
  }
}
