package dev.sunstone.check;

import dev.sunstone.sql.ColumnType;
import java.util.List;

/**
 * What keeps one table's true values independent of every other's.
 *
 * @param name goes into the hash of each draw
 * @param earlier the inputs before it, whose fresh values its own must not repeat
 */
public record DrawSpace(String name, List<LabelledTable> earlier) {
  /**
   * How many fresh values of this type the earlier inputs take for certain. Two keys that end at
   * the same number would otherwise both go on from there, and match.
   */
  public long freshBefore(ColumnType type) {
    long fresh = 0;
    for (LabelledTable table : earlier) {
      for (int column = 0; column < table.columns().size(); column++) {
        ColumnType other = table.columns().get(column).type();
        long flagged = table.flaggedCells(column);
        if (!table.drawSpace().name().equals(name)
            && (other.isNumeric() ? type.isNumeric() : other.family() == type.family())) {
          fresh += table.missedRows().freshIn(column);
          fresh +=
              flagged > 0 && (table.isWholeKey(column) || flagged == table.rowCount())
                  ? flagged
                  : 0;
        }
      }
    }
    return fresh;
  }
}
