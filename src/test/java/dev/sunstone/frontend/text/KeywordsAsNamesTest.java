package dev.sunstone.frontend.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The readers of words are not misled by a name that is spelled as a keyword is. */
class KeywordsAsNamesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT * FROM a JOIN b ON a.group = b.order, s.c          | [[a], [b], [s, c]]
          SELECT x AS from, y FROM a                                | [[a]]
          SELECT a.join x, a.as FROM a                              | [[a]]
          SELECT 1. FROM a                                          | [[a]]
          SELECT * FROM a JOIN b ON x IN [y, z], c                  | [[a], [b], [c]]
          SELECT greatest(pivot, x) FROM a                          | [[a]]
          WITH pivot AS (FROM a) FROM pivot                         | [[a]]
          TABLE a UNION DISTINCT TABLE b                            | [[a], [b]]
          FROM a UNION ALL BY NAME FROM b                           | [[a], [b]]
          WITH a AS (SELECT * FROM a) SELECT * FROM a, range(3), b  | [[a], [b]]
          SELECT x IS DISTINCT FROM y, extract(day FROM z) FROM a   | [[a]]
          """)
  void everyTableIsFoundAndNothingElse(String sql, String tables) {
    assertThat(TableNames.all(sql)).hasToString(tables);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, n AS order FROM t ORDER BY 2 DESC",
        "SELECT t.order, t.limit FROM t ORDER BY t.limit DESC LIMIT 3",
        "SELECT id, t.last FROM t ORDER BY t.last DESC",
        "(SELECT id, n + 1 AS from FROM t ORDER BY n + 1 DESC);"
      })
  void theFinalOrderIsFound(String sql) {
    assertThat(FinalOrder.of(sql, List.of("id", sql.contains("AS from") ? "from" : "n")))
        .containsExactly(new FinalOrder.Key(OptionalInt.of(1), true, false));
  }

  @Test
  void aFilterIsReadPastSuchAnAlias() {
    assertThat(FilterQuery.of("SELECT x.id AS limit FROM s.t x WHERE x.n < 0"))
        .contains(new FilterQuery(List.of("s", "t"), "n < 0"));
  }
}
