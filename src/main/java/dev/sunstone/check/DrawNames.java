package dev.sunstone.check;

import dev.sunstone.catalog.Table;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * Names each input for its draws. Two tables never share a name, or their equal rows would get
 * equal repairs. One table that a mesh or a model reaches twice has one name.
 */
final class DrawNames {
  private final Map<String, String> byDataset = new HashMap<>();

  /** A path or a host is no part of the name, so that a copy of the data gets the same draws. */
  String claim(Table table) {
    return byDataset.computeIfAbsent(
        table.dataset().uri(),
        absent -> {
          String wanted = table.fullName().toLowerCase(Locale.ROOT);
          String name = wanted;
          for (int n = 2; byDataset.containsValue(name); n++) {
            name = wanted + "#" + n;
          }
          return name;
        });
  }
}
