package dev.sunstone.check;

import java.util.HashSet;
import java.util.Set;

/** Gives each check of a product a name of its own. */
final class CheckNames {
  private final Set<String> taken = new HashSet<>();

  String claim(String wanted) {
    String name = wanted;
    for (int n = 2; !taken.add(name); n++) {
      name = wanted + "." + n;
    }
    return name;
  }
}
