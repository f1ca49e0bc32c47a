package dev.sunstone.connector;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.UserPrincipal;
import java.time.Instant;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;

/**
 * A run's folder in the temporary directory. It holds a lock while the run lives. The system frees
 * that however the process ends, so a later run can tell what was left behind.
 */
record ScratchFolder(Path path, FileChannel lock) {
  private static final String PREFIX = "sunstone-";
  private static final String LOCK = "lock";

  /** Closing a file frees every lock that the process has on it, so its own are never opened. */
  private static final String OWN =
      PREFIX
          + ProcessHandle.current().pid()
          + "-"
          + ProcessHandle.current().info().startInstant().orElseGet(Instant::now).toEpochMilli()
          + "-";

  static ScratchFolder create() throws IOException {
    Path path = Files.createTempDirectory(OWN);
    removeAbandoned(path);
    // The lock gets its name once it is held.
    Path pending = path.resolve("pending");
    FileChannel lock =
        FileChannel.open(pending, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    try {
      lock.lock();
      Files.move(pending, path.resolve(LOCK));
    } catch (IOException noLocksHere) {
      // A folder with no lock is never taken for an abandoned one.
    }
    return new ScratchFolder(path, lock);
  }

  void delete() {
    removeContents(path);
    IOUtils.closeQuietly(lock);
    FileUtils.deleteQuietly(path.toFile());
  }

  private static void removeAbandoned(Path own) {
    try (DirectoryStream<Path> folders =
        Files.newDirectoryStream(own.toAbsolutePath().resolveSibling(""), PREFIX + "*-*-*")) {
      for (Path folder : folders) {
        if (!String.valueOf(folder.getFileName()).startsWith(OWN)) {
          removeIfAbandoned(folder, Files.getOwner(own));
        }
      }
    } catch (IOException | DirectoryIteratorException cannotBeListed) {
      // The run itself needs only its own folder.
    }
  }

  private static synchronized void removeIfAbandoned(Path folder, UserPrincipal user) {
    try {
      if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
          && Files.getOwner(folder).equals(user)) {
        try (FileChannel lock =
            FileChannel.open(
                folder.resolve(LOCK), StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS)) {
          if (lock.tryLock() != null) {
            new ScratchFolder(folder, lock).delete();
          }
        }
      }
    } catch (IOException | OverlappingFileLockException notOursToRemove) {
      // It has no lock yet, or another run has just removed it.
    }
  }

  /** The lock goes last, in case this process is killed too. */
  private static void removeContents(Path folder) {
    Stream.ofNullable(folder.toFile().listFiles())
        .flatMap(Stream::of)
        .filter(file -> !file.getName().equals(LOCK))
        .forEach(FileUtils::deleteQuietly);
  }
}
