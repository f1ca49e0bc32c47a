package dev.sunstone.sql;

import java.util.List;

/** A SELECT, or several. */
public sealed interface Query extends Rows permits Select, Query.Union {
  /** All the rows of each branch. */
  record Union(List<? extends Query> branches) implements Query {}
}
