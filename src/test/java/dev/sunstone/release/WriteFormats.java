package dev.sunstone.release;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Receiver;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.FileUtils;

/**
 * Has a release write the files that {@link ReleaseTest} holds. It takes that release's launcher,
 * and a scratch folder that does not exist yet, whose path will show in the reports. Run it once
 * for a release: its files must never change.
 */
final class WriteFormats {
  private WriteFormats() {}

  public static void main(String[] arguments) throws IOException {
    Path scratch = Files.createDirectory(Path.of(arguments[1]).toAbsolutePath());
    Path written = Files.createDirectory(Session.STORED.resolve("written"));
    try (Receiver webhook = new Receiver()) {
      Session session = open(arguments[0], scratch, webhook);
      for (Map.Entry<String, String> report : session.reports().entrySet()) {
        Files.writeString(written.resolve(report.getKey() + ".json"), report.getValue());
      }
      gzip(session.history, written);
      for (String name : new String[] {"graph.ttl", "graph.jsonld"}) {
        Path graph = scratch.resolve(name);
        Object[] form = {"--format", name.endsWith("ttl") ? "turtle" : "jsonld", "--output", graph};
        session.run(0, "provenance", session.finance, "--agent", "ada", "--worlds", 8, form);
        gzip(graph, written);
      }
      FileUtils.cleanDirectory(scratch.toFile());
      session = open(arguments[0], scratch, webhook);
      session.run(0, "refresh", session.shop, "--source", Session.PORTABLE_SOURCE);
      session.damage();
      session.run(0, "refresh", session.shop, "--source", Session.PORTABLE_SOURCE);
      gzip(session.copy(), written);
    } finally {
      FileUtils.deleteDirectory(scratch.toFile());
    }
  }

  private static Session open(String launcher, Path scratch, Receiver webhook) throws IOException {
    return new Session(scratch, webhook, words -> launch(launcher, scratch.resolve("shop"), words));
  }

  private static Cli launch(String launcher, Path classPath, Object[] arguments) {
    ProcessBuilder command =
        new ProcessBuilder(Stream.concat(Stream.of(launcher), Cli.words(arguments)).toList())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    command.environment().put("SUNSTONE_CLASSPATH", classPath.toString());
    try {
      Process process = command.start();
      String out = new String(process.getInputStream().readAllBytes(), UTF_8);
      return new Cli(process.waitFor(), out, "");
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private static void gzip(Path file, Path folder) throws IOException {
    try (OutputStream packed =
        new GZIPOutputStream(Files.newOutputStream(folder.resolve(file.getFileName() + ".gz")))) {
      Files.copy(file, packed);
    }
  }
}
