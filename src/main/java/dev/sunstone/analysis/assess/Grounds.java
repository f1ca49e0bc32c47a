package dev.sunstone.analysis.assess;

import dev.sunstone.eval.repairs.Question;
import dev.sunstone.eval.repairs.Repairs;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a port's repairs rest on.
 *
 * @param cells where the true values are from, for each flagged column that it reads
 * @param questions those whose readings give the port different answers
 * @param unknownIn the columns, or else the checked ports, whose cells leave its figures unknown
 */
public record Grounds(
    Map<String, Repairs.Origins> cells, List<Open> questions, List<String> unknownIn) {
  static final Grounds NONE = new Grounds(Map.of(), List.of(), List.of());

  /** A {@link Question}, which is the same whichever of its tables a port reads. */
  public record Open(String name, Question.Kind kind, List<String> readings) {}

  /** The cells that any of these ports reads, by their column. */
  public static Map<String, Repairs.Origins> cellsOf(List<PortResult> ports) {
    Map<String, Repairs.Origins> all = new TreeMap<>();
    ports.forEach(port -> all.putAll(port.grounds().cells));
    return all;
  }

  /** The end of a sentence on unknown figures, and another on what would settle them. */
  public String whyUnknown() {
    return "no value at hand passes the checks on flagged cells of %s. A `shouldBe` on the check would settle that."
        .formatted(Sql.list(unknownIn));
  }
}
