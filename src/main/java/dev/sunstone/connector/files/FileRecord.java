package dev.sunstone.connector.files;

import java.util.List;
import java.util.stream.Stream;

/** One record of a CSV file or one row of a sheet, and the line on which it starts. */
record FileRecord(int line, List<String> cells) {
  /** The records of one file, which can be read more than once. */
  interface Source {
    /** The stream is to be closed. */
    Stream<FileRecord> open();

    /** Whether a record ends at its last value, and so may be narrower than the header. */
    default boolean dropsEmptyCells() {
      return false;
    }
  }

  String cell(int position) {
    return position < cells.size() ? cells.get(position).strip() : "";
  }

  int filled() {
    return (int) cells.stream().filter(cell -> !cell.isBlank()).count();
  }

  /** Its width without the empty cells at its end. */
  int span() {
    int span = cells.size();
    while (span > 0 && cells.get(span - 1).isBlank()) {
      span--;
    }
    return span;
  }
}
