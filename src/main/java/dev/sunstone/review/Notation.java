package dev.sunstone.review;

import com.google.common.collect.ImmutableList;
import dev.sunstone.connector.TextCells;
import dev.sunstone.sql.ColumnType;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalQuery;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.BooleanUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * One way in which a spreadsheet writes the values of a type. It has the spellings of {@link
 * TextCells}, but reads them in the JVM, since the engine may be any database.
 */
interface Notation {
  /**
   * The value in a form that a CAST takes and that is the same for equal values, or nothing if the
   * text is none.
   */
  Optional<String> read(String text);

  /** The first is the engines' own, which each of the others also reads where that is safe. */
  static List<Notation> of(ColumnType type) {
    return of(type, Moment.USUAL_CENTURY);
  }

  /** The same, where a year of two digits lies in the century from {@code firstYear} on. */
  static List<Notation> of(ColumnType type, int firstYear) {
    return switch (type.family()) {
      case INTEGER, DECIMAL, FLOAT ->
          Stream.of(true, false)
              .<Notation>flatMap(
                  isShare ->
                      Stream.of(
                          new Numeral(type, '.', ',', isShare),
                          new Numeral(type, ',', '.', isShare)))
              .toList();
      case DATE, TIMESTAMP ->
          Stream.of(Moment.Order.values())
              .<Notation>map(order -> new Moment(type, order, firstYear))
              .toList();
      case BOOLEAN -> List.of(Notation::truthValue);
      case TEXT -> List.of(Optional::of);
      case OTHER ->
          List.of(
              type.sql().equals("TIME") ? Moment::timeOfDay : text -> Optional.of(text.strip()));
    };
  }

  private static Optional<String> truthValue(String text) {
    return Optional.ofNullable(BooleanUtils.toBooleanObject(text.strip())).map(Object::toString);
  }

  /** Takes a format of strptime, and reads a text that has lost its spaces. */
  private static DateTimeFormatter formatter(String format) {
    String[] theirs = {"%Y", "%m", "%b", "%B", "%d", "%H", "%I", "%M", "%S", " %p"};
    String[] ours = {"uuuu", "M", "MMM", "MMMM", "d", "H", "h", "mm", "ss", "a"};
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(StringUtils.replaceEach(format, theirs, ours))
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  /**
   * Numbers with a decimal mark, and perhaps a separator of thousands.
   *
   * @param isShare whether 12% is 0.12, and not 12
   */
  record Numeral(ColumnType type, char point, char thousands, boolean isShare) implements Notation {
    private static final Pattern PERCENT = Pattern.compile("\\h?%$");
    private static final Pattern DECOR = Pattern.compile("\\p{Sc}|(?<=\\d)[ '’](?=\\d{3}(?!\\d))");
    private static final Pattern NEGATIVE = Pattern.compile("^\\((.+)\\)$|^(.+)-$");

    /** A spreadsheet saves what its format shows: wide digits, a currency, or (5) for -5. */
    private static String unformatted(String text) {
      String narrow = Normalizer.normalize(text, Normalizer.Form.NFKC).replace('−', '-');
      return NEGATIVE.matcher(DECOR.matcher(narrow).replaceAll("").strip()).replaceFirst("-$1$2");
    }

    @Override
    public Optional<String> read(String text) {
      String number = PERCENT.matcher(unformatted(text)).replaceFirst("");
      if (type.isFloat() && number.matches(TextCells.NOT_FINITE)) {
        return Optional.of(
            StringUtils.endsWithIgnoreCase(number, "nan")
                ? "NaN"
                : number.startsWith("-") ? "-Infinity" : "Infinity");
      }
      if (!number.matches(TextCells.numeral(point, thousands))) {
        return Optional.empty();
      }
      BigDecimal value =
          new BigDecimal(number.replace(String.valueOf(thousands), "").replace(point, '.'))
              .movePointLeft(isShare && text.contains("%") ? 2 : 0)
              .stripTrailingZeros();
      boolean fits =
          type.isFloat() || type.sql().equals("NUMERIC") || value.scale() <= type.scale();
      return fits ? Optional.of(value.toPlainString()) : Optional.empty();
    }
  }

  /** Dates, with or without a time. A year of four digits that comes first is read in any order. */
  record Moment(ColumnType type, Order order, int firstYear) implements Notation {
    /** As spreadsheets read a year of two digits. */
    static final int USUAL_CENTURY = 1930;

    /** Which part of a date comes first. Any separator may stand for any other. */
    enum Order {
      YEAR("%Y"),
      DAY("%d"),
      MONTH("%[mbB]");

      private final ImmutableList<DateTimeFormatter> formats;

      Order(String first) {
        formats =
            TextCells.DATE_FORMATS.stream()
                .filter(format -> format.matches(first + ".*"))
                .map(format -> format.replaceAll("[-/., ]+", "-"))
                .distinct()
                .map(Notation::formatter)
                .collect(ImmutableList.toImmutableList());
      }
    }

    /** A spreadsheet's own count of days. Fewer digits than five are likelier a year. */
    private static final Pattern SERIAL = Pattern.compile("[1-9]\\d{4}([.,]\\d+)?");

    private static final LocalDateTime SERIAL_ZERO = LocalDateTime.of(1899, 12, 30, 0, 0);
    private static final Pattern PARTS =
        Pattern.compile(
            "(\\w+)[-/. ]+(\\w+)[-/., ]+(\\d+)(?:[T, ]+(\\d\\d?:[\\d:.]+(?: ?[AaPp][Mm])?)"
                + " ?(Z|[+-][\\d:]+)?)?");

    private static final ImmutableList<DateTimeFormatter> TIMES =
        Stream.concat(
                TextCells.TIME_FORMATS.stream().map(Notation::formatter),
                Stream.of(DateTimeFormatter.ISO_LOCAL_TIME))
            .collect(ImmutableList.toImmutableList());

    @Override
    public Optional<String> read(String text) {
      Matcher parts = PARTS.matcher(text.strip());
      if (SERIAL.matcher(text.strip()).matches()) {
        double days = Double.parseDouble(text.replace(',', '.'));
        return of(SERIAL_ZERO.plusSeconds(Math.round(days * Duration.ofDays(1).toSeconds())), "");
      } else if (!parts.matches()) {
        return Optional.empty();
      }
      String[] date = {parts.group(1), parts.group(2), parts.group(3)};
      Order own = date[0].matches("\\d{4}") ? Order.YEAR : order;
      int year = own == Order.YEAR ? 0 : 2;
      if (date[year].matches("\\d\\d")) {
        date[year] =
            Integer.toString(
                firstYear + Math.floorMod(Integer.parseInt(date[year]) - firstYear, 100));
      }
      Optional<LocalDate> day = parse(String.join("-", date), own.formats, LocalDate::from);
      Optional<LocalTime> time =
          parts.group(4) == null
              ? Optional.of(LocalTime.MIDNIGHT)
              : parse(parts.group(4).replace(" ", ""), TIMES, LocalTime::from);
      return day.isEmpty() || time.isEmpty()
          ? Optional.empty()
          : of(day.get().atTime(time.get()), Objects.toString(parts.group(5), ""));
    }

    private Optional<String> of(LocalDateTime moment, String offset) {
      String day = moment.toLocalDate().toString();
      return type.family() == ColumnType.Family.DATE
          ? Optional.of(day).filter(any -> moment.toLocalTime().equals(LocalTime.MIDNIGHT))
          : Optional.of(day + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(moment) + offset);
    }

    static Optional<String> timeOfDay(String text) {
      return parse(text.replace(" ", ""), TIMES, LocalTime::from)
          .map(DateTimeFormatter.ISO_LOCAL_TIME::format);
    }

    private static <T> Optional<T> parse(
        String text, List<DateTimeFormatter> formats, TemporalQuery<T> query) {
      for (DateTimeFormatter format : formats) {
        try {
          return Optional.of(format.parse(text, query));
        } catch (DateTimeParseException otherFormat) {
          // The next may fit.
        }
      }
      return Optional.empty();
    }
  }
}
