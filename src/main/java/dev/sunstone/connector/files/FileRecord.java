package dev.sunstone.connector.files;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One record of a CSV file or one row of a sheet, and the line on which it starts.
 *
 * @param numbers the cells that a workbook saved as numbers
 * @param summarises whether a formula in it sums up, or averages, its own column
 */
record FileRecord(int line, List<String> cells, Set<Integer> numbers, boolean summarises) {
  FileRecord(int line, List<String> cells) {
    this(line, cells, Set.of(), false);
  }

  /** The records of one file, which can be read more than once. */
  interface Source {
    /** The stream is to be closed. */
    Stream<FileRecord> open();

    RawTable.Origin origin();

    /** Whether a cell of the record holds what would be whole rows, but for two stray quotes. */
    default boolean hidesRows(FileRecord record) {
      return false;
    }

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
