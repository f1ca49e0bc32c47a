package dev.sunstone.app.cli;

import com.google.common.io.CharSource;
import dev.sunstone.app.draft.Draft;
import dev.sunstone.app.draft.Drafter;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Problem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "init",
    description = "Writes a product file from a source, a dbt manifest or a data contract.")
final class InitCommand extends SunstoneCommand {
  @Option(
      names = "--source",
      paramLabel = "SOURCE",
      description = "A folder, JDBC URL or Calcite model file.")
  private @Nullable String source;

  @Option(
      names = "--from",
      paramLabel = "FILE",
      description = "dbt's manifest.json, or an ODCS contract.")
  private @Nullable Path from;

  @Option(
      names = "--only",
      paramLabel = "NAME",
      description = "Only this table, or this dbt model and those that it reads. Repeatable.")
  private List<String> only = new ArrayList<>();

  @Option(names = "--output", paramLabel = "FILE", description = "Default: product.yaml.")
  private Path output = Path.of("product.yaml");

  @Option(
      names = "--live",
      description = "With dbt: names the manifest, to be read on each run, in place of a copy.")
  private boolean live;

  @Option(names = "--force", description = "Replaces the file if it exists.")
  private boolean force;

  @Override
  int execute(Activity activity) {
    if (source == null && from == null) {
      throw Problem.option(
          "init", "there is nothing to start from. Give --source, --from, or both.");
    }
    OutputFile.requireFolder(output);
    OutputFile.requireNewOrForced(output, force);
    Draft draft = new Drafter(output, only, activity, warnings()).draft(source, from, live);
    printWarnings();
    OutputFile.requireNewOrForced(output, force);
    OutputFile.replace(output, CharSource.wrap(draft.text()));
    print(draft.summary(output));
    return ExitCode.DONE;
  }
}
