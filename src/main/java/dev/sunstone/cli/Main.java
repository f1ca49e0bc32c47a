package dev.sunstone.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sunstone.app.cli.Commands;
import dev.sunstone.app.cli.ExitCode;
import dev.sunstone.app.cli.LaunchScript;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.logging.LogManager;

/** Starts the command line. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    // An error that left this method would end the JVM with 1, as a failed gate does.
    int code = ExitCode.FAILURE;
    try {
      LaunchScript.follow();
      // A driver may log a URL that it cannot parse, with its password.
      LogManager.getLogManager().reset();
      code =
          LaunchScript.exitCode(
              run(arguments, writer(FileDescriptor.out), writer(FileDescriptor.err)));
    } catch (RuntimeException | Error e) {
      System.err.print("error: Sunstone could not run (");
      System.err.print(e);
      System.err.println("). Check Java's memory, and that `lib` lies whole beside the jar.");
    } finally {
      exit(code);
    }
  }

  /** Without memory, even an orderly exit may fail. */
  private static void exit(int code) {
    try {
      System.exit(code);
    } finally {
      Runtime.getRuntime().halt(code);
    }
  }

  /** Runs a command, and gives its exit code. */
  public static int run(String[] arguments, PrintWriter out, PrintWriter err) {
    return Commands.run(arguments, out, err);
  }

  private static PrintWriter writer(FileDescriptor stream) {
    return new PrintWriter(new OutputStreamWriter(new FileOutputStream(stream), UTF_8), true);
  }
}
