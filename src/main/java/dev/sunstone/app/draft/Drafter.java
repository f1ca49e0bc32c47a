package dev.sunstone.app.draft;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sunstone.connector.Activity;
import dev.sunstone.dbt.Manifest;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.TextFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes a draft from whatever the user has. */
public final class Drafter {

  private final Path file;
  private final List<Text> only;
  private final Activity activity;
  private final Warnings warnings;

  /** Takes the file that is to be written, and the tables or models to keep to, if any. */
  public Drafter(Path file, List<String> only, Activity activity, Warnings warnings) {
    this.file = file;
    this.only = only.stream().map(name -> new Text(name, Place.option("--only"))).toList();
    this.activity = activity;
    this.warnings = warnings;
  }

  /** With {@code isLive}, the file names dbt's manifest, and holds no copy of it. */
  public Draft draft(@Nullable String source, @Nullable Path from, boolean isLive) {
    Optional<Manifest> manifest =
        Optional.ofNullable(from)
            .filter(path -> path.toString().toLowerCase(Locale.ROOT).endsWith(".json"))
            .filter(Files::isRegularFile)
            .flatMap(path -> Manifest.read(path, Place.option("--from")));
    if (isLive && (manifest.isEmpty() || !only.isEmpty())) {
      throw Problem.option(
          "--live",
          "this takes a whole dbt project. Give its manifest.json with --from, and no --only.");
    }
    Optional<Origin> origin =
        Optional.ofNullable(source)
            .or(() -> manifest.flatMap(Manifest::seedFolder))
            .map(given -> new Origin(given, file, activity, warnings));
    Draft draft;
    if (manifest.isPresent()) {
      DbtDraft project =
          new DbtDraft(manifest.get(), Origin.relative(file, String.valueOf(from)), only, origin);
      draft = isLive ? project.live() : project.copy();
    } else if (from != null) {
      draft = new ContractTables(from, only, origin).draft();
    } else {
      Path folder = file.toAbsolutePath().normalize().resolveSibling("").getFileName();
      draft = SourceTables.draft(origin.orElseThrow(), String.valueOf(folder), only);
    }
    if (draft.text().getBytes(UTF_8).length > TextFile.MOST_BYTES) {
      throw Problem.option(
          "init",
          "the product file would be over %s bytes. Choose a part with --only."
              .formatted(TextFile.MOST_BYTES));
    }
    origin.ifPresent(known -> known.tryOut(draft));
    return draft;
  }
}
