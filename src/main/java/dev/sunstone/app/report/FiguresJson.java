package dev.sunstone.app.report;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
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

/**
 * Figures for scripts. The list may be too long to hold, so the rest is put around it afterwards.
 */
public final class FiguresJson {
  /** JSON has this character only escaped, so no user's text can pass for it. */
  private static final char LIST = 0;

  private FiguresJson() {}

  public static RowWriter array(List<Column> key, Writer out) throws IOException {
    return RowsReport.json(
        out,
        row ->
            JsonNodeFactory.instance
                .objectNode()
                .<ObjectNode>set("key", RowsReport.object(key, row.subList(0, key.size())))
                .setAll(RowsReport.object(Figures.FIELDS, row.subList(key.size(), row.size()))),
        "");
  }

  public static CharSource around(CharSource array, Assessment estimate) {
    PortResult port = estimate.ports().get(0);
    ObjectNode fields =
        JsonNodeFactory.instance
            .objectNode()
            .put("port", port.name())
            .put("worlds", estimate.worlds());
    JsonReport.coverage(fields, port.coverage());
    DoubtText.json(fields, port.doubts());
    List<String> parts =
        Splitter.on(LIST)
            .splitToList(
                JsonReport.render(
                    fields.putRawValue("figures", new RawValue(String.valueOf(LIST))),
                    estimate.warnings()));
    return CharSource.concat(CharSource.wrap(parts.get(0)), array, CharSource.wrap(parts.get(1)));
  }
}
