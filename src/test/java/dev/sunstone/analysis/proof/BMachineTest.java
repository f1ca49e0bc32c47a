package dev.sunstone.analysis.proof;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import de.be4.classicalb.core.parser.BParser;
import de.be4.classicalb.core.parser.analysis.DepthFirstAdapter;
import de.be4.classicalb.core.parser.exceptions.BCompoundException;
import de.be4.classicalb.core.parser.node.AIdentifierExpression;
import de.be4.classicalb.core.parser.node.AOperation;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Machines, as ProB's parser reads them. */
class BMachineTest {
  @TempDir Path path;

  @ParameterizedTest
  @ValueSource(strings = {"product", "lossy"})
  void thePapersWorkflowHasAnOperationForEachPort(String name) throws Exception {
    String machine = Cli.run("verify", "models/people/" + name + ".yaml", "--format", "amn").out();

    assertThat(operations(machine)).containsExactly("make_people_link", "make_person");
    assertThat(machine)
        .contains("SELECT done_person = FALSE & done_people_link = TRUE", "(done_person = TRUE =>");
  }

  @Test
  void anyNameAndAnyConditionIsValidB() throws Exception {
    Path product =
        new Folder(path)
            .table("заказы", "END,a b,a_b,Город", "1,2,3,x")
            .product(
                """
                params: {least: 1}
                inputs: {заказы: {key: END, checks: [{type: fullness, column: Город, name: full}]}}
                outputs:
                  '*/ it''s':
                    sql: |
                      SELECT "END", 'a */ b' AS "or", 1.5 AS n FROM заказы
                      WHERE "a b" BETWEEN -1 AND 2.5 AND a_b NOT IN (1, :least) OR Город LIKE '%x' AND a_b IS NULL
                      UNION ALL SELECT 1, NULL, 2
                      UNION ALL SELECT x.a_b, y.Город, 3 FROM заказы x FULL JOIN заказы y ON x.a_b < y."END"
                      WHERE NOT EXISTS (SELECT 1 FROM заказы z WHERE z.a_b = x."END")
                    properties: [{unique: [END]}, {contains: SELECT 1 AS "END"}, {unaffectedBy: full}]
                  порт: {sql: SELECT 1 AS one}
                """);

    Cli run = Cli.run("verify", product, "--format", "amn");

    assertThat(operations(run.out())).containsExactly("make_it_s", "make_1");
    assertThat(run.err()).contains("`unaffected by full` is about flags");
  }

  @Test
  void anAggregateIsRefused() {
    Cli run = Cli.run("verify", "models/shop/product.yaml", "--format", "amn");

    assertThat(run.err()).contains("the operator Aggregate", "--port");
    assertThat(run.code()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
  }

  /** The parser accepts a name that nothing declares, so that is looked for here. */
  private static List<String> operations(String machine) throws BCompoundException {
    List<String> operations = new ArrayList<>();
    Multiset<String> undeclared = HashMultiset.create();
    String declarations =
        machine.substring(0, machine.indexOf("PROPERTIES"))
            + StringUtils.substringBetween(machine, "VARIABLES", "INVARIANT");
    new BParser()
        .parseMachine(machine)
        .apply(
            new DepthFirstAdapter() {
              @Override
              public void inAOperation(AOperation operation) {
                operations.add(operation.getOpName().getFirst().getText());
              }

              @Override
              public void inAIdentifierExpression(AIdentifierExpression identifier) {
                String name = identifier.getIdentifier().getFirst().getText();
                if (!name.matches("row_\\d+|rr|pp|aa|bb|c_.*|row_id")
                    && !declarations.matches("(?s).*\\b" + name + "\\b.*")) {
                  undeclared.add(name);
                }
              }
            });
    assertThat(undeclared).isEmpty();
    return operations;
  }
}
