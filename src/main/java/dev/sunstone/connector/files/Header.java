package dev.sunstone.connector.files;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/**
 * Where a file's header is, and what it names.
 *
 * @param line 0 if the file has none
 * @param names empty where a column has none
 * @param width the cells that a record may have, with the empty ones that some programs end each
 *     with
 */
record Header(int line, List<String> names, int width, boolean hasTitle) {
  static final int RECORDS_INSPECTED = 1000;

  /** What tells a name from a value. Years are apart, since they head columns of other numbers. */
  private enum Kind {
    YEAR("(19|20)\\d\\d"),
    NUMBER("[-+]?[\\d.,]*\\d([eE][-+]?\\d+)?"),
    DATE("\\d{1,4}[-/.]\\d\\d?[-/.]\\d{1,4}([T ].*)?"),
    TEXT("(?s).*");

    private final Pattern pattern;

    Kind(String pattern) {
      this.pattern = Pattern.compile(pattern);
    }

    static Kind of(String cell) {
      return Stream.of(values())
          .filter(kind -> kind.pattern.matcher(cell).matches())
          .findFirst()
          .orElseThrow();
    }
  }

  /** Takes a file's first records. The options may name the header's line. */
  static Header find(FileReading reading, List<FileRecord> first, boolean isRagged) {
    Integer named = reading.options().header();
    List<FileRecord> records = first.stream().filter(record -> record.filled() > 0).toList();
    if (records.isEmpty()) {
      throw Problem.input(reading.line(1), "the file is empty. It needs at least a header line.");
    }
    int widest = records.stream().mapToInt(record -> record.cells().size()).max().orElseThrow();
    if (named != null && named == 0) {
      int width = isRagged ? widest : records.get(0).cells().size();
      return new Header(0, Collections.nCopies(width, ""), width, false);
    }
    int at =
        named == null
            ? position(reading, records, isRagged)
            : Iterables.indexOf(records, record -> record.line() == named);
    if (at < 0) {
      throw Problem.input(
          reading.line(requireNonNull(named)),
          "no record starts on this line. Correct the input's `header`.");
    }
    FileRecord header = records.get(at);
    List<FileRecord> below = Util.skip(records, at + 1);
    if (named == null && isData(header, below)) {
      throw Problem.input(
          reading.line(header.line()),
          "this line looks like data, and not like a header. Give the file one with a name for each cell. Or say `csv: {header: none}` under its input, or `header: %d` if %s has the names."
              .formatted(
                  records.get(Math.max(at - 1, 0)).line(), at == 0 ? "this line" : "that line"));
    }
    List<String> names =
        Sql.map(Util.range(isRagged ? widest : header.cells().size()), header::cell);
    return new Header(
        header.line(),
        names,
        Math.max(names.size(), usual(below, record -> record.cells().size())),
        named == null && at > 0);
  }

  /** As where files were joined end to end. In a single column, it may as well be a value. */
  boolean isRepeatedBy(FileRecord record) {
    return line > 0
        && names.size() > 1
        && record.cell(0).equals(names.get(0))
        && record.filled() > 1
        && Util.range(names.size()).stream().allMatch(i -> record.cell(i).equals(names.get(i)));
  }

  /** The width without the columns at its end that have no name. */
  int named() {
    return line == 0 ? names.size() : new FileRecord(line, names).span();
  }

  /**
   * A name for each column. None keeps a name that several have, so that SQL which reads it fails.
   */
  List<String> distinctNames(FileReading reading) {
    Multiset<String> all = HashMultiset.create(names);
    Set<String> taken = new HashSet<>(names);
    List<String> distinct = new ArrayList<>();
    for (String name : names) {
      if (name.isEmpty() || all.count(name) == 1) {
        distinct.add(StringUtils.defaultIfEmpty(name, "column" + distinct.size()));
        continue;
      }
      int number = 1;
      while (!taken.add(name + "_" + number)) {
        number++;
      }
      distinct.add(name + "_" + number);
      reading.warn(
          "names-repeat",
          "%s has %d columns named `%s`, which are read as %3$s_1, %3$s_2 and so on."
              .formatted(reading.line(line), all.count(name), name));
    }
    return distinct;
  }

  /** A header with many blank cells looks like a title, and so does that of a single column. */
  private static int position(FileReading reading, List<FileRecord> records, boolean isRagged) {
    int at = titles(records);
    if (at == 0 || namesAny(records.get(at), reading.declared().checked())) {
      return at;
    }
    FileRecord header = records.get(at);
    FileRecord above = records.get(at - 1);
    List<FileRecord> below = Util.skip(records, at + 1);
    if (namesAny(above, reading.declared().checked())
        || (above.filled() > 1 && isData(header, below))) {
      return at - 1;
    }
    boolean mayBeOneColumn =
        !isRagged
            && at == 1
            && above.cells().size() == 1
            && above.line() + 1 == header.line()
            && reading.options().separator() == null;
    if (mayBeOneColumn && typed(header, below).isEmpty()) {
      throw Problem.input(
          reading.line(above.line()),
          "this is a title, or the header of a single column whose cells hold a separator. Say `csv: {header: %d}` under its input, or name a `separator` that the file lacks."
              .formatted(header.line()));
    }
    return at;
  }

  private static boolean namesAny(FileRecord record, List<String> columns) {
    List<String> cells = Sql.map(record.cells(), String::strip);
    return columns.stream().anyMatch(name -> !Names.matches(name, cells).isEmpty());
  }

  /**
   * How many records stand above the header. A title leaves empty most of the columns that the data
   * fills.
   */
  private static int titles(List<FileRecord> records) {
    int filled = usual(records, FileRecord::filled);
    int span = usual(records, FileRecord::span);
    int at = 0;
    while (at + 1 < records.size()) {
      FileRecord record = records.get(at);
      FileRecord next = records.get(at + 1);
      // Some programs give the first column, of row numbers, no name.
      boolean lacksOnlyFirst =
          record.cell(0).isEmpty() && record.span() == span && record.filled() == span - 1;
      boolean isSparse =
          2 * record.filled() <= filled
              || (record.filled() == 1
                  && next.filled() > 1
                  && record.cells().size() <= next.cells().size()
                  && namesTypes(next, Util.skip(records, at + 2)));
      if (lacksOnlyFirst
          || !(isSparse
              || (record.span() < span && namesTypes(next, Util.skip(records, at + 2))))) {
        break;
      }
      at++;
    }
    return at;
  }

  /**
   * Whether the record has text above each column of numbers or dates, and there is such a column.
   */
  private static boolean namesTypes(FileRecord record, List<FileRecord> below) {
    Map<Integer, Kind> typed = typed(record, below);
    return !typed.isEmpty()
        && typed.entrySet().stream()
            .allMatch(
                column ->
                    !record.cell(column.getKey()).isEmpty()
                        && Kind.of(record.cell(column.getKey())) != column.getValue());
  }

  private static boolean isData(FileRecord record, List<FileRecord> below) {
    Map<Integer, Kind> typed =
        Maps.filterKeys(typed(record, below), column -> !record.cell(column).isEmpty());
    return !typed.isEmpty()
        && typed.entrySet().stream()
            .allMatch(column -> Kind.of(record.cell(column.getKey())) == column.getValue());
  }

  /** The record's columns in which most cells below are of one kind, other than text. */
  private static Map<Integer, Kind> typed(FileRecord record, List<FileRecord> below) {
    Map<Integer, Kind> typed = new HashMap<>();
    for (int column : Util.range(record.cells().size())) {
      Multiset<Kind> kinds =
          HashMultiset.create(
              below.stream()
                  .map(each -> each.cell(column))
                  .filter(cell -> !cell.isEmpty())
                  .limit(50)
                  .map(Kind::of)
                  .toList());
      kinds.elementSet().stream()
          .filter(kind -> kind != Kind.TEXT && 2 * kinds.count(kind) > kinds.size())
          .forEach(kind -> typed.put(column, kind));
    }
    return typed;
  }

  /** The commonest, and of those the largest. */
  private static int usual(List<FileRecord> records, Function<FileRecord, Integer> measure) {
    Multiset<Integer> sizes = HashMultiset.create(records.stream().map(measure).toList());
    return sizes.elementSet().stream()
        .max(Comparator.<Integer>comparingInt(sizes::count).thenComparingInt(size -> size))
        .orElse(0);
  }
}
