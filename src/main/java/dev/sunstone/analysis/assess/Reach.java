package dev.sunstone.analysis.assess;

import dev.sunstone.catalog.Table;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.frontend.Definition;
import dev.sunstone.frontend.Mentions;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.plan.Named;
import dev.sunstone.plan.Opaque;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.TrackedRel;
import java.util.List;

/**
 * What a query reads, itself or through ports and views.
 *
 * @param entry the name by which other SQL reads it
 */
record Reach(Mentions mentions, String entry, TrackedRel plan) {
  static Reach of(PortQuery query) {
    return new Reach(query.mentions(), query.entry(), query.plan());
  }

  boolean hasPort(String other) {
    return entry.equals(other) || mentions.readsPort(other);
  }

  /** The tables that it reads as they are stored. */
  List<LabelledTable> tables() {
    return plan.nodes(Scan.class).stream()
        .map(Scan::table)
        .filter(table -> !table.isPort())
        .distinct()
        .toList();
  }

  /** Whether it reads a table, or looks through a view. */
  boolean has(Table table) {
    Definition.Title view =
        new Definition.Title(Definition.Kind.VIEW, CaseTwins.plain(table.fullName()));
    return tables().stream().anyMatch(read -> read.table().equals(table))
        || (table.isView()
            && (plan.nodes(Named.class).stream()
                    .anyMatch(node -> node.definition().title().equals(view))
                || plan.nodes(Opaque.class).stream()
                    .anyMatch(node -> node.sql().mentions().has(table.name()))));
  }
}
