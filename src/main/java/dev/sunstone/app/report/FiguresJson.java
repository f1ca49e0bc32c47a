package dev.sunstone.app.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import com.google.common.base.Splitter;
import com.google.common.io.CharSource;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.figures.Figures;
import dev.sunstone.sql.Column;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import org.apache.calcite.util.Util;

/**
 * Figures for scripts. The list may be too long to hold, so the rest is put around it afterwards.
 */
public final class FiguresJson {
  /** Marks the list's place. JSON escapes this character, so no user's text can pass for it. */
  private static final char LIST = 0;

  private FiguresJson() {}

  /** Writes up to {@code limit} figures as an array, and tells whether there are more. */
  public static boolean array(Figures figures, int limit, Writer out) throws IOException {
    List<Column> key = figures.key();
    return RowsReport.json(
        figures,
        limit,
        out,
        row -> {
          ObjectNode json = JsonReport.object();
          json.set("key", RowsReport.object(key, row.subList(0, key.size())));
          return json.setAll(RowsReport.object(Figures.FIELDS, Util.skip(row, key.size())));
        });
  }

  public static CharSource around(CharSource array, Assessment estimate) {
    PortResult port = estimate.ports().get(0);
    ObjectNode fields =
        JsonReport.object().put("port", port.name()).put("worlds", estimate.worlds());
    JsonReport.caveats(fields, port);
    fields.putRawValue("figures", new RawValue(String.valueOf(LIST)));
    List<String> parts =
        Splitter.on(LIST).splitToList(JsonReport.render(fields, estimate.warnings()));
    return CharSource.concat(CharSource.wrap(parts.get(0)), array, CharSource.wrap(parts.get(1)));
  }
}
