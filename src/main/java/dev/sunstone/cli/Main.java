package dev.sunstone.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sunstone.app.cli.Commands;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.logging.LogManager;

/** Starts the command line. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    // A driver may log a URL that it cannot parse, with its password.
    LogManager.getLogManager().reset();
    System.exit(run(arguments, writer(FileDescriptor.out), writer(FileDescriptor.err)));
  }

  /** Runs a command, and gives its exit code. */
  public static int run(String[] arguments, PrintWriter out, PrintWriter err) {
    return Commands.run(arguments, out, err);
  }

  private static PrintWriter writer(FileDescriptor stream) {
    return new PrintWriter(new OutputStreamWriter(new FileOutputStream(stream), UTF_8), true);
  }
}
