package dev.sunstone.app.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.JsonSchemas;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.xml.sax.InputSource;

/**
 * A port's own gate, JUnit's XML, Markdown and the written contract. Port `kept` has the quality
 * 2/3.
 */
class ForPipelinesTest {
  @TempDir Path path;

  @ParameterizedTest
  @CsvSource({"0.66, 0", "0.67, 1"})
  void aPortHasItsOwnGate(double least, int code) {
    Cli run = Cli.run("assess", product(least, ""));
    assertThat(run.code()).isEqualTo(code);
    assertThat(run.err().contains("port kept")).isEqualTo(code == 1);
    assertThat(Cli.run("mesh", path).code()).isEqualTo(code);
    assertThat(Cli.run("rows", path, "--port", "kept").code()).isZero();
  }

  @Test
  void junitHasACaseForEachPort() throws Exception {
    Cli run =
        Cli.run(
            "assess",
            product(0.9, "\"<b>\\a&\": {sql: SELECT nothing FROM t}"),
            "--format",
            "junit",
            "--fail-under",
            0.1);
    assertThat(run.code()).isEqualTo(2);
    assertThat(find(run, "concat(/*/@tests, /*/@failures, /*/@errors)")).isEqualTo("412");
    assertThat(find(run, "//testcase[failure]/@name")).isEqualTo("port kept");
    assertThat(find(run, "//testcase[@name='port <b> &']/error/@message"))
        .contains("no column `nothing`");
    assertThat(
            find(
                Cli.run(
                    "mesh", product(0, "").getParent(), "--format", "junit", "--fail-under", 0.9),
                "//testcase[failure]/@name"))
        .isEqualTo("product");
  }

  @Test
  void markdownKeepsNamesText() {
    assertThat(
            Cli.run(
                    "blame",
                    product(0.9, "'a|<b>*c*': {sql: SELECT id FROM t}"),
                    "--format",
                    "markdown")
                .out())
        .contains(
            "**Failed:** The quality of port kept",
            "| kept | 67% | 2 | 2 | 0 | 1 | 0 |",
            "| a\\|\\<b\\>\\*c\\* | no known damage |",
            "| t.amount.fullness | +11.1 | 1 | kept +33.3 |");
  }

  @Test
  void aContractPromisesNoMoreThanTheEstimateAndReadsBack() throws IOException {
    Cli run = Cli.run("contract", product(0, "twice: {sql: SELECT day FROM t, key: [day]}"));
    JsonNode schema = new YAMLMapper().readTree(run.out()).get("schema");
    assertThat(schema.at("/0/quality").findValuesAsText("atLeast"))
        .containsExactly("0.666", "0.666", "1.0");
    assertThat(schema.at("/0/properties/0/primaryKey").asBoolean()).isTrue();
    assertThat(schema.at("/2/properties/0").toString())
        .isEqualTo("{\"name\":\"day\",\"logicalType\":\"date\",\"physicalType\":\"DATE\"}");
    assertThat(
            Cli.run(
                    "init",
                    "--from",
                    new Folder(path).write("out.odcs.yaml", run.out()),
                    "--output",
                    path.resolve("back.yaml"))
                .out())
        .contains("2 inputs, 4 checks and 3 ports");
  }

  @Test
  void aContractFitsTheStandardsSchema() throws IOException {
    String schema = Files.readString(JsonSchemas.require("odcsSchema"));
    String contract =
        Cli.run(
                "contract",
                product(
                    0,
                    "sums: {sql: 'SELECT day, sum(amount) AS total, count(*) > 1 AS many, CAST(day"
                        + " AS TIMESTAMP) AS seen, ''a'' AS word FROM t GROUP BY day'}"))
            .out();

    assertThat(JsonSchemas.faults(schema, contract)).isEmpty();
    assertThat(JsonSchemas.faults(schema, contract.replace("DataContract", "Contract")))
        .anyMatch(fault -> fault.contains("/kind"));
    assertThat(JsonSchemas.faults(schema, contract.replace("engine:", "motor:")))
        .anyMatch(fault -> fault.contains("/quality/") && fault.contains("engine"));
  }

  @Test
  void noContractIsWrittenWithoutGround() {
    assertThat(
            List.of(
                Cli.run("contract", product(0, ""), "--worlds", 7),
                Cli.run("contract", product(0, "bad: {sql: SELECT nothing}")),
                Cli.run(
                    "contract", new Folder(path).product("outputs: {p: {sql: SELECT id FROM t}}"))))
        .allMatch(run -> run.code() == 2 && run.out().isEmpty());
  }

  private static String find(Cli run, String xpath) throws Exception {
    return XPathFactory.newInstance()
        .newXPath()
        .evaluate(xpath, new InputSource(new StringReader(run.out())));
  }

  private Path product(double least, String another) {
    return new Folder(path)
        .table("t", "id,amount,day", "1,5,2026-01-01", "2,,2026-01-01", "3,5,2026-01-02")
        .product(
            """
            inputs:
              t: {key: [id], checks: [{type: fullness, column: amount}]}
            outputs:
              kept: {sql: SELECT id FROM t WHERE amount > 1, failUnder: %s}
              every: {sql: SELECT id FROM t}
              %s
            """
                .formatted(least, another));
  }

  @ParameterizedTest
  @ValueSource(strings = {"assess", "explain --no-run"})
  void aPageWithoutSamplesHidesTheNamesThatAPivotMakes(String command) {
    Path product =
        new Folder(path)
            .table("t", "id,shop,client,amount", "1,a,Zelda,10", "2,a,Zelda,", "3,b,Yorick,10")
            .product(
                """
                inputs: {t: {key: [id], checks: [{type: fullness, column: amount}, {type: domain, column: shop, values: [a]}]}}
                outputs:
                  wide: {sql: "PIVOT t ON client USING sum(amount) GROUP BY shop", key: [shop]}
                  above: {sql: SELECT * FROM wide}
                """);

    assertThat(Cli.run(command.split(" "), product, "--format", "html").out()).contains("Zelda");
    assertThat(Cli.run(command.split(" "), product, "--format", "html", "--no-samples").out())
        .contains("wide")
        .doesNotContain("Zelda", "Yorick");
  }
}
