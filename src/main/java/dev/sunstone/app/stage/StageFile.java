package dev.sunstone.app.stage;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sunstone.catalog.StageFacts;
import dev.sunstone.connector.Activity;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Product;
import dev.sunstone.product.SourceSpec;
import dev.sunstone.product.Staging;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.io.IOUtils;

/** A staged copy's file. While this is open, no other process refreshes it. */
public final class StageFile implements AutoCloseable {
  static final String ALIAS = "$staged";

  private final Staging staging;
  private final FileChannel lock;

  /** Waits for its turn. The system frees the lock of a process that is killed. */
  public StageFile(Staging staging, Activity activity) {
    this.staging = staging;
    try {
      this.lock =
          FileChannel.open(sibling(".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      while (!activity.isCancelled() && !tryLock()) {
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
      }
    } catch (IOException e) {
      throw Problem.input(
          staging.place(),
          staging.file()
              + " cannot be written. Name a file in a folder that exists, and that you may write.");
    }
    if (activity.isCancelled()) {
      close();
      activity.check();
    }
  }

  /** The product with the copy for its source. */
  public Product reading(Product product) {
    Text url = new Text("jdbc:duckdb:" + staging.file().toAbsolutePath(), staging.place());
    return product.with(new SourceSpec(url, Path.of("")), product.parameters(), product.outputs());
  }

  /** A table of the copy, while that is attached. */
  static Relation.Table table(String schema, String name) {
    return new Relation.Table(Sql.name(ALIAS) + "." + Sql.name(schema, name));
  }

  boolean exists() {
    return Files.exists(staging.file());
  }

  /**
   * Has {@code work} change the copy, given what it knew. A first copy gets its name only once it
   * is whole.
   */
  <T> T update(EmbeddedEngine engine, Function<Optional<StageFacts>, T> work) {
    boolean isNew = !exists();
    try {
      Optional<StageFacts> known = Optional.empty();
      if (isNew) {
        Files.deleteIfExists(sibling(".wal"));
        create(engine);
      } else {
        known = Optional.of(open(engine));
      }
      T result = work.apply(known);
      engine.run(
          (isNew ? "CHECKPOINT " + Sql.name(ALIAS) + "; " : "") + "DETACH " + Sql.name(ALIAS));
      if (isNew) {
        Files.move(sibling(".new"), staging.file(), StandardCopyOption.ATOMIC_MOVE);
      }
      return result;
    } catch (IOException e) {
      throw Problem.of(
          Problem.Kind.SOURCE, staging.file() + " cannot be written: " + e.getMessage(), e);
    }
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(lock);
  }

  private void create(EmbeddedEngine engine) throws IOException {
    try {
      StorageVersion.create(engine, sibling(".new"), Sql.name(ALIAS));
    } catch (Problem problem) {
      throw problem.at(staging.place());
    }
  }

  /** Only a file that is known to be a copy of this format is converted. */
  private StageFacts open(EmbeddedEngine engine) throws IOException {
    attach(engine);
    String foreign = staging.file() + " is a database, but not a staged copy. Name another file.";
    StageFacts facts =
        StageFacts.read(engine, ALIAS).orElseThrow(() -> Problem.input(staging.place(), foreign));
    if (!StorageVersion.isStable(engine)) {
      StorageVersion.convert(engine, staging.file());
      attach(engine);
    }
    return facts;
  }

  private void attach(EmbeddedEngine engine) {
    try {
      engine.run(
          "ATTACH %s AS %s (TYPE duckdb)"
              .formatted(Sql.string(sibling("").toString()), Sql.name(ALIAS)));
    } catch (Problem problem) {
      throw problem.at(staging.place());
    }
  }

  private boolean tryLock() throws IOException {
    try {
      return lock.tryLock() != null;
    } catch (OverlappingFileLockException heldInThisProcess) {
      return false;
    }
  }

  private Path sibling(String suffix) {
    return Path.of(staging.file().toAbsolutePath() + suffix);
  }
}
