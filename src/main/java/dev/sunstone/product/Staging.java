package dev.sunstone.product;

import com.google.common.collect.ImmutableList;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The {@code stage} of a product file: where its copy is, and how each table's changes are found.
 *
 * @param tables those that are listed. Any other is compared as a snapshot.
 */
public record Staging(Path file, Place place, Map<Text, Changes> tables) {
  static final ImmutableList<String> FIELDS = ImmutableList.of("file", "tables");
  static final ImmutableList<String> TABLE_FIELDS =
      ImmutableList.of("timestamp", "log", "position", "logKey", "logWhere");

  /** How a table's changes are found. */
  public sealed interface Changes {}

  /** By pulling all its rows. */
  public record BySnapshot() implements Changes {}

  /** By a column that each insert and update sets. */
  public record ByTimestamp(Text column) implements Changes {}

  /** By a table that gets the key of each row that is inserted, updated or deleted. */
  public record ByLog(Text log, Text position, List<Text> key, @Nullable Text where)
      implements Changes {}

  static Staging read(Yaml yaml, Path folder) {
    Yaml.Fields fields = yaml.fields(FIELDS);
    Text file = fields.required("file").text();
    return new Staging(
        folder.resolve(file.value()), file.place(), fields.map("tables", Staging::changes));
  }

  private static Changes changes(Yaml yaml) {
    Yaml.Fields fields = yaml.fields(TABLE_FIELDS);
    Text timestamp = fields.text("timestamp");
    if (timestamp != null && fields.values().size() > 1) {
      throw Problem.input(
          yaml.place(), "a table is refreshed by a `timestamp` or by a `log`. Keep one.");
    }
    if (timestamp != null || fields.values().isEmpty()) {
      return timestamp == null ? new BySnapshot() : new ByTimestamp(timestamp);
    }
    return new ByLog(
        fields.required("log").text(),
        fields.required("position").text(),
        fields.list("logKey", Yaml::text),
        fields.sql("logWhere"));
  }
}
