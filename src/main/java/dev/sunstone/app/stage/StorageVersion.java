package dev.sunstone.app.stage;

import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Sql;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.List;

/**
 * The form of DuckDB's files in which a copy is kept. Left to itself, DuckDB would write its own
 * newest, which older releases refuse and which would change with each upgrade of the library.
 */
final class StorageVersion {
  private static final String STABLE = "v1.0.0";
  private static final String CONVERTED = Sql.name("$converted");

  private StorageVersion() {}

  /** Attaches a new file, in place of whatever a killed process left under its name. */
  static void create(EmbeddedEngine engine, Path file, String alias) throws IOException {
    delete(file);
    engine.run(
        "ATTACH %s AS %s (TYPE duckdb, STORAGE_VERSION %s)"
            .formatted(Sql.string(file.toString()), alias, Sql.string(STABLE)));
  }

  static boolean isStable(EmbeddedEngine engine) {
    return engine.exists(
        "SELECT 1 FROM duckdb_databases() WHERE database_name = %s AND tags['storage_version'] = %s"
            .formatted(Sql.string(StageFile.ALIAS), Sql.string(STABLE + "+")));
  }

  /**
   * Writes the attached copy anew, and detaches it. The old file stays whole until one rename
   * replaces it.
   */
  static void convert(EmbeddedEngine engine, Path copy) throws IOException {
    Path file = copy.toRealPath();
    Path draft = Path.of(file + ".new");
    String old = Sql.name(StageFile.ALIAS);
    try {
      create(engine, draft, CONVERTED);
      copyAccess(file, draft);
      engine.run("COPY FROM DATABASE " + old + " TO " + CONVERTED);
      // Neither may leave a write-ahead log: the old one's would be replayed into the new file.
      for (String alias : List.of(CONVERTED, old)) {
        engine.run("CHECKPOINT " + alias + "; DETACH " + alias);
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (Problem problem) {
      throw Problem.of(
          problem.kind(),
          "%s could not be converted to DuckDB's storage version %s, and is as it was. To start anew, delete it. The cause: %s"
              .formatted(copy, STABLE, problem.getMessage()),
          problem);
    } finally {
      delete(draft);
    }
  }

  /** The rows of a production database must not become readable to more users than before. */
  private static void copyAccess(Path from, Path to) throws IOException {
    PosixFileAttributeView view = Files.getFileAttributeView(to, PosixFileAttributeView.class);
    if (view == null) {
      return;
    }
    PosixFileAttributes access = Files.readAttributes(from, PosixFileAttributes.class);
    view.setPermissions(access.permissions());
    try {
      view.setGroup(access.group());
      view.setOwner(access.owner());
    } catch (FileSystemException notPermitted) {
      // Only root may give a file away. It then belongs to this user, as a first copy would.
    }
  }

  private static void delete(Path file) throws IOException {
    Files.deleteIfExists(file);
    Files.deleteIfExists(Path.of(file + ".wal"));
  }
}
