package dev.sunstone.check;

import dev.sunstone.problem.Place;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** One check of a table, as blame and the list of suspect rows name it. */
public record TableCheck(LabelledTable table, int index) {
  public String name() {
    return bound().name();
  }

  /** The columns whose cells it flags. A {@code unique} check has none, and flags rows. */
  public List<Integer> columns() {
    return bound().columns();
  }

  public String type() {
    return bound().type();
  }

  public Place place() {
    return bound().place();
  }

  public boolean flagsRows() {
    return bound().kind() == BoundCheck.Kind.UNIQUE;
  }

  /** The column of the table's labelled rows that is TRUE where the row fails the check. */
  public String failed() {
    return LabelSql.failed(index);
  }

  /** An implied check has none unless it flags something. */
  public Optional<CheckCount> count() {
    return table.checkCounts().stream().filter(count -> count.name().equals(name())).findFirst();
  }

  public long flagged() {
    return count().map(CheckCount::flagged).orElse(0L);
  }

  /** Whether it flags anything that a reader of these columns of its table would see. */
  public boolean reaches(Collection<Integer> read) {
    return flagged() > 0 && (flagsRows() || !Collections.disjoint(columns(), read));
  }

  private BoundCheck bound() {
    return table.checks().get(index);
  }
}
