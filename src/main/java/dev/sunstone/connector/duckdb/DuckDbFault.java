package dev.sunstone.connector.duckdb;

import dev.sunstone.connector.Limits;
import dev.sunstone.problem.Problem;
import java.sql.SQLException;
import java.util.regex.Pattern;

/** Turns DuckDB's errors into problems: one line, and whose fault it is. */
final class DuckDbFault {
  private static final Pattern OF_INPUT =
      Pattern.compile(
          "(Binder|Parser|Syntax|Catalog|Conversion|Invalid Input|Out of Range|Not"
              + " implemented|Mismatch Type|Invalid type) Error");

  private DuckDbFault() {}

  static Problem problem(SQLException e, Limits limits) {
    String message = String.valueOf(e.getMessage());
    // The driver wraps an error that arose during execution in one of its own.
    message = message.replaceFirst("(?s)^.*pending query result\\s+Error: ", "");
    if (message.contains("No space left on device")) {
      return Problem.source(
          "the disk with the scratch folder is full. Free some space, or point TMPDIR at another"
              + " disk.",
          e);
    }
    if (message.contains("Out of Memory Error") || message.contains("failed to pin block")) {
      return Problem.source(
          "the engine ran out of memory, on work that it cannot spill to disk. "
              + (limits.memory().isPresent()
                  ? "Raise --memory"
                  : "Narrow the run with an input's `where`")
              + ", or lower --threads or --worlds.",
          e);
    }
    Problem.Kind kind =
        OF_INPUT.matcher(message).lookingAt() ? Problem.Kind.INPUT : Problem.Kind.SOURCE;
    String details = "\n\\s*(\n|LINE \\d+:|Possible fixes|Possible Solution|Candidate functions)";
    String summary = message.split(details, 2)[0];
    return Problem.of(kind, summary.strip().replaceAll("\\s*\n\\s*", " "), e);
  }
}
