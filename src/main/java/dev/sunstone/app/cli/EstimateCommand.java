package dev.sunstone.app.cli;

import dev.sunstone.analysis.Assessor;
import dev.sunstone.analysis.assess.Settings;
import dev.sunstone.product.Product;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * The commands that estimate a product. They have one page between them, which answers all their
 * questions.
 */
abstract class EstimateCommand extends ReportCommand {
  private static final int SAMPLE_ROWS = 10;

  @Mixin private PortOptions product = new PortOptions();
  @Mixin private MethodOptions method = new MethodOptions();

  @Option(names = "--no-samples", description = "Leaves the sample rows out of --format html.")
  private boolean noSamples;

  abstract Answer estimate(Assessor assessor, Product read, Settings settings, Format format);

  @Override
  final Answer run(Assessor assessor, Format format) {
    return format == Format.HTML && runsPorts()
        ? answer(assessor.survey(product.read(), method.settings(), noSamples ? 0 : SAMPLE_ROWS))
        : estimate(assessor, product.read(), method.settings(), format);
  }

  boolean runsPorts() {
    return true;
  }
}
