package dev.sunstone.app.cli;

import dev.sunstone.analysis.Assessor;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Settings;
import dev.sunstone.product.Product;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * The commands that estimate a product. They have one page between them, which answers all their
 * questions.
 */
abstract class EstimateCommand extends ReportCommand {

  @Mixin private PortOptions product = new PortOptions();
  @Mixin private MethodOptions method = new MethodOptions();

  @Option(
      names = "--no-samples",
      description =
          "Leaves all data out of --format html: rows, figures and the texts of warnings.")
  private boolean noSamples;

  abstract Answer estimate(Assessor assessor, Product read, Settings settings, Format format);

  @Override
  final Answer run(Assessor assessor, Format format) {
    Product read = product.read();
    Assessor own = format == Format.HTML && noSamples ? assessor.withoutData() : assessor;
    return format == Format.HTML && runsPorts()
        ? answer(read, own.survey(read, method.settings()))
        : estimate(own, read, method.settings(), format);
  }

  @Override
  final boolean showsData() {
    return !noSamples;
  }

  @Override
  final boolean showsDoubts() {
    return format() == Format.TEXT;
  }

  boolean runsPorts() {
    return true;
  }

  @Override
  void reportStopped(Product product, Assessment soFar) {
    writeStopped(product, soFar);
  }
}
