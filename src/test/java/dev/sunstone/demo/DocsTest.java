package dev.sunstone.demo;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.cli.Main;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the commands that the README and the docs show. */
class DocsTest {
  private static final Pattern SESSION =
      Pattern.compile("(?s)```console\n\\$ bin/sunstone ([^\n]+)\n(.*?)```");
  private static final Pattern LINK = Pattern.compile("]\\((?!http)([^#)]*)(?:#([^)]+))?\\)");
  private static final Pattern SCRIPT = Pattern.compile("(?s)```sh\n(.*?)```");

  @TempDir static Path path;
  @TempDir static Path pipes;
  private static Process commands;

  @AfterAll
  static void stopCommands() throws InterruptedException {
    if (commands != null) {
      commands.destroyForcibly().waitFor();
    }
  }

  static Stream<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(Path.of("docs"))) {
      return Stream.concat(
          Stream.of(Path.of("README.md")),
          docs.filter(page -> page.toString().endsWith(".md")).sorted())
          .toList()
          .stream();
    }
  }

  static Stream<Object[]> sessions() throws IOException {
    return blocks(SESSION).map(session -> new Object[] {session.group(1), session.group(2)});
  }

  /** Builds and benchmarks are left to CI and to whoever measures. */
  static Stream<String> scripts() throws IOException {
    return blocks(SCRIPT)
        .map(script -> script.group(1).replaceAll("(?m)^(mvn|\\.ci/|bin/benchmark).*\n", ""))
        .filter(script -> !script.isBlank());
  }

  @ParameterizedTest
  @MethodSource("pages")
  void eachLinkLeadsSomewhere(Path page) throws IOException {
    for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
      Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
      assertThat(target).as("%s in %s", link.group(), page).exists();
      if (link.group(2) != null) {
        assertThat(Files.readAllLines(target))
            .filteredOn(line -> line.startsWith("#"))
            .map(
                line ->
                    line.toLowerCase(Locale.ROOT).replaceAll("^#+ |[^\\w -]", "").replace(' ', '-'))
            .as("%s in %s", link.group(), page)
            .contains(link.group(2));
      }
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("sessions")
  void theOutputIsReal(String command, String output) {
    String real = Cli.run((Object[]) command.split(" ")).out();

    if (output.endsWith("\n…\n")) {
      assertThat(real).startsWith(output.replace("…\n", ""));
    } else {
      assertThat(real).isEqualTo(output);
    }
  }

  /** In a copy of the demo, where `bin/sunstone` and `sqlline` start the classes under test. */
  @ParameterizedTest(name = "{index}")
  @MethodSource("scripts")
  @DisabledOnOs(OS.WINDOWS)
  void aScriptRuns(String script) throws Exception {
    FileUtils.cleanDirectory(path.toFile());
    FileUtils.copyDirectory(new File("models"), path.resolve("models").toFile());
    String java =
        "exec '%s/bin/java' -XX:TieredStopAtLevel=1 '-Duser.home=%s' -cp '%s' "
            .formatted(
                System.getProperty("java.home"),
                path,
                Stream.of(System.getProperty("java.class.path").split(":"))
                    .map(entry -> Path.of(entry).toAbsolutePath().toString())
                    .collect(joining(":")));
    if (commands == null) {
      assertThat(
              new ProcessBuilder("mkfifo", "arguments", "code")
                  .directory(pipes.toFile())
                  .start()
                  .waitFor())
          .isZero();
      commands =
          new ProcessBuilder(
                  "bash", "-c", java + CommandServer.class.getName() + " '" + pipes + "'")
              .directory(path.toFile())
              .start();
    }
    String serve = "[ \"$1\" = serve ] && " + java + Main.class.getName() + " \"$@\"\n";
    Map.of(
            "sunstone",
            serve + CommandServer.client(pipes),
            "sqlline",
            java + "sqlline.SqlLine \"$@\"\n")
        .forEach(
            (name, body) ->
                new Folder(path)
                    .write("bin/" + name, "#!/bin/sh\n" + body)
                    .toFile()
                    .setExecutable(true));
    // A server is given a free port, is waited for, and is stopped.
    String own =
        script
            .replaceAll(
                "(?m)^(bin/sunstone serve .*?) *&$",
                "$1 --listen 0 > served & trap \"kill \\$!\" EXIT; until grep -q Serving served; do"
                    + " kill -0 \\$!; sleep 0.2; done")
            .replace("'PRINTED_URL'", "\"$(grep -o 'jdbc:.*' served)\"");
    ProcessBuilder shell =
        new ProcessBuilder("bash", "-ec", "PATH=$PWD/bin:$PATH\n" + own)
            .directory(path.toFile())
            .redirectErrorStream(true)
            .redirectOutput(path.resolve("output").toFile());

    int code = shell.start().waitFor();
    assertThat(code).as("%s%s", script, Files.readString(path.resolve("output"))).isZero();
  }

  private static Stream<MatchResult> blocks(Pattern kind) throws IOException {
    List<MatchResult> found = new ArrayList<>();
    for (Path page : pages().toList()) {
      kind.matcher(Files.readString(page)).results().forEach(found::add);
    }
    return found.stream();
  }
}
