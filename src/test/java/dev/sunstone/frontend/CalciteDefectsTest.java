package dev.sunstone.frontend;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.CalciteConnectionProperty;
import org.apache.calcite.plan.Contexts;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImpl;
import org.apache.calcite.sql2rel.TopDownGeneralDecorrelator;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.Planner;
import org.junit.jupiter.api.Test;

/** Each test holds Calcite to a defect. When one fails, the workaround that it names can go. */
class CalciteDefectsTest {
  private static final String TABLE = "(VALUES (1, 2), (2, NULL))";

  @Test
  void operatorsMarksACastBecauseItTakesAllThatStandsToItsLeft() throws Exception {
    assertThat(
            ((SqlCall) parse("SELECT a + b::int").getSelectList().get(0)).getOperator().getName())
        .isEqualTo("::");
  }

  @Test
  void specialJoinsAreNeededBecauseSemiIsTakenForAnAlias() throws Exception {
    assertThat(
            ((SqlJoin) parse("SELECT 1 FROM a SEMI JOIN b ON TRUE").getFrom()).getLeft().getKind())
        .isEqualTo(SqlKind.AS);
  }

  @Test
  void nullsArePlacedBecauseAnAggregateIgnoresTheirDefaultOrder() throws Exception {
    Aggregate sorted =
        (Aggregate)
            convert("SELECT listagg('x') WITHIN GROUP (ORDER BY b) FROM " + TABLE + " t(a, b)");
    assertThat(
            sorted.getAggCallList().get(0).getCollation().getFieldCollations().get(0).nullDirection)
        .isEqualTo(RelFieldCollation.NullDirection.LAST);
    assertThat(RelOptUtil.toString(convert("SELECT b FROM " + TABLE + " t(a, b) ORDER BY b")))
        .contains("ASC-nulls-first");
  }

  @Test
  void dependentJoinIsNeededBecauseTheDecorrelatorDropsAnEquality() throws Exception {
    // Both equalities together need c = d, and no filter is left to say so.
    assertThat(
            decorrelate(
                "SELECT a, (SELECT max(c) FROM %1$s u(c, d) WHERE c = t.a AND d = t.a) FROM %1$s t(a, b)"
                    .formatted(TABLE)))
        .contains("MAX($0)")
        .doesNotContain("Correlate", "=($0, $1)", "=($1, $0)");
  }

  private static String decorrelate(String sql) throws Exception {
    HepPlanner planner =
        new HepPlanner(
            HepProgram.builder()
                .addRuleInstance(CoreRules.PROJECT_SUB_QUERY_TO_MARK_CORRELATE)
                .build());
    planner.setRoot(convert(sql));
    RelNode correlated = planner.findBestExp();
    return RelOptUtil.toString(
        TopDownGeneralDecorrelator.decorrelateQuery(
            correlated, RelFactories.LOGICAL_BUILDER.create(correlated.getCluster(), null)));
  }

  private static SqlSelect parse(String sql) throws Exception {
    return (SqlSelect)
        SqlParser.create(sql, SqlParser.config().withParserFactory(SqlBabelParserImpl.FACTORY))
            .parseQuery();
  }

  /** With NULL as the smallest value. */
  private static RelNode convert(String sql) throws Exception {
    try (Planner planner =
        Frameworks.getPlanner(
            Frameworks.newConfigBuilder()
                .defaultSchema(Frameworks.createRootSchema(true))
                .context(
                    Contexts.of(
                        CalciteConnectionConfig.DEFAULT.set(
                            CalciteConnectionProperty.DEFAULT_NULL_COLLATION, "LOW")))
                .build())) {
      return planner.rel(planner.validate(planner.parse(sql))).project();
    }
  }
}
