package dev.sunstone.connector.files;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.poi.ss.usermodel.CellStyle;
import org.apache.poi.ss.usermodel.DateUtil;
import org.apache.poi.xssf.model.SharedStrings;
import org.apache.poi.xssf.model.StylesTable;
import org.apache.poi.xssf.usermodel.XSSFRichTextString;

/** Writes a workbook's cells as the texts that a CSV file would have. */
final class CellTexts {
  /** Excel's own formats for dates and times, which a file names by number alone. */
  private static final RangeSet<Integer> DATE_FORMATS =
      ImmutableRangeSet.unionOf(
          List.of(
              Range.closed(14, 22),
              Range.closed(27, 36),
              Range.closed(45, 45),
              Range.closed(47, 47),
              Range.closed(50, 58)));

  /** What a format shows as it is: quoted, escaped, a padding, a fill, a colour or a locale. */
  private static final Pattern LITERAL =
      Pattern.compile("(?i)\"[^\"]*\"|[\\\\_*].|\\[[^]]*]|general|(?<=s)[.,]0+");

  private static final Pattern ISO_MOMENT = Pattern.compile("([-\\d]{10}T[:\\d]{8})(\\.\\d+)?Z?");

  /** Excel shows and takes no more. A file may have 17, of which the last are noise. */
  private static final MathContext SHOWN_DIGITS = new MathContext(15);

  private final SharedStrings shared;
  private final StylesTable styles;
  private final boolean countsFrom1904;
  private final char decimalMark;
  private final Map<Integer, String> sharedTexts = new HashMap<>();
  private final Map<Integer, Boolean> dateStyles = new HashMap<>();

  CellTexts(SharedStrings shared, StylesTable styles, boolean countsFrom1904, char decimalMark) {
    this.shared = shared;
    this.styles = styles;
    this.countsFrom1904 = countsFrom1904;
    this.decimalMark = decimalMark;
  }

  String of(SheetXml.Cell cell) {
    String value = Objects.toString(cell.value(), "");
    if (cell.type().equals("str") || cell.type().equals("inlineStr")) {
      // A character that XML cannot hold is written as _x000D_.
      return value.contains("_x") ? new XSSFRichTextString(value).getString() : value;
    }
    value = value.strip();
    return switch (value.isEmpty() ? "" : cell.type()) {
      case "s" ->
          sharedTexts.computeIfAbsent(Integer.valueOf(value), i -> shared.getItemAt(i).getString());
      case "b" -> Boolean.toString(value.equals("1") || value.equals("true"));
      case "d" -> isoMoment(value);
      case "e" -> RawTable.ERROR + value;
      case "n" ->
          isDate(cell) && DateUtil.isValidExcelDate(Double.parseDouble(value))
              ? serialMoment(Double.parseDouble(value))
              : plain(new BigDecimal(value), cell.isFormula()).replace('.', decimalMark);
      default -> value;
    };
  }

  boolean isDate(SheetXml.Cell cell) {
    return dateStyles.computeIfAbsent(
        cell.style(),
        i -> Optional.ofNullable(styles.getStyleAt(i)).filter(CellTexts::isDate).isPresent());
  }

  /** POI's own test takes a date with a word in it, such as d "de" mmmm, for a number. */
  private static boolean isDate(CellStyle style) {
    String format = Objects.toString(style.getDataFormatString(), "");
    String codes = LITERAL.matcher(format).replaceAll("");
    // Hours in brackets are a duration, which may pass a day.
    return !format.matches("(?i).*\\[(h+|m+|s+)].*")
        && (DATE_FORMATS.contains((int) style.getDataFormat())
            || StringUtils.substringBefore(codes, ";").matches("(?is)[^0#?]*[ymdh][^0#?]*"));
  }

  private static String plain(BigDecimal saved, boolean isFormula) {
    BigDecimal number = saved.stripTrailingZeros();
    if (Math.abs(number.scale()) > 40) {
      return number.toString();
    }
    if (number.scale() > 0) {
      // A difference keeps the noise of its larger operands: 100.1 - 100 is 0.0999999999999943.
      BigDecimal near = number.setScale(9, RoundingMode.HALF_UP).stripTrailingZeros();
      number =
          isFormula && near.signum() != 0 && near.scale() <= 4 ? near : number.round(SHOWN_DIGITS);
    }
    return number.stripTrailingZeros().toPlainString();
  }

  private String serialMoment(double days) {
    LocalDateTime moment = DateUtil.getLocalDateTime(days, countsFrom1904);
    return days < 1 ? DateTimeFormatter.ISO_LOCAL_TIME.format(moment) : spelled(moment);
  }

  /** Excel writes 09:30:01 as 09:30:00.99999999999978675. */
  private static String isoMoment(String saved) {
    Matcher moment = ISO_MOMENT.matcher(saved);
    if (!moment.matches()) {
      return saved;
    }
    double fraction = Double.parseDouble(Objects.toString(moment.group(2), "0"));
    return spelled(
        LocalDateTime.parse(moment.group(1)).plus(Math.round(fraction * 1e6), ChronoUnit.MICROS));
  }

  private static String spelled(LocalDateTime moment) {
    return moment.toLocalTime().equals(LocalTime.MIDNIGHT)
        ? moment.toLocalDate().toString()
        : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment);
  }
}
