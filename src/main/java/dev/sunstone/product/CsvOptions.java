package dev.sunstone.product;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a CSV file cannot say about itself. */
public record CsvOptions(
    @Nullable String separator,
    String encoding,
    boolean decimalComma,
    @Nullable String dateFormat,
    List<String> nulls) {
  public static final CsvOptions DEFAULT = new CsvOptions(null, "utf-8", false, null, List.of());
}
