package dev.sunstone.check;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import java.util.List;
import java.util.Set;

/**
 * What some missed rows may be: each has some cells of its own, and the rest from one of its
 * donors.
 *
 * @param rows a relation of each row's {@code id}, its {@code own} cells, its {@code stratum}, and
 *     how many {@code donors} that has
 * @param donors a relation of each stratum's donors, numbered from 0 as {@code nth}
 */
public record MissedValues(MissedRows.Part part, Relation rows, Relation donors, Set<Integer> own) {
  /** A select list of these columns, over a row {@code r} and its donor {@code d}. */
  public Exprs cells(List<Integer> columns) {
    return each(columns, column -> col(own.contains(column) ? "r" : "d", column));
  }
}
