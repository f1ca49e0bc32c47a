package dev.sunstone.product;

import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.apache.commons.lang3.StringUtils;

/** Reads the small text files that describe a product. */
public final class TextFile {
  public static final int MOST_BYTES = 3_000_000;

  private TextFile() {}

  /** The file's text. {@code named} is where the user named the file. */
  public static String read(Path file, Place named) {
    return read(file, named, MOST_BYTES);
  }

  public static String read(Path file, Place named, int mostBytes) {
    try {
      if (Files.size(file) > mostBytes) {
        throw Problem.input(
            named, file + " is over " + mostBytes + " bytes. Is it the right file?");
      }
      return StringUtils.removeStart(Files.readString(file), '\uFEFF');
    } catch (NoSuchFileException e) {
      throw Problem.input(named, "there is no file " + file + ". Check the path.");
    } catch (CharacterCodingException e) {
      throw Problem.input(named, file + " is not UTF-8. Save it as UTF-8.");
    } catch (IOException e) {
      throw Problem.input(named, file + " cannot be read: " + e.getMessage());
    }
  }

  /** The one name of a file that has just been read. A pipe has only its given one. */
  public static Path realPath(Path file) {
    try {
      return file.toRealPath();
    } catch (IOException notInAFolder) {
      return file;
    }
  }
}
