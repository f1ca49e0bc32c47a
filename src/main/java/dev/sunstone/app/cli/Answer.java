package dev.sunstone.app.cli;

import com.google.common.io.CharSource;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warning;
import java.util.List;
import java.util.function.Function;

/**
 * What a command found.
 *
 * @param assessments those whose ports and quality decide the exit code
 * @param failures the errors of products that have no assessment
 * @param report the report, given all of the run's warnings
 */
record Answer(
    List<Assessment> assessments,
    List<Problem> failures,
    Function<List<Warning>, CharSource> report) {
  Answer(List<Assessment> assessments, Function<List<Warning>, String> report) {
    this(assessments, List.of(), report.andThen(CharSource::wrap));
  }
}
