package dev.sunstone.analysis.explain;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Exposure;
import dev.sunstone.analysis.assess.PlanNode;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.catalog.Table;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.frontend.Definition;
import dev.sunstone.plan.Named;
import dev.sunstone.plan.OwnFlags;
import dev.sunstone.plan.Scan;
import dev.sunstone.sql.Sql;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Which tables and ports each port reads, and along which of those ways damage passes. */
public final class ModelGraph {
  private final Set<String> assessed;
  private final Map<Model, Map<Model, Boolean>> inputs = new LinkedHashMap<>();
  private final Set<Model> entries = new HashSet<>();

  /** A source table, a port or an exposure. */
  public record Model(Kind kind, String name) {}

  /** What a model is. */
  public enum Kind {
    TABLE,
    PORT,
    EXPOSURE
  }

  public ModelGraph(Assessment result) {
    this.assessed = Set.copyOf(Sql.map(result.ports(), PortResult::name));
    for (PortResult port : result.worstFirst()) {
      Model model = new Model(Kind.PORT, port.name());
      inputsOf(model);
      if (port.plan() != null) {
        new Walk(port.plan()).below(model, port.plan());
      }
    }
    for (Exposure exposure : result.exposures()) {
      Map<Model, Boolean> read = inputsOf(new Model(Kind.EXPOSURE, exposure.name()));
      for (PortResult port : exposure.ports()) {
        boolean isBad = port.isInDoubt() || Objects.requireNonNullElse(port.quality(), 1.0) < 1;
        read.put(new Model(Kind.PORT, port.name()), isBad);
      }
    }
  }

  public Set<Model> models() {
    return inputs.keySet();
  }

  /** What it reads, and whether bad rows come from there. */
  public Map<Model, Boolean> inputsOf(Model model) {
    return inputs.computeIfAbsent(model, absent -> new LinkedHashMap<>());
  }

  /** Whether it has flags of its own that a port feels. */
  public boolean damageEnters(Model model) {
    return entries.contains(model);
  }

  /** The name of the port that a node stands for, unless it is the root. */
  public static Optional<String> portAt(PlanNode node) {
    return node.rel() instanceof Named named
            && named.definition().title().kind() == Definition.Kind.PORT
        ? Optional.ofNullable(node.name())
        : Optional.empty();
  }

  private static boolean isDamaged(PlanNode node) {
    Counts counts = node.counts();
    return counts == null
        ? node.rel().isReached()
        : counts.different() + counts.missed() + counts.extra() > 1e-6;
  }

  private final class Walk {
    private final Map<Integer, PlanNode> byId;
    private final Set<List<Object>> seen = new HashSet<>();

    Walk(PlanNode root) {
      this.byId = Maps.uniqueIndex(root.nodes().toList(), PlanNode::id);
    }

    void below(Model reader, PlanNode shown) {
      PlanNode node = shown.sameAs() == null ? shown : requireNonNull(byId.get(shown.sameAs()));
      if (!seen.add(List.of(reader, node.id()))) {
        return;
      }
      if (node.rel() instanceof OwnFlags) {
        entries.add(reader);
      }
      for (PlanNode input : node.inputs()) {
        Optional<String> port = portAt(input);
        if (port.isPresent()) {
          Model model = read(reader, new Model(Kind.PORT, port.get()), input);
          if (!assessed.contains(port.get())) {
            below(model, input);
          }
        } else if (input.rel() instanceof Scan scan && !scan.table().isPort()) {
          Table own = scan.table().table();
          String name = own.upstream().map(product -> product + "/").orElse("") + own.fullName();
          Model table = read(reader, new Model(Kind.TABLE, name), input);
          if (isDamaged(input)) {
            entries.add(table);
          }
        } else {
          below(reader, input);
        }
      }
    }

    private Model read(Model reader, Model model, PlanNode node) {
      inputsOf(model);
      inputsOf(reader).merge(model, isDamaged(node), Boolean::logicalOr);
      return model;
    }
  }
}
