package dev.sunstone.app.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Grounds;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.eval.repairs.Repairs;
import dev.sunstone.sql.Sql;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** What a report says of where true values are from, and of what the checks leave open. */
final class GroundsReport {
  private GroundsReport() {}

  /** A sentence on each open question and each cause of unknown figures, whatever it reaches. */
  static List<String> open(Assessment result) {
    Multimap<Grounds.Open, String> ports = LinkedHashMultimap.create();
    Multimap<String, String> figures = LinkedHashMultimap.create();
    for (PortResult port : result.worstFirst()) {
      Grounds grounds = port.grounds();
      grounds.questions().forEach(question -> ports.put(question, port.name()));
      port.columns().stream()
          .filter(column -> column.isUnknown() && !port.isInDoubt())
          .forEach(column -> figures.put(grounds.whyUnknown(), port.name() + "." + column.name()));
    }
    return Sql.concat(
        Sql.map(
            figures.asMap().entrySet(),
            each ->
                "Figures of %s are unknown, because %s"
                    .formatted(Phrases.named(each.getValue()), each.getKey())),
        Sql.map(ports.asMap().entrySet(), each -> sentence(each.getKey(), each.getValue())));
  }

  /** How many flagged cells are stated, drawn and unknown, if a port reads any. */
  static List<String> cells(Assessment result) {
    Collection<Repairs.Origins> columns = Grounds.cellsOf(result.ports()).values();
    Repairs.Origins all = total(columns);
    return columns.isEmpty()
        ? List.of()
        : List.of(
            "True values of the flagged cells that are read: %s stated, %s drawn, %s unknown."
                .formatted(
                    Numbers.count(all.stated()),
                    Numbers.count(all.drawn()),
                    Numbers.count(all.unknown())));
  }

  static void cells(ObjectNode root, Assessment result) {
    if (result.kind() != Assessment.Kind.ESTIMATE) {
      root.putNull("cells");
      return;
    }
    Map<String, Repairs.Origins> columns = Grounds.cellsOf(result.ports());
    ArrayNode list = origins(root.putObject("cells"), total(columns.values())).putArray("byColumn");
    columns.forEach((name, own) -> origins(list.addObject().put("name", name), own));
  }

  static void open(ObjectNode json, PortResult port) {
    ArrayNode questions = json.putArray("questions");
    for (Grounds.Open open : port.grounds().questions()) {
      questions
          .addObject()
          .put("name", open.name())
          .put("open", open.kind().what())
          .put("settledBy", open.kind().field())
          .putPOJO("readings", open.readings());
    }
    json.putPOJO("unknownIn", port.grounds().unknownIn());
  }

  private static String sentence(Grounds.Open open, Collection<String> ports) {
    return "%s leaves open %s, and the readings give different answers for %s: `%s` would settle that."
        .formatted(open.name(), open.kind().what(), Phrases.named(ports), open.kind().field());
  }

  private static ObjectNode origins(ObjectNode json, Repairs.Origins cells) {
    return json.put("stated", cells.stated())
        .put("drawn", cells.drawn())
        .put("unknown", cells.unknown());
  }

  private static Repairs.Origins total(Collection<Repairs.Origins> columns) {
    return new Repairs.Origins(
        columns.stream().mapToDouble(Repairs.Origins::stated).sum(),
        columns.stream().mapToDouble(Repairs.Origins::drawn).sum(),
        columns.stream().mapToDouble(Repairs.Origins::unknown).sum());
  }
}
