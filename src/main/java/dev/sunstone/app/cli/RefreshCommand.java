package dev.sunstone.app.cli;

import dev.sunstone.app.stage.Refresh;
import dev.sunstone.app.stage.Refreshed;
import dev.sunstone.app.stage.StageFile;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Product;
import dev.sunstone.product.Staging;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "refresh",
    description = "Brings the staged copy up to date, and says what each port gained and lost.")
final class RefreshCommand extends WritingCommand {
  @Mixin private ProductOptions options = new ProductOptions();

  @Mixin private Timeout timeout = new Timeout();

  @Option(names = "--full", description = "Loads every table anew.")
  private boolean full;

  @Override
  int operate(Activity activity) {
    Product product = options.read();
    Staging staging = product.staging();
    if (staging == null) {
      throw Problem.inFile(
          options.file(), "the product has no `stage`. Add `stage: {file: copy.duckdb}`.");
    }
    Refreshed refreshed = timeout.run(activity, () -> refresh(product, staging, activity));
    report(refreshed.lines(), refreshed.json(), warnings());
    return ExitCode.DONE;
  }

  private Refreshed refresh(Product product, Staging staging, Activity activity) {
    try (StageFile file = new StageFile(staging, activity)) {
      return new Refresh(product, file, now(), activity, warnings()).run(full);
    }
  }
}
