package dev.sunstone.app.stage;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.app.report.Grid;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one refresh did. */
public record Refreshed(Instant cutOff, List<OfTable> tables, List<OfPort> ports) {
  /**
   * A table. An updated row counts as removed and added.
   *
   * @param by {@code log}, {@code timestamp}, {@code snapshot}, or {@code full} if it was loaded
   *     anew
   */
  public record OfTable(String name, String by, long rows, long pulled, long added, long removed) {}

  /**
   * A port. A changed row counts as lost and gained. The counts are null if it failed, or if there
   * is nothing to compare with.
   */
  public record OfPort(
      String name, @Nullable Long rows, @Nullable Long gained, @Nullable Long lost) {}

  public ObjectNode json() {
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("cutOff", cutOff.toString());
    ObjectMapper mapper = new ObjectMapper();
    json.set("tables", mapper.valueToTree(tables));
    json.set("ports", mapper.valueToTree(ports));
    return json;
  }

  public List<String> lines() {
    List<String> lines = new ArrayList<>(List.of("The copy holds the data of " + cutOff + ".", ""));
    lines.addAll(
        Grid.of(tables)
            .left("table", table -> table.name)
            .left("by", table -> table.by)
            .right("rows", table -> count(table.rows))
            .right("pulled", table -> count(table.pulled))
            .right("added", table -> count(table.added))
            .right("removed", table -> count(table.removed))
            .lines());
    lines.add("");
    lines.addAll(
        Grid.of(ports)
            .left("port", port -> port.name)
            .right("rows", port -> count(port.rows))
            .right("gained", port -> count(port.gained))
            .right("lost", port -> count(port.lost))
            .lines());
    return lines;
  }

  private static String count(@Nullable Long count) {
    return count == null ? "-" : Numbers.count((double) count);
  }
}
