package dev.sunstone.product;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a file cannot say about itself.
 *
 * @param header the line of the header, or 0 if there is none
 */
public record CsvOptions(
    @Nullable String separator,
    Charset encoding,
    @Nullable Decimal decimal,
    @Nullable String dateFormat,
    List<String> nulls,
    @Nullable Integer header,
    @Nullable Text sheet,
    boolean keepsTotals) {
  public static final CsvOptions DEFAULT =
      new CsvOptions(null, UTF_8, null, null, List.of(), null, null, false);

  static final ImmutableList<String> FIELDS =
      ImmutableList.of(
          "separator", "encoding", "decimal", "dateFormat", "nulls", "header", "sheet", "totals");

  private static final List<String> USUAL_ENCODINGS =
      List.of("utf-8", "utf-16", "latin-1", "windows-1252", "windows-1251", "shift_jis", "gb18030");

  /** The mark before a fraction. The other one may separate thousands. */
  public enum Decimal {
    POINT,
    COMMA
  }

  /** What becomes of a row that adds up others. */
  private enum Totals {
    SKIP,
    KEEP
  }

  static CsvOptions read(Yaml yaml) {
    Yaml.Fields fields = yaml.fields(FIELDS);
    return new CsvOptions(
        fields.get("separator", value -> separator(value.text())),
        fields.get("encoding", value -> charset(value.text()), UTF_8),
        fields.get(
            "decimal", mark -> mark.oneOf(List.of(Decimal.values()), "unknown decimal mark")),
        fields.get("dateFormat", value -> value.text().value()),
        fields.list("nulls", word -> word.isNull() ? "null" : word.text().value()),
        fields.get("header", value -> headerLine(value.text())),
        fields.text("sheet"),
        fields.get(
                "totals", word -> word.oneOf(List.of(Totals.values()), "unknown value of `totals`"))
            == Totals.KEEP);
  }

  private static String separator(Text given) {
    if (!given.value().matches("[^\"\r\n]+")) {
      throw Problem.input(
          given.place(), "a separator is some text with no quote or line break in it, as in ';'.");
    }
    return given.value().replace("\\t", "\t");
  }

  /** Windows means little-endian by UTF-16, and Java the opposite. */
  private static Charset charset(Text name) {
    try {
      return Charset.forName(
          switch (name.value().toLowerCase(Locale.ROOT)) {
            case "latin-1" -> "latin1";
            case "utf-16" -> "x-UTF-16LE-BOM";
            default -> name.value();
          });
    } catch (IllegalArgumentException unknown) {
      String advice = Names.suggestion(name.value(), USUAL_ENCODINGS);
      throw Problem.input(name.place(), "unknown encoding `" + name + "`. " + advice);
    }
  }

  private static int headerLine(Text given) {
    String word = given.value().toLowerCase(Locale.ROOT);
    String line = word.replaceFirst("^(none|false)$", "0").replaceFirst("^true$", "1");
    if (!line.matches("\\d{1,3}")) {
      throw Problem.input(
          given.place(), "`header` is the number of the header's line, below 1,000, or `none`.");
    }
    return Integer.parseInt(line);
  }
}
