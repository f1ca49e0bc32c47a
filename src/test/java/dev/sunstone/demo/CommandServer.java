package dev.sunstone.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sunstone.support.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;

/**
 * Runs one command after another for the scripts of the docs, which spares each the start of a JVM.
 * It is a process of its own only because it needs their working folder.
 */
final class CommandServer {
  private CommandServer() {}

  /** A script that stands for {@code bin/sunstone}, and talks through named pipes in a folder. */
  static String client(Path pipes) {
    return """
    printf '%%s\\0' "$@" > '%1$s/arguments'
    read -r code < '%1$s/code'
    cat '%1$s/out'
    cat '%1$s/err' >&2
    exit "$code"
    """
        .formatted(pipes);
  }

  public static void main(String[] arguments) throws IOException {
    Path pipes = Path.of(arguments[0]);
    while (true) {
      String words = FileUtils.readFileToString(pipes.resolve("arguments").toFile(), UTF_8);
      Cli run = Cli.run((Object[]) words.split("\0"));
      Files.writeString(pipes.resolve("out"), run.out());
      Files.writeString(pipes.resolve("err"), run.err());
      Files.writeString(pipes.resolve("code"), run.code() + "\n");
    }
  }
}
