package dev.sunstone.connector.files;

import com.google.common.primitives.ImmutableDoubleArray;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * Finds the rows of a file that only add up others. A row is left out if it is called a total and
 * is one. Where just one of the two is sure, it stays, with a warning.
 */
final class TotalRows {
  private static final String WORD =
      "(totals?|totale|totaal|sum|summe|gesamt|ergebnis|итого|всего|合计|合計|总计)";
  private static final String END = "\\s*(general|général|\\(.*\\))?:?";

  /** A firm, or a category in a table of statistics, may bear this name too. */
  private static final Pattern BARE = Pattern.compile("(?iu)" + WORD + END);

  private static final Pattern PLAIN =
      Pattern.compile("(?iu)((grand|sub|sous|zwischen|gesamt)[ -]?" + WORD + "|小计|小計)(\\b.*)?");

  /** Excel's Subtotal command writes "North Total". */
  private static final Pattern OF_GROUP = Pattern.compile("(?iu).+ " + WORD + ":?|" + WORD + " .+");

  private static final Pattern ANY_WORD = Pattern.compile("(?i)tota|sum|ges|erg|[иИвВ][тТсС]|[计計]");
  private static final Pattern NUMBER = Pattern.compile("[-+]?[\\d.,]*\\d");

  /** A label is among the first cells that are filled. */
  private static final int LABEL_CELLS = 4;

  /** Fewer rows can add up to another by chance. */
  private static final int CONVINCING_ROWS = 5;

  /** The data so far: its rows, and each column's sum under a decimal point and a decimal comma. */
  private record Sums(long rows, ImmutableDoubleArray values) {}

  private final FileReading reading;
  private final int width;
  private long labelled;
  private long rowsBeforeFootnotes;
  private long rows;
  private boolean lastStartsEmpty;
  private boolean startsEmptyElsewhere;

  TotalRows(FileReading reading, int width) {
    this.reading = reading;
    this.width = width;
  }

  /** Takes each record that is stored, in order. */
  void add(FileRecord record) {
    rows++;
    labelled += label(record) >= 0 ? 1 : 0;
    rowsBeforeFootnotes = record.span() > 1 ? rows : rowsBeforeFootnotes;
    startsEmptyElsewhere |= lastStartsEmpty;
    lastStartsEmpty = record.cell(0).isEmpty();
  }

  /** Reads the same records again if one may be a total, and gives the positions of the totals. */
  List<Long> among(Supplier<Stream<FileRecord>> stored) {
    boolean isWanted = labelled > 0 || (lastStartsEmpty && !startsEmptyElsewhere);
    if (width < 2 || !isWanted || reading.options().keepsTotals()) {
      return List.of();
    }
    Reckoning reckoning = new Reckoning();
    try (Stream<FileRecord> records = stored.get()) {
      records.forEachOrdered(reckoning::take);
    }
    reckoning.report();
    return reckoning.totals;
  }

  /** The position of the cell that calls the row a total, or -1. */
  private static int label(FileRecord record) {
    for (int i = 0, filled = 0; i < record.cells().size() && filled < LABEL_CELLS; i++) {
      String cell = record.cell(i);
      filled += cell.isEmpty() ? 0 : 1;
      if (cell.length() < 80
          && !cell.isEmpty()
          && !Character.isDigit(cell.charAt(cell.length() - 1))
          && ANY_WORD.matcher(cell).find()
          && Stream.of(BARE, PLAIN, OF_GROUP).anyMatch(name -> name.matcher(cell).matches())) {
        return i;
      }
    }
    return record.summarises()
        ? Math.max(0, record.numbers().stream().min(Integer::compare).orElse(0) - 1)
        : -1;
  }

  /** Whether the row can be nothing but a summary of others. */
  private static boolean isPlain(FileRecord record, int label) {
    return record.summarises() || PLAIN.matcher(record.cell(label)).matches();
  }

  private double[] numbers(FileRecord record) {
    double[] numbers = new double[2 * width];
    for (int i = 0; i < width; i++) {
      String cell = record.cell(i);
      if (NUMBER.matcher(cell).matches()) {
        numbers[2 * i] = NumberUtils.toDouble(cell.replace(",", ""));
        numbers[2 * i + 1] = NumberUtils.toDouble(cell.replace(".", "").replace(',', '.'));
      }
    }
    return numbers;
  }

  /** One pass over the records, with the sums at each place from which a total may count. */
  private final class Reckoning {
    private final List<Long> totals = new ArrayList<>();
    private final List<Integer> left = new ArrayList<>();
    private final List<Integer> doubted = new ArrayList<>();
    private final Deque<Sums> starts =
        new ArrayDeque<>(List.of(new Sums(0, ImmutableDoubleArray.copyOf(new double[2 * width]))));
    private final double[] sums = new double[2 * width];
    private long position;
    private FileRecord first = new FileRecord(0, List.of());
    private FileRecord above = first;

    void take(FileRecord record) {
      int label = label(record);
      boolean isLast = position == rows - 1;
      Optional<Sums> start =
          label < 0 && !isLast
              ? Optional.empty()
              : starts.stream()
                  .limit(1000)
                  .filter(from -> !summed(record, label, from).isEmpty())
                  .findFirst();
      if (label >= 0 && start.isPresent() && isTotal(record, label, start.get())) {
        while (!start.get().equals(starts.peek())) {
          starts.pop();
        }
        starts.push(new Sums(counted(), ImmutableDoubleArray.copyOf(sums)));
        totals.add(position++);
        left.add(record.line());
        return;
      }
      if (label < 0
          ? start.isPresent() && record.cell(0).isEmpty() && counted() > 2
          : start.isPresent()
              || isPlain(record, label)
              || (isLast && BARE.matcher(record.cell(label)).matches())) {
        doubted.add(record.line());
      }
      double[] numbers = numbers(record);
      Arrays.setAll(sums, i -> sums[i] + numbers[i]);
      first = position++ == 0 ? record : first;
      above = record;
    }

    private long counted() {
      return position - totals.size();
    }

    /** The columns after the label in which the row holds the sum since the start. */
    private Set<Integer> summed(FileRecord record, int label, Sums start) {
      double[] numbers = numbers(record);
      Set<Integer> columns = new HashSet<>();
      for (int i = 2 * (label + 1); i < numbers.length; i++) {
        if (isSame(numbers[i], sums[i] - start.values.get(i))) {
          columns.add(i / 2);
        }
      }
      return columns;
    }

    /** Whether a row that adds up has nothing that only a row of data would have. */
    private boolean isTotal(FileRecord record, int label, Sums start) {
      long count = counted() - start.rows;
      Set<Integer> summed = summed(record, label, start);
      String name = record.cell(label);

      boolean namesGroup =
          OF_GROUP.matcher(name).matches()
              && above.cells().stream()
                  .anyMatch(cell -> !cell.isBlank() && name.contains(cell.strip()));
      boolean isSure = isPlain(record, label) || namesGroup;
      boolean isConvincing = isSure || count >= CONVINCING_ROWS || summed.size() > 1;
      // A table of statistics repeats a total's group in its row, and means the row to be read.
      boolean mayRepeat = isSure || (isConvincing && position == rows - 1);
      IntPredicate fits =
          i ->
              i == label
                  || record.cell(i).matches("[-0.,]*")
                  || summed.contains(i)
                  || (mayRepeat && record.cell(i).equals(above.cell(i)))
                  || (isConvincing && i > label && record.cell(i).matches("\\P{L}*"));
      // One row named Total, amid a few others, is as likely a firm.
      boolean isInPlace = isConvincing || labelled > 1 || position + 1 == rowsBeforeFootnotes;
      return isInPlace
          && (isSure || count > 1 || !totals.isEmpty())
          && IntStream.range(0, width).allMatch(fits);
    }

    void report() {
      double[] numbers = numbers(first);
      if (label(first) >= 0
          && IntStream.range(0, numbers.length).anyMatch(i -> isSame(2 * numbers[i], sums[i]))) {
        doubted.add(0, first.line());
      }
      if (!left.isEmpty()) {
        reading.warn(
            "total-skipped",
            lines(left)
                + " is the total of rows above it, and was left out. `csv: {totals: keep}` under"
                + " its input keeps such rows.");
      }
      if (!doubted.isEmpty()) {
        reading.warn(
            "total-row",
            lines(doubted)
                + " looks like a total, and counts as a row. If it is one, remove it, or leave it"
                + " out with the input's `where`. If not, say `csv: {totals: keep}`.");
      }
    }

    private String lines(List<Integer> lines) {
      return reading.line(lines.get(0))
          + (lines.size() > 1 ? ", like " + (lines.size() - 1) + " more," : "");
    }
  }

  private static boolean isSame(double total, double sum) {
    return total != 0 && Math.abs(total - sum) <= 1e-6 * Math.abs(total);
  }
}
