package dev.sunstone.app.report;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes rows one by one, so that a long list is never held. */
public interface RowWriter extends Closeable {
  void add(List<@Nullable String> row) throws IOException;
}
