package dev.sunstone.frontend.text;

import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/** Finds a PIVOT with no list of values, whose columns change with the data. */
public final class OpenPivot {
  private OpenPivot() {}

  public static boolean isIn(String sql) {
    // Most SQL is spared the split into tokens.
    Span all = Span.of(StringUtils.containsIgnoreCase(sql, "pivot") ? sql : "");
    return Util.range(all.size()).stream()
        .filter(at -> all.word(at).matches("pivot(_wider)?"))
        .filter(at -> all.mayStartQuery(at) || all.word(at - 1).equals(")"))
        .flatMap(
            at -> all.after(at).until("\\)|using|group|order|limit").past("on").items().stream())
        .anyMatch(item -> !isListed(item));
  }

  private static boolean isListed(Span item) {
    int in = item.find("in");
    return in < item.size() && !item.word(in + 2).matches("select|from|with");
  }
}
