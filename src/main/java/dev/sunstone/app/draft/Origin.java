package dev.sunstone.app.draft;

import dev.sunstone.analysis.Inspection;
import dev.sunstone.catalog.Catalog;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Activity;
import dev.sunstone.connector.Login;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Product;
import dev.sunstone.product.ProductReader;
import dev.sunstone.product.SourceSpec;
import dev.sunstone.sql.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The source that a draft is for: as its file is to name it, and open for questions. */
final class Origin {
  private static final String PASSWORD = "SUNSTONE_PASSWORD";
  private static final Pattern SECRET =
      Pattern.compile(
          "(?i)((?:password|pwd|secret|token)=)(?!\\$\\{)[^;&]+|(//[^/:@]+:)(?!\\$\\{)[^@/]+(?=@)|(:thin:[^/@]+/)(?!\\$\\{)[^@]+(?=@)");

  private final String given;
  private final Path file;
  private final Activity activity;
  private final Warnings warnings;

  /** Takes the source as the user typed it, and the file that is to be written. */
  Origin(String given, Path file, Activity activity, Warnings warnings) {
    this.given = given;
    this.file = file;
    this.activity = activity;
    this.warnings = warnings;
  }

  /** An empty draft over this source. It never holds a password. */
  Draft draft(String name) {
    String shown =
        given.startsWith("jdbc:")
            ? SECRET
                .matcher(Login.withPath(given, path -> relative(file, path)))
                .replaceAll("$1$2$3\\${" + PASSWORD + "}")
            : relative(file, given);
    Draft draft = new Draft(name, shown);
    if (SECRET.matcher(given).find()) {
      draft.note("The file holds no password. Export it as " + PASSWORD + ".");
    }
    return draft;
  }

  /** The draft as it stands, read back as any product file is. */
  Product read(Draft draft) {
    return ProductReader.parse(
        file, draft.text(), new SourceSpec(new Text(given, Place.option("--source")), Path.of("")));
  }

  Inspection open(Product product) {
    return new Inspection(product, activity, warnings);
  }

  /** Runs the checks, and takes back those that the source refuses. */
  void tryOut(Draft draft) {
    while (true) {
      try (Inspection inspection = open(read(draft))) {
        inspection.checkCounts();
        return;
      } catch (Problem problem) {
        problem.rethrowIfOfSource();
        draft.leaveOut(
            problem
                .place()
                .filter(place -> place.origin().equals(file.toString()))
                .flatMap(place -> draft.checkAt(place.line()))
                .orElseThrow(() -> problem),
            problem.reason());
      }
    }
  }

  /** The name that `inputs` and SQL know a table by. */
  static List<String> nameOf(Table table, Catalog catalog) {
    return table.schema().equals(catalog.defaultSchema())
        ? List.of(table.toString())
        : List.of(table.schema(), table.toString());
  }

  /**
   * A table of this schema, or else the only one of that name. A copy of the data often lies in
   * another schema.
   */
  static Optional<Table> find(Catalog catalog, String schema, String name) {
    List<Table> named =
        catalog.mentionedIn(Sql.name(schema, name)).stream()
            .filter(table -> table.toString().equalsIgnoreCase(name))
            .sorted(Comparator.comparing(table -> !table.toString().equals(name)))
            .toList();
    String wanted = schema.isEmpty() ? catalog.defaultSchema() : schema;
    return named.stream()
        .filter(table -> table.schema().equalsIgnoreCase(wanted))
        .findFirst()
        .or(() -> named.size() == 1 ? Optional.of(named.get(0)) : Optional.empty());
  }

  /** A path as a product file is to name it. */
  static String relative(Path file, String path) {
    if (path.contains("${")) {
      return path;
    }
    try {
      Path folder = file.toAbsolutePath().resolveSibling("").toRealPath();
      String relative = folder.relativize(Path.of(path).toRealPath()).toString();
      return Path.of(path).isAbsolute() && relative.startsWith("..")
          ? path
          : relative.isEmpty() ? "." : relative;
    } catch (IOException missing) {
      // Opening the source says so.
      return path;
    }
  }
}
