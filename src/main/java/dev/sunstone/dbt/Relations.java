package dev.sunstone.dbt;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.frontend.text.WithClause;
import dev.sunstone.sql.Sql;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/**
 * What the product calls each of dbt's relations: a model is a port, and a table loses its
 * database's name.
 */
final class Relations {
  private static final String EPHEMERAL = "__dbt__cte__";

  private final Manifest manifest;
  private final Deferrals deferrals;
  private final Map<String, String> ephemeral = new HashMap<>();
  private final Map<String, String> ports = new HashMap<>();
  private final Map<List<String>, String> byRelation = new HashMap<>();
  private final Set<String> databases = new HashSet<>();
  private final SetMultimap<List<String>, String> databasesOfTable = LinkedHashMultimap.create();

  Relations(Manifest manifest) {
    this.manifest = manifest;
    Multiset<String> names = HashMultiset.create(Sql.map(manifest.ids("model"), manifest::name));
    manifest
        .ids("model")
        .forEach(id -> ports.put(id, names.count(manifest.name(id)) > 1 ? id : manifest.name(id)));
    for (String id : manifest.ids("source", "seed", "snapshot", "model")) {
      List<String> parts =
          lowerCase(SqlText.spelledNames(manifest.text(id, "/relation_name")).toList());
      byRelation.put(parts, id);
      if (parts.size() == 3) {
        databases.add(parts.get(0));
        if (!ports.containsKey(id)) {
          databasesOfTable.put(Util.skip(parts), parts.get(0));
        }
      }
      if (manifest.isEphemeral(id) && !manifest.sql(id).isBlank()) {
        Stream.of(manifest.name(id), manifest.table(id).get(1))
            .forEach(name -> ephemeral.put((EPHEMERAL + name).toLowerCase(Locale.ROOT), id));
      }
    }
    this.deferrals = new Deferrals(manifest, byRelation.keySet());
  }

  /** The schema and the name of a node's stored table. */
  List<String> table(String id) {
    return deferrals.table(id);
  }

  /** The parents that a node's SQL may read under a name that cannot be told. */
  Set<String> lostBy(String reader) {
    return deferrals.lostBy(reader);
  }

  String port(String model) {
    return requireNonNull(ports.get(model));
  }

  /**
   * The name of the port that reports show for a relation. Other SQL reads only a model as a port.
   */
  String shown(String id) {
    return ports.containsKey(id)
        ? port(id)
        : Stream.of("/resource_type", "/source_name", "/name")
            .map(field -> manifest.text(id, field))
            .filter(part -> !part.isEmpty())
            .collect(joining("_"));
  }

  /** The node's schema and name in the product. */
  List<String> name(String id) {
    return ports.containsKey(id) ? List.of(TableNames.PORTS, port(id)) : table(id);
  }

  static String sql(List<String> name) {
    return name.get(0).isEmpty() ? Sql.name(name.get(1)) : Sql.name(name.get(0), name.get(1));
  }

  /** The node that another means by a relation. */
  Optional<String> node(List<String> relation, String reader) {
    return deferrals
        .parent(reader, lowerCase(relation))
        .or(() -> Optional.ofNullable(byRelation.get(lowerCase(relation))));
  }

  /** Why the node's table cannot be told from another, if so. */
  Optional<String> clash(String id) {
    Set<String> holders = databasesOfTable.get(lowerCase(manifest.table(id)));
    return ports.containsKey(id) || holders.size() < 2
        ? Optional.empty()
        : Optional.of(
            "the databases %s each have %s, and a source is one database. Give one of them a view with another name"
                .formatted(String.join(" and ", holders), String.join(".", manifest.table(id))));
  }

  /**
   * A node's compiled SQL, in which each ephemeral model that dbt has written out is read as a
   * port. Each line keeps its number.
   */
  String compiled(String id) {
    String sql = manifest.sql(id);
    for (String entry : ephemeral.isEmpty() ? Set.<String>of() : SqlText.names(sql)) {
      String model = ephemeral.get(entry);
      if (model != null) {
        String port = DbtSql.allOf(name(model));
        sql =
            WithClause.changing(
                sql, entry, copy -> port + "\n".repeat(StringUtils.countMatches(copy, '\n')));
      }
    }
    return sql;
  }

  /**
   * SQL of dbt's with its relations renamed. {@code own} is the node that it belongs to, which it
   * means as stored.
   */
  String renamed(String sql, String own) {
    return TableNames.replace(
        TableNames.withShortQualifiers(sql, qualifier -> node(qualifier, own).isPresent()),
        parts -> inProduct(parts, own).map(Relations::sql));
  }

  private Optional<List<String>> inProduct(List<String> parts, String own) {
    boolean namesDatabase = parts.size() == 3 && databases.contains(lowerCase(parts).get(0));
    return node(parts, own)
        .map(id -> id.equals(own) ? table(id) : name(id))
        .or(() -> namesDatabase ? Optional.of(Util.skip(parts)) : Optional.empty());
  }

  static List<String> lowerCase(List<String> parts) {
    return Sql.map(parts, part -> part.toLowerCase(Locale.ROOT));
  }
}
