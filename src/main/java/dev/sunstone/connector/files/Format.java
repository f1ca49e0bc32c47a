package dev.sunstone.connector.files;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The kinds of file that are read. */
enum Format {
  /** Hive numbers its parts, and gives them no extension. */
  PARQUET("(?:(.+?)\\.parq(?:uet)?|\\d{6}_\\d+(?:_copy_\\d+)?)"),
  CSV("(.+?)\\.[ct]sv(?:\\.gz)?"),
  /** Excel locks a workbook with a ~$ file. */
  WORKBOOK("(?!~\\$)(.+?)\\.xls[xm]"),
  JSON_LINES("(.+?)\\.(?:jsonl|ndjson)(?:\\.gz)?");

  private final Pattern name;

  Format(String name) {
    this.name = Pattern.compile("(?i)(?!\\.)" + name);
  }

  static Optional<Format> of(Path file) {
    return Stream.of(values())
        .filter(format -> format.name.matcher(FileListing.name(file)).matches())
        .filter(format -> Files.isRegularFile(file))
        .findFirst();
  }

  /** The file's name without its extension, if it has one of a kind that is read. */
  static Optional<String> baseName(Path file) {
    return of(file)
        .map(format -> format.name.matcher(FileListing.name(file)))
        .filter(Matcher::matches)
        .map(match -> match.group(1));
  }

  /** Whether the file is the kind that a CSV or Parquet file beside it is often exported from. */
  static boolean givesWay(Path file) {
    return of(file).filter(format -> format.compareTo(CSV) > 0).isPresent();
  }
}
