package dev.sunstone.dbt;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Table;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.util.Util;

/**
 * Holds each node's SQL to its {@code depends_on}. Under {@code --defer}, dbt writes a parent's
 * production table there, and not the relation that the manifest gives it.
 */
final class Deferrals {
  private final Manifest manifest;
  private final Table<String, List<String>, String> parents = HashBasedTable.create();
  private final Map<String, List<String>> tables = new HashMap<>();
  private final SetMultimap<String, String> lost = LinkedHashMultimap.create();

  /** Takes the relations of all the nodes, in lower case. */
  Deferrals(Manifest manifest, Set<List<String>> known) {
    this.manifest = manifest;
    manifest.ids("model", "test").stream()
        .filter(id -> !manifest.isPython(id))
        .forEach(id -> match(id, known));
  }

  /** The parent that a node means by a relation, in lower case, which is not that parent's own. */
  Optional<String> parent(String reader, List<String> relation) {
    return Optional.ofNullable(parents.get(reader, relation));
  }

  /** The schema and the name of the table that a node's readers mean. */
  List<String> table(String id) {
    return tables.getOrDefault(id, manifest.table(id));
  }

  /**
   * The parents that a node's SQL does not name, where it names a table that may be one of them.
   */
  Set<String> lostBy(String reader) {
    return lost.get(reader);
  }

  private void match(String reader, Set<List<String>> known) {
    Map<List<String>, List<String>> foreign = new LinkedHashMap<>();
    TableNames.all(manifest.sql(reader)).stream()
        .filter(parts -> parts.size() > 1)
        .forEach(parts -> foreign.put(Relations.lowerCase(parts), parts));
    List<String> unnamed =
        manifest.parents(reader).stream()
            .filter(parent -> !manifest.isEphemeral(parent) && !relation(parent, "").isEmpty())
            .filter(parent -> !foreign.containsKey(relation(parent, "")))
            .toList();
    Sql.concat(manifest.parents(reader), reader).forEach(id -> foreign.remove(relation(id, "")));
    List<String> unmatched = new ArrayList<>();
    for (String parent : unnamed) {
      List<List<String>> found = candidates(parent, unnamed, foreign.keySet());
      if (found.size() == 1) {
        List<String> spelled = requireNonNull(foreign.remove(found.get(0)));
        parents.put(reader, found.get(0), parent);
        if (!manifest.is(parent, "model") || manifest.isPython(parent)) {
          tables.put(parent, Util.last(spelled, 2));
        }
      } else {
        unmatched.add(parent);
      }
    }
    // A parent may also serve the template alone, as when a macro asks for its columns.
    if (!known.containsAll(foreign.keySet())) {
      lost.putAll(reader, unmatched);
    }
  }

  private List<List<String>> candidates(
      String parent, List<String> unnamed, Set<List<String>> foreign) {
    List<String> deferred = relation(parent, "/defer_relation");
    if (foreign.contains(deferred)) {
      return List.of(deferred);
    }
    String name = manifest.table(parent).get(1);
    long namesakes =
        unnamed.stream()
            .filter(other -> manifest.table(other).get(1).equalsIgnoreCase(name))
            .count();
    if (namesakes != 1 || manifest.is(parent, "source")) {
      return List.of();
    }
    List<String> names = List.of(name, manifest.name(parent));
    return foreign.stream()
        .filter(relation -> names.stream().anyMatch(Util.last(relation)::equalsIgnoreCase))
        .toList();
  }

  private List<String> relation(String id, String within) {
    return Relations.lowerCase(
        SqlText.spelledNames(manifest.text(id, within + "/relation_name")).toList());
  }
}
