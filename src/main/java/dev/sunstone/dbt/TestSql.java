package dev.sunstone.dbt;

import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.frontend.text.WithClause;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;

/**
 * A test's compiled SQL in the product's names, and the settings by which dbt judges its rows.
 *
 * @param thresholds conditions on the number of failures, of which one makes dbt warn or fail
 */
public record TestSql(String query, String limit, String failures, List<String> thresholds) {
  /** The WITH entry of {@link #over}. */
  public static final String TESTED = "sunstone_tested";

  static Optional<TestSql> of(Manifest manifest, Relations relations, String test) {
    BinaryOperator<String> config =
        (name, otherwise) ->
            StringUtils.defaultIfBlank(manifest.text(test, "/config/" + name), otherwise);
    List<String> thresholds = new ArrayList<>(List.of(config.apply("warn_if", "!= 0")));
    if (!config.apply("severity", "error").equalsIgnoreCase("warn")) {
      thresholds.add(config.apply("error_if", "!= 0"));
    }
    String limit = config.apply("limit", "");
    String failures = config.apply("fail_calc", "count(*)");
    return Optional.of(relations.compiled(test))
        .filter(sql -> !sql.isBlank())
        .map(sql -> new TestSql(relations.renamed(sql, test), limit, failures, thresholds));
  }

  /** Whether any one row of the query makes dbt warn or fail. */
  public boolean countsEachRow() {
    return failures.equals("count(*)")
        && thresholds.stream().anyMatch(own -> own.matches("\\s*(!=|<>|>)\\s*0\\s*"));
  }

  /** A query of one column, which is 1 if dbt would warn or fail. */
  public String verdict() {
    String fails = Sql.or(Sql.map(thresholds, threshold -> failures + " " + threshold));
    return DbtSql.verdict(fails, limit.isEmpty() ? query : query + "\nLIMIT " + limit);
  }

  /**
   * The SQL, with its first read of a relation made through the entry {@link #TESTED}. A later one
   * is a parent's, as where a table refers to itself.
   */
  public String over(List<String> subject) {
    AtomicBoolean isFirst = new AtomicBoolean(true);
    Function<List<String>, Optional<String>> once =
        name -> Optional.of(TESTED).filter(any -> name.equals(subject) && isFirst.getAndSet(false));
    String entry = TESTED + " AS (" + DbtSql.allOf(subject) + ")";
    return WithClause.prepend(List.of(entry), TableNames.replace(query, once));
  }
}
