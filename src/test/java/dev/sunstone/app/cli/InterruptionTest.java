package dev.sunstone.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Folder;
import dev.sunstone.support.Launcher;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Scanner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A signal stops a query that would never end, and leaves no files behind. */
@DisabledOnOs(OS.WINDOWS)
class InterruptionTest {
  @TempDir Path path;

  @Test
  @Timeout(120)
  void aSignalCancelsTheRunAndRemovesItsFiles() throws Exception {
    Path product =
        new Folder(path)
            .table("t", "id", "1")
            .product(
                "outputs:\n"
                    + "  endless: {sql: \"SELECT sum(hash(n)) FROM range(1000000000000000)"
                    + " r(n)\"}\n");
    File scratch = Files.createDirectory(path.resolve("scratch")).toFile();
    Process run =
        Launcher.of(
                List.of("-Djava.io.tmpdir=" + scratch, "-Dsunstone.terminal=true"),
                "assess",
                product)
            .start();
    try {
      // The progress bar names the port once its query is under way.
      assertThat(new Scanner(run.getErrorStream(), UTF_8).findWithinHorizon("endless", 0))
          .isNotNull();
      assertThat(scratch.list()).anyMatch(name -> name.startsWith("sunstone-"));
      run.toHandle().destroy();
      assertThat(run.waitFor()).isNotZero();
      assertThat(scratch.list()).isEmpty();
    } finally {
      run.destroyForcibly();
    }
  }
}
