package dev.sunstone.app.cli;

import dev.sunstone.analysis.Assessor;
import dev.sunstone.analysis.Survey;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Gates;
import dev.sunstone.app.report.DoubtText;
import dev.sunstone.app.report.HtmlReport;
import dev.sunstone.app.report.JsonReport;
import dev.sunstone.app.report.JunitReport;
import dev.sunstone.app.report.MarkdownReport;
import dev.sunstone.app.report.Occasion;
import dev.sunstone.app.report.TextReport;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Product;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the commands that report a quality share: its forms, and the gates. */
abstract class ReportCommand extends AssessingCommand {
  @Option(
      names = "--fail-under",
      paramLabel = "Q",
      description = "Exits with 1 if the product's quality is below Q, from 0 to 1.")
  private @Nullable Double failUnder;

  abstract Answer run(Assessor assessor, Format format);

  @Override
  List<Format> formats() {
    return List.of(Format.TEXT, Format.JSON, Format.HTML, Format.MARKDOWN, Format.JUNIT);
  }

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
    return new Answer(
        List.of(survey.estimate()),
        warnings -> {
          Survey warned = survey.withWarnings(warnings);
          return switch (format()) {
            case JSON -> JsonReport.render(warned.estimate());
            case HTML ->
                HtmlReport.render(
                    warned, new Occasion(product, Instant.now(), gates(), showsData()));
            case MARKDOWN -> MarkdownReport.render(warned, gates());
            case JUNIT -> JunitReport.render(warned.estimate(), gates());
            default -> TextReport.render(warned.estimate());
          };
        });
  }

  @Override
  final int operate(Activity activity) {
    requireSense();
    Answer answer = assessing(activity, assessor -> run(assessor, format()));
    if (answer.failures().isEmpty()) {
      warnOfUntestedGates(answer.assessments());
    }
    printWarnings();
    if (!showsDoubts()) {
      answer
          .assessments()
          .forEach(
              result ->
                  DoubtText.of(result)
                      .forEach(
                          doubt ->
                              err().println("doubt: " + TextReport.of(List.of(doubt)).strip())));
    }
    write(answer.report().apply(warnings().list()));
    return IntStream.concat(
            answer.failures().stream().mapToInt(problem -> fail(problem.getMessage(), problem)),
            answer.assessments().stream().mapToInt(this::exitCode))
        .reduce(doubts(), Math::max);
  }

  private void requireSense() {
    if (failUnder != null && !(failUnder >= 0 && failUnder <= 1)) {
      throw Problem.input(
          Place.option("--fail-under"), "a quality lies between 0 and 1. Write 0.95 for 95%.");
    }
  }

  private void warnOfUntestedGates(List<Assessment> results) {
    results.stream()
        .flatMap(result -> result.ports().stream())
        .filter(
            port ->
                gatesPorts()
                    && (port.failUnder() != null || !port.maxError().isEmpty())
                    && port.measurement() != null
                    && !port.isInDoubt()
                    && port.quality() == null)
        .forEach(
            port ->
                warnings()
                    .add(
                        "empty-port",
                        "Port "
                            + port.name()
                            + " has no rows and so no quality. It passes its "
                            + (port.failUnder() == null ? "maxError" : "failUnder")
                            + " untested."));
    if (failUnder == null) {
      return;
    }
    if (results.stream().allMatch(result -> result.kind() == Assessment.Kind.PLAN_ONLY)) {
      throw Problem.input(
          Place.option("--fail-under"),
          "with --no-run or --check there is no quality to test. Leave one out.");
    }
    if (results.stream()
        .anyMatch(
            result -> result.quality() == null && !result.hasFailedPort() && !result.isInDoubt())) {
      warnings()
          .add(
              "empty-product",
              "The product has no rows and so no quality. It passes --fail-under untested.");
    }
  }

  private int exitCode(Assessment result) {
    List<String> breaches =
        Stream.concat(
                result.ports().stream()
                    .filter(port -> gatesPorts())
                    .flatMap(port -> port.breaches().stream()),
                gates().ofQuality(result).stream())
            .toList();
    breaches.forEach(err()::println);
    return Math.max(breaches.isEmpty() ? ExitCode.DONE : ExitCode.GATE_FAILED, failures(result));
  }
}
