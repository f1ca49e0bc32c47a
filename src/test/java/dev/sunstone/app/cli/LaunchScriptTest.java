package dev.sunstone.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.cli.Main;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The real script, installed beside an empty jar, with the tests' classes on its class path. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LaunchScriptTest {
  private static final String QUICK = "-XX:TieredStopAtLevel=1";
  private static final String GATED =
      """
      inputs: {t: {checks: [{type: fullness, column: n}]}}
      outputs: {p: {sql: SELECT n FROM t}}
      """;

  @TempDir Path path;

  @BeforeEach
  void install() throws IOException {
    Folder folder = new Folder(path).table("t", "id,n", "1,1", "2,");
    folder.write("bin/sunstone", Files.readString(Path.of("bin/sunstone")));
    Path jar = Files.createDirectories(path.resolve("libexec")).resolve("sunstone.jar");
    new JarOutputStream(Files.newOutputStream(jar)).close();
    // With this file, the script does not stop to save its classes.
    folder.write("libexec/sunstone.jsa", "");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-XX:NoSuchOption", "-Xmx1k", "-XX:MaxMetaspaceSize=2m -Xshare:off"})
  void aJvmThatCannotStartExitsWith3(String options) throws Exception {
    Process run = script(options, "--version").start();

    assertThat(new String(run.getErrorStream().readAllBytes(), UTF_8)).contains("error: ");
    assertThat(run.waitFor()).isEqualTo(3);
  }

  @Test
  void aFailedGateExitsWith1AndStandardInputArrives() throws Exception {
    Process run = script(QUICK, "assess", "/dev/stdin", "--fail-under", 0.9).start();
    try (OutputStream input = run.getOutputStream()) {
      input.write(("name: piped\nsource: " + path.resolve("data") + "\n" + GATED).getBytes(UTF_8));
    }

    assertThat(run.inputReader().readLine()).contains("piped: estimated quality 33%");
    assertThat(run.waitFor()).isEqualTo(1);
  }

  @Test
  void aWrongCommandExitsWith2() throws Exception {
    assertThat(script(QUICK, "assess", "--nothing").start().waitFor()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"TERM, 143", "KILL, 137"})
  void aSignalToTheScriptEndsTheJvm(String signal, int code) throws Exception {
    Process server = script(QUICK, "serve", new Folder(path).product(GATED), "--listen", 0).start();
    List<ProcessHandle> jvm = List.of();
    try {
      assertThat(server.inputReader().readLine()).startsWith("Serving");
      jvm = server.children().toList();

      new ProcessBuilder("bash", "-c", "kill -" + signal + " " + server.pid()).start().waitFor();

      assertThat(server.waitFor()).isEqualTo(code);
      assertThat(jvm).hasSize(1);
      if (signal.equals("TERM")) {
        assertThat(jvm.get(0).isAlive()).isFalse();
      }
      // An orphan that has ended may wait long to be reaped, but has no command any more.
      while (jvm.get(0).info().command().isPresent()) {
        Thread.sleep(20);
      }
    } finally {
      jvm.forEach(ProcessHandle::destroyForcibly);
      server.destroyForcibly();
    }
  }

  @Test
  void withoutTheScriptAMissingLibraryExitsWith3() throws Exception {
    String classes =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> !entry.contains("picocli"))
            .collect(joining(File.pathSeparator));
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    Process run =
        new ProcessBuilder(java.toString(), "-cp", classes, Main.class.getName(), "--version")
            .start();

    assertThat(run.errorReader().readLine()).startsWith("error: ").contains("picocli");
    assertThat(run.waitFor()).isEqualTo(3);
  }

  private ProcessBuilder script(String javaOptions, Object... arguments) {
    ProcessBuilder command =
        new ProcessBuilder(
            Cli.words(new Object[] {"bash", path.resolve("bin/sunstone"), arguments}).toList());
    command.environment().put("JAVA_HOME", System.getProperty("java.home"));
    command.environment().put("SUNSTONE_CLASSPATH", System.getProperty("java.class.path"));
    command.environment().put("SUNSTONE_JAVA_OPTS", javaOptions);
    return command;
  }
}
