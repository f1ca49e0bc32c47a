package dev.sunstone.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.List;

/**
 * SQL text with a hole for each operand: {@code pieces} has one more entry than there are holes.
 */
public record Template(List<String> pieces) {
  public static Template of(String... pieces) {
    return new Template(List.of(pieces));
  }

  public String fill(List<String> operands) {
    StringBuilder sql = new StringBuilder(pieces.get(0));
    for (int i = 1; i < pieces.size(); i++) {
      sql.append(operands.get(i - 1)).append(pieces.get(i));
    }
    return sql.toString();
  }

  /** Calcite compares operators by name in any letter case, but 'a' is not 'A'. */
  public String operatorName() {
    String text = String.join("?", pieces);
    return text
        + "#"
        + Hashing.farmHashFingerprint64().hashString(String.join("\0", pieces), UTF_8);
  }
}
