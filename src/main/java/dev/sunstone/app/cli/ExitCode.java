package dev.sunstone.app.cli;

import dev.sunstone.problem.Problem;

/** The exit codes, which scripts depend on. A higher one outranks a lower. */
public final class ExitCode {
  static final int DONE = 0;
  static final int GATE_FAILED = 1;
  static final int BAD_INPUT = 2;
  public static final int FAILURE = 3;

  private ExitCode() {}

  static int of(Problem problem) {
    return problem.kind() == Problem.Kind.INPUT ? BAD_INPUT : FAILURE;
  }
}
