package dev.sunstone.app.cli;

import dev.sunstone.analysis.Assessor;
import dev.sunstone.analysis.Survey;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Gates;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.app.report.DoubtText;
import dev.sunstone.app.report.HtmlReport;
import dev.sunstone.app.report.JsonReport;
import dev.sunstone.app.report.JunitReport;
import dev.sunstone.app.report.MarkdownReport;
import dev.sunstone.app.report.Occasion;
import dev.sunstone.app.report.TextReport;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Product;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the commands that report a quality share: its forms, and the gates. */
@Formats({Format.TEXT, Format.JSON, Format.HTML, Format.MARKDOWN, Format.JUNIT})
abstract class ReportCommand extends AssessingCommand {
  @Option(
      names = "--fail-under",
      paramLabel = "Q",
      description = "Exits with 1 if the product's quality is below Q, from 0 to 1.")
  private @Nullable Double failUnder;

  abstract Answer run(Assessor assessor, Format format);

  /** Whether a port's own gates decide the exit code. */
  boolean gatesPorts() {
    return true;
  }

  /** Whether a person who watches the command sees the doubts in its report. */
  boolean showsDoubts() {
    return false;
  }

  /** Whether the page may hold values of the source. */
  boolean showsData() {
    return true;
  }

  final Gates gates() {
    return new Gates(failUnder, isStrict());
  }

  /** A survey in the chosen form. As text and JSON, it is the assessment alone. */
  final Answer answer(Product product, Survey survey) {
    return new Answer(List.of(survey.estimate()), all -> render(product, survey.withWarnings(all)));
  }

  /** For the commands whose report can stand with only some of its ports. */
  final void writeStopped(Product product, Assessment soFar) {
    soFar.howStopped().ifPresent(how -> warnings().add(Assessment.STOPPED, how));
    write(render(product, Survey.of(soFar)));
  }

  private String render(Product product, Survey survey) {
    return switch (format()) {
      case JSON -> JsonReport.render(survey.estimate());
      case HTML -> HtmlReport.render(survey, new Occasion(product, now(), gates(), showsData()));
      case MARKDOWN -> MarkdownReport.render(survey.ranking(), gates());
      case JUNIT -> JunitReport.render(survey.estimate(), gates());
      default -> TextReport.render(survey.estimate());
    };
  }

  @Override
  final int operate(Activity activity) {
    if (failUnder != null && !(failUnder >= 0 && failUnder <= 1)) {
      throw Problem.option("--fail-under", "a quality lies between 0 and 1. Write 0.95 for 95%.");
    }
    Answer answer = assessing(activity, assessor -> run(assessor, format()));
    if (answer.failures().isEmpty()) {
      warnOfUntestedGates(answer.assessments());
    }
    printWarnings();
    if (!showsDoubts()) {
      answer.assessments().stream()
          .flatMap(result -> DoubtText.of(result).stream())
          .forEach(doubt -> err().println("doubt: " + TextReport.of(List.of(doubt)).strip()));
    }
    write(answer.report().apply(warnings().list()));
    return IntStream.concat(
            answer.failures().stream().mapToInt(this::fail),
            answer.assessments().stream().mapToInt(this::exitCode))
        .reduce(doubts(), Math::max);
  }

  private void warnOfUntestedGates(List<Assessment> results) {
    if (gatesPorts()) {
      results.forEach(result -> result.ports().forEach(this::warnIfUntested));
    }
    if (failUnder == null) {
      return;
    }
    if (results.stream().allMatch(result -> result.kind() == Assessment.Kind.PLAN_ONLY)) {
      throw Problem.option(
          "--fail-under", "with --no-run or --check there is no quality to test. Leave one out.");
    }
    if (results.stream()
        .anyMatch(own -> own.quality() == null && !own.hasFailedPort() && !own.isInDoubt())) {
      String message =
          "The product has no rows and so no quality. It passes --fail-under untested.";
      warnings().add("empty-product", message);
    }
  }

  private void warnIfUntested(PortResult port) {
    boolean isEmpty = port.measurement() != null && !port.isInDoubt() && port.quality() == null;
    if (isEmpty && (port.failUnder() != null || !port.maxError().isEmpty())) {
      String gate = port.failUnder() == null ? "maxError" : "failUnder";
      String message =
          "Port %s has no rows and so no quality. It passes its %s untested."
              .formatted(port.name(), gate);
      warnings().add("empty-port", message);
    }
  }

  private int exitCode(Assessment result) {
    List<String> breaches = new ArrayList<>();
    if (gatesPorts()) {
      result.ports().forEach(port -> breaches.addAll(port.breaches()));
    }
    gates().ofQuality(result).ifPresent(breaches::add);
    breaches.forEach(err()::println);
    return Math.max(breaches.isEmpty() ? ExitCode.DONE : ExitCode.GATE_FAILED, failures(result));
  }
}
