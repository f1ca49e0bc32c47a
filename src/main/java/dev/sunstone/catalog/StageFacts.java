package dev.sunstone.catalog;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a staged copy knows of its source. It is kept in the copy as JSON, so its fields are a
 * stored format.
 *
 * @param cutOff the moment whose data every table holds
 * @param catalog the source's name in a three-part name
 */
public record StageFacts(
    int version,
    String cutOff,
    String catalog,
    String defaultSchema,
    Rules rules,
    List<OfTable> tables,
    List<OfView> views) {
  public static final int VERSION = 1;

  /** The schema of the copy's own tables. */
  public static final String SCHEMA = "$stage";

  /**
   * A copied table.
   *
   * @param signature a digest of all that must stay the same for its changes to be applied
   * @param comparisons by column, its {@link Table#ownComparison}, which an older copy lacks
   * @param generated the expressions of its generated columns, which an older copy lacks
   * @param origin a SELECT of the inputs whose rows it shows, if it is a view or a partition
   */
  public record OfTable(
      String schema,
      String name,
      List<String> primaryKey,
      String signature,
      @Nullable Map<String, String> comparisons,
      @Nullable Map<String, String> generated,
      @Nullable String origin) {}

  /** A view, which is not copied, so that flags on its tables reach its readers. */
  public record OfView(String schema, String name, String sql) {}

  /** Nothing if the attached database is not a staged copy. */
  public static Optional<StageFacts> read(EmbeddedEngine engine, String alias) {
    String query =
        "SELECT 1 FROM information_schema.schemata WHERE catalog_name = %s AND schema_name = %s";
    if (!engine.exists(query.formatted(Sql.string(alias), Sql.string(SCHEMA)))) {
      return Optional.empty();
    }
    try {
      ObjectMapper json = new ObjectMapper();
      JsonNode facts = json.readTree(engine.texts("SELECT facts FROM " + table(alias)).get(0));
      if (facts.path("version").asInt() != VERSION) {
        throw Problem.of(
            Problem.Kind.INPUT,
            "the staged copy is in format %s, and this Sunstone reads %s. Upgrade Sunstone."
                .formatted(facts.path("version"), VERSION),
            null);
      }
      return Optional.of(json.treeToValue(facts, StageFacts.class));
    } catch (JsonProcessingException e) {
      throw Problem.of(
          Problem.Kind.INPUT, "the staged copy is damaged. Delete it, and refresh.", e);
    }
  }

  public void write(EmbeddedEngine engine, String alias) {
    String facts = Sql.string(new ObjectMapper().valueToTree(this).toString());
    engine.run("CREATE OR REPLACE TABLE " + table(alias) + " AS SELECT " + facts + " AS facts");
  }

  public Optional<OfTable> table(String schema, String name) {
    return tables.stream()
        .filter(table -> table.schema.equals(schema) && table.name.equals(name))
        .findFirst();
  }

  private static String table(String alias) {
    return Sql.name(alias) + "." + Sql.name(SCHEMA, "facts");
  }
}
