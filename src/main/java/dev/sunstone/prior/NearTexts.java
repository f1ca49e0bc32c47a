package dev.sunstone.prior;

import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.sql.Sql;
import java.util.List;

/** The texts that a column's flagged ones may be a spoilt form of. */
record NearTexts(Engine engine, String cells, String donors) {
  static final double PER_EDIT = 0.02;

  private static final double PRIOR_OF_NULL = 1e-3;

  /**
   * A query of {@code x}, a form {@code v}, its {@code weight}, and whether it {@code is_seen}
   * among the unflagged values. A text that is among them itself is no slip.
   */
  String candidates() {
    Dialect dialect = engine.dialect();
    String known =
        engine.store(
            "SELECT v, %s / sum(count(*)) OVER () AS share FROM %s GROUP BY v"
                .formatted(dialect.real("count(*)"), donors));
    String odd =
        engine.store(
            "SELECT DISTINCT x FROM (SELECT x FROM %s WHERE x IS NOT NULL) AS c LEFT JOIN %s AS k ON k.v = c.x WHERE k.v IS NULL"
                .formatted(cells, known));
    String texts =
        "(SELECT x FROM %s WHERE NOT %s) AS texts".formatted(odd, Rewrite.isPlaceholder("x"));
    List<String> rewritten =
        Sql.map(
            List.of(Rewrite.values()),
            rewrite ->
                "SELECT x, %s AS v, %s AS way, %s AS unseen, %s AS stands_alone FROM %s"
                    .formatted(
                        rewrite.of(dialect, "x"),
                        Sql.string(rewrite.name()),
                        dialect.number(rewrite.unseen),
                        rewrite.standsAlone(),
                        texts));
    // A rewrite that gives a known value for some texts is believed for the others too.
    String forms =
        """
        SELECT x, v, coalesce(share, unseen) AS weight, share IS NOT NULL AS is_seen
        FROM (
          SELECT f.*, k.share, count(k.share) OVER (PARTITION BY way) AS proven
          FROM (%s) AS f LEFT JOIN %s AS k ON k.v = f.v WHERE f.v <> f.x) AS forms
        WHERE stands_alone OR proven > 0\
        """
            .formatted(Sql.unionAll(rewritten), known);
    String slips =
        "SELECT p.x, p.v, k.share * power(%s, p.edits), TRUE FROM (%s) AS p JOIN %s AS k ON k.v = p.v"
            .formatted(dialect.number(PER_EDIT), Misspellings.pairs(dialect, texts, known), known);
    String nulls =
        "SELECT x, NULL, %s, FALSE FROM %s WHERE %s"
            .formatted(dialect.number(PRIOR_OF_NULL), odd, Rewrite.isPlaceholder("x"));
    return Sql.unionAll(List.of(forms, slips, nulls));
  }
}
