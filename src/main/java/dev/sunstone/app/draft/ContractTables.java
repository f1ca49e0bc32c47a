package dev.sunstone.app.draft;

import com.google.common.base.Splitter;
import dev.sunstone.analysis.Inspection;
import dev.sunstone.catalog.Catalog;
import dev.sunstone.catalog.Table;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.TextFile;
import dev.sunstone.product.Yaml;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.util.Util;

/** Makes inputs of the tables in a contract of the Open Data Contract Standard, 3.0 or 3.1. */
final class ContractTables {
  private final Yaml contract;
  private final Optional<Origin> origin;
  private final Draft draft;
  private final List<Yaml> objects;
  private final List<Yaml> chosen;

  ContractTables(Path file, List<Text> only, Optional<Origin> origin) {
    this.contract = Yaml.parse(file, TextFile.read(file, Place.option("--from")));
    if (!contract.value("kind").orElse("").equalsIgnoreCase("DataContract")) {
      throw Problem.input(
          contract.place(),
          "this has no `kind: DataContract`. Give an ODCS contract, or dbt's manifest.json.");
    }
    String version = contract.value("apiVersion").orElse("no version");
    if (!version.matches("(?i)v?3\\.[01](\\.\\d+)?")) {
      throw Problem.input(
          contract.get("apiVersion").orElse(contract).place(),
          "Sunstone reads ODCS 3.0 and 3.1, and this has %s. Convert it, or correct `apiVersion`."
              .formatted(version));
    }
    this.origin = origin;
    this.objects = contract.list("schema");
    this.chosen =
        only.isEmpty()
            ? objects
            : only.stream()
                .map(
                    name ->
                        Names.pick(
                            name, objects, ContractTables::name, "the contract has no table"))
                .distinct()
                .toList();
    String name = contract.value("name").or(() -> contract.value("dataProduct")).orElse("contract");
    this.draft = Draft.over(origin, name);
  }

  Draft draft() {
    draft.note(
        objects.isEmpty()
            ? "The contract describes no table. Add `inputs` and `outputs`."
            : "A contract has no queries, so each table is a port. Put your own under"
                + " `outputs`.");
    if (origin.isEmpty()) {

      chosen.forEach(object -> add(object, Optional.empty()));
    } else {
      try (Inspection bare = origin.get().open(origin.get().read(draft))) {
        chosen.forEach(object -> add(object, Optional.of(bare.source().catalog())));
      }
      if (draft.ports.isEmpty() && !chosen.isEmpty()) {
        throw Problem.option(
            "--source",
            "the source has none of the contract's tables, such as %s. Is it the right one?"
                .formatted(physicalName(chosen.get(0))));
      }
    }
    for (Yaml level : contract.list("slaProperties")) {
      draft.leaveOut(
          "service level " + level.value("property").orElse(""), "it is not about cells");
    }
    return draft;
  }

  static String name(Yaml element) {
    return element
        .value("name")
        .orElseThrow(() -> Problem.input(element.place(), "this entry has no `name`. Add it."));
  }

  static String physicalName(Yaml element) {
    return element.value("physicalName").orElseGet(() -> name(element));
  }

  /** The name in the table of a property that the contract calls by its own name or id. */
  static String column(Yaml object, String property) {
    return element(object.list("properties"), property)
        .map(ContractTables::physicalName)
        .orElse(property);
  }

  private static Optional<Yaml> element(List<Yaml> elements, String wanted) {
    return elements.stream()
        .filter(
            each ->
                name(each).equalsIgnoreCase(wanted) || each.value("id").equals(Optional.of(wanted)))
        .findFirst();
  }

  private void add(Yaml object, Optional<Catalog> catalog) {
    Optional<List<String>> name = table(object, catalog);
    if (name.isEmpty()) {
      draft.leaveOut("table " + physicalName(object), "the source lacks it");
      return;
    }
    DraftInput input = draft.input(String.join(".", name.get()));
    Optional<Table> table =
        catalog.map(known -> known.table(new Text(String.join(".", name.get()), object.place())));
    List<Yaml> properties = new ArrayList<>();
    for (Yaml property : object.list("properties")) {
      List<Integer> found =
          table
              .map(known -> Names.matches(physicalName(property), Column.names(known.columns())))
              .orElse(List.of(0));
      if (found.isEmpty()) {
        draft.leaveOut(
            "column " + name(object) + "." + physicalName(property), "the source lacks it");
        continue;
      }
      properties.add(property);
      // A file does not say that its digits are text, and the contract does.
      if (property.value("logicalType").orElse("").equalsIgnoreCase("string")
          && table
              .filter(known -> known.isFile() && !known.columns().get(found.get(0)).type().isText())
              .isPresent()) {
        input.types.put(physicalName(property), "varchar");
      }
    }
    new ContractRules(object, table, input, draft).add(properties);
    for (Yaml property : properties) {
      for (Yaml relationship : property.list("relationships")) {
        reference(object, List.of(physicalName(property)), relationship, input, catalog);
      }
    }
    for (Yaml relationship : object.list("relationships")) {
      List<String> columns =
          Sql.map(relationship.list("from"), from -> column(object, Util.last(parts(from))));
      reference(object, columns, relationship, input, catalog);
    }
    draft.show(name.get());
  }

  private void reference(
      Yaml object,
      List<String> columns,
      Yaml relationship,
      DraftInput input,
      Optional<Catalog> catalog) {
    String origin = "relationship of " + name(object) + "." + String.join("+", columns);
    List<String> to = new ArrayList<>();
    for (Yaml target : relationship.list("to")) {
      List<String> parts = parts(target);
      Optional<Yaml> other = parts.size() == 2 ? element(objects, parts.get(0)) : Optional.empty();
      Optional<List<String>> table = other.flatMap(known -> table(known, catalog));
      if (table.isEmpty()) {
        draft.leaveOut(
            origin,
            "it refers to "
                + target.text()
                + ", which is not a column of both this contract and the source");
        return;
      }
      to.add(String.join(".", table.get()) + "." + column(other.orElseThrow(), parts.get(1)));
    }
    if (to.isEmpty() || to.size() != columns.size()) {
      draft.leaveOut(origin, "its `from` and `to` differ in length");
      return;
    }
    input.add(DraftCheck.reference(origin, columns, to));
  }

  /**
   * The table and the property of {@code table.column} or {@code schema/table/properties/column}.
   */
  private static List<String> parts(Yaml reference) {
    String path = reference.text().value();
    return Splitter.on('.')
        .splitToList(path.replaceFirst("^/?schema/([^/]+)/properties/([^/]+)$", "$1.$2"));
  }

  private static Optional<List<String>> table(Yaml object, Optional<Catalog> catalog) {
    List<String> parts = Splitter.on('.').splitToList(physicalName(object));
    List<String> name = Util.last(parts, Math.min(2, parts.size()));
    return catalog.isEmpty()
        ? Optional.of(name)
        : Origin.find(catalog.get(), name.size() > 1 ? name.get(0) : "", Util.last(name))
            .map(table -> Origin.nameOf(table, catalog.get()));
  }
}
