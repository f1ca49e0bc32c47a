package dev.sunstone.analysis.assess;

import dev.sunstone.sql.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Rows that can be read once, while their run is open. */
public interface RowSource {
  List<Column> columns();

  /** Gives {@code sink} the rows one by one, as text, and tells whether the limit cut them. */
  boolean read(int limit, Consumer<List<@Nullable String>> sink);

  default RowList list(int limit) {
    List<List<@Nullable String>> rows = new ArrayList<>();
    return new RowList(columns(), rows, read(limit, rows::add));
  }
}
