package dev.sunstone.product;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.sunstone.dbt.DataTest;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.calcite.util.Util;

/** The checks and dbt's tests of one version of a product, as people wrote them. */
public record DeclaredChecks(SetMultimap<Name, Object> demands) {
  /** A check's name, and that of the table or port that it is on. */
  public record Name(String name, String subject) {}

  public static DeclaredChecks of(Product product) {
    SetMultimap<Name, Object> all = LinkedHashMultimap.create();
    BiConsumer<String, Check> add =
        (subject, check) -> all.put(new Name(check.nameOn(subject), subject), check.demand());
    for (Input input : product.inputs()) {
      for (Check check : input.checks()) {
        boolean isOfKey = check.rule() instanceof Check.Unique rule && rule.by().isEmpty();
        add.accept(
            input.table().value(),
            isOfKey
                ? check.as(
                    List.of(),
                    check.where(),
                    new Check.Unique(input.key(), ((Check.Unique) check.rule()).keep()))
                : check);
      }
    }
    product.ports().forEach(port -> port.checks().forEach(check -> add.accept(port.name(), check)));
    for (DataTest test : product.dbt() == null ? List.<DataTest>of() : product.dbt().tests()) {
      // A test's SQL has the model written into it, and so counts only if nothing else tells.
      Object asked = test.readings().isEmpty() ? String.valueOf(test.sql()) : test.readings();
      all.put(
          new Name(test.name(), Util.last(test.subject())),
          List.of(
              asked, test.isBinding(), test.sql() == null ? List.of() : test.sql().thresholds()));
    }
    return new DeclaredChecks(all);
  }

  /** Those that the other version lacks. */
  public List<Name> without(DeclaredChecks other) {
    return List.copyOf(Sets.difference(demands.keySet(), other.demands.keySet()));
  }

  /** Those that both have, and that ask something else there. */
  public List<Name> changedFrom(DeclaredChecks other) {
    return Sets.intersection(demands.keySet(), other.demands.keySet()).stream()
        .filter(name -> !demands.get(name).equals(other.demands.get(name)))
        .toList();
  }
}
