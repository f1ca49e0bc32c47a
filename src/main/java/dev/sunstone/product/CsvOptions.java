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
    @Nullable Text sheet) {
  public static final CsvOptions DEFAULT =
      new CsvOptions(null, UTF_8, null, null, List.of(), null, null);

  static final ImmutableList<String> FIELDS =
      ImmutableList.of(
          "separator", "encoding", "decimal", "dateFormat", "nulls", "header", "sheet");

  /** The mark before a fraction. The other one may separate thousands. */
  public enum Decimal {
    POINT,
    COMMA
  }

  static CsvOptions read(Yaml yaml) {
    Yaml.Fields fields = yaml.fields(FIELDS);
    return new CsvOptions(
        fields.optional("separator").map(value -> separator(value.text())).orElse(null),
        fields.optional("encoding").map(value -> charset(value.text())).orElse(UTF_8),
        fields
            .optional("decimal")
            .map(
                value ->
                    Decimal.values()[
                        Names.find(
                            value.text(), List.of("point", "comma"), "unknown decimal mark")])
            .orElse(null),
        fields.optional("dateFormat").map(value -> value.text().value()).orElse(null),
        fields.optional("nulls").map(Yaml::items).orElse(List.of()).stream()
            .map(word -> word.isNull() ? "null" : word.text().value())
            .toList(),
        fields.optional("header").map(value -> headerLine(value.text())).orElse(null),
        fields.text("sheet"));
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
      throw Problem.input(
          name.place(),
          "unknown encoding `"
              + name
              + "`. "
              + Names.suggestion(
                  name.value(),
                  List.of(
                      "utf-8",
                      "utf-16",
                      "latin-1",
                      "windows-1252",
                      "windows-1251",
                      "shift_jis",
                      "gb18030")));
    }
  }

  private static int headerLine(Text given) {
    String line =
        given
            .value()
            .toLowerCase(Locale.ROOT)
            .replaceFirst("^(none|false)$", "0")
            .replaceFirst("^true$", "1");
    if (!line.matches("\\d{1,3}")) {
      throw Problem.input(
          given.place(), "`header` is the number of the header's line, below 1,000, or `none`.");
    }
    return Integer.parseInt(line);
  }
}
