package dev.sunstone.analysis.change;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Joiner;
import dev.sunstone.support.Cli;
import dev.sunstone.support.DbtProjects;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.util.Util;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a change does to a product's rows, and to its protection. */
class CompareTest {
  private static final String BASE =
      """
      params: {least: 0}
      inputs:
        shops: {checks: [{type: fullness, column: region}]}
        sales:
          key: [id]
          where: id >= :least
          checks:
            - {type: unique}
            - {type: reference, column: shop, to: shops.shop}
      outputs:
        stg:
          sql: SELECT id, shop, amount FROM sales
          checks: [{type: fullness, column: amount}, {type: domain, column: amount, max: 500}]
        by_region: {sql: "SELECT region, sum(amount) AS revenue FROM stg JOIN shops USING (shop) GROUP BY region"}
        regions: {sql: "SELECT region, count(*) AS n FROM shops GROUP BY region"}
      """;

  @TempDir Path path;
  private Folder folder;

  @BeforeEach
  void write() {
    List<String> sales = new ArrayList<>(List.of("id,shop,amount,fee"));
    Util.range(200)
        .forEach(id -> sales.add(Joiner.on(',').join(id, id % 4, 10 + id % 50, 1 + id % 3)));
    folder =
        new Folder(path)
            .table("sales", sales.toArray(String[]::new))
            .table("shops", "shop,region", "0,n", "1,n", "2,s", "3,s");
  }

  /** The base's own source is not there, since both versions run on the product's. */
  private Cli compare(String from, String to, Object... options) {
    assertThat(BASE).contains(from);
    return Cli.json(
        "compare",
        folder.product(BASE.replace(from, to)),
        "--base",
        folder.write("old/base.yaml", "source: gone\n" + BASE),
        options);
  }

  private static List<String> risen(Cli run) {
    return run.tree()
        .get("trials")
        .valueStream()
        .filter(
            trial ->
                trial
                    .get("ports")
                    .valueStream()
                    .anyMatch(
                        port ->
                            port.get("uncaught").asDouble()
                                > port.get("uncaughtBefore").asDouble()))
        .map(
            trial ->
                (trial.get("table").asText()
                        + " "
                        + trial.get("column").asText("")
                        + " "
                        + trial.get("error").asText())
                    .replace("  ", " "))
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          '{type: fullness, column: amount}, ' | ''                                   | sales amount null
          shop, amount FROM                    | shop, coalesce(amount, 0) AS amount FROM | sales amount null
          max: 500                             | max: 5000                            | sales amount scale:100
          column: region}                      | column: region, where: shop < 3}     | shops region null
          '- {type: unique}'                   | ''                                   | sales duplicate;sales id swap
          to: shops.shop}                      | to: shops.shop, where: shop > 0}     | shops drop;shops shop null;shops shop swap;sales shop scale:-1
          """)
  void aCheckThatIsGoneOrWeakerFailsTheGate(String from, String to, String trials) {
    Cli run = compare(from, to);

    assertThat(risen(run)).containsExactlyInAnyOrder(trials.split(";"));
    assertThat(run.code()).isEqualTo(1);
    assertThat(run.tree().get("rows")).isEmpty();
    assertThat(compare(from, to, "--max-rise", "100%").code()).isZero();
  }

  private Cli between(String before, String now, Object... options) {
    String yaml = "source: data\ninputs: {%s}\noutputs: {%s}";
    Function<String, String> filled = parts -> yaml.formatted((Object[]) parts.split(" / "));
    return Cli.json(
        "compare",
        folder.write("product.yaml", filled.apply(now)),
        "--base",
        folder.write("base.yaml", filled.apply(before)),
        options);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sales: {checks: [{type: fullness, column: amount}]}         | sales: {where: amount IS NOT NULL, checks: [{type: fullness, column: amount}]} | sales amount null
          sales: {checks: [{type: domain, column: amount, min: 0}]}   | sales: {}                 | sales amount scale:-1
          shops: {checks: [{type: domain, column: region, values: [n, s]}]} | shops: {}           | shops region typo
          sales: {}                                                   | sales: {where: fee > 0}   | sales fee null
          """)
  void soDoesAnInputThatLooksAtLess(String before, String now, String trial) {
    String port =
        " / p: {sql: 'SELECT region, sum(amount) AS x FROM sales JOIN shops USING (shop) GROUP BY"
            + " 1'}";
    Cli run = between(before + port, now + port);

    assertThat(risen(run)).containsExactly(trial);
    assertThat(run.code()).isEqualTo(1);
    assertThat(
            between(before + port, now + port, "--accept", trial.replaceFirst(" (.*) .*", ".$1"))
                .code())
        .isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "p: {sql: 'SELECT sum(amount) AS x FROM sales', tolerance: {x: 50%}}",
        "q: {sql: 'SELECT sum(amount) AS x FROM sales'}"
      })
  void neitherAToleranceNorANewNameHidesALostCheck(String port) {
    String other = "other: {sql: SELECT 1 AS one}, ";
    assertThat(
            risen(
                between(
                    "sales: {checks: [{type: fullness, column: amount}]} / "
                        + other
                        + "p: {sql: 'SELECT sum(amount) AS x FROM sales'}",
                    "sales: {} / " + other + port)))
        .containsExactly("sales amount null");
  }

  @Test
  void aCheckThatFailsTodayCannotBeNarrowedAwayButMayBeRenamed() {
    String checked =
        "sales: {checks: [{type: domain, column: fee, max: 2, name: %s}]} / p: {sql: SELECT id FROM"
            + " sales}";
    String total = "sales: {} / p: {sql: SELECT sum(fee) AS x FROM sales, checks: [%s]}";
    Cli narrowed = between(checked.formatted("low"), checked.formatted("low, where: id > 20"));

    assertThat(narrowed.code()).isEqualTo(1);
    assertThat(narrowed.tree().at("/checks/silenced/low").asInt()).isEqualTo(7);
    assertThat(between(checked.formatted("low"), checked.formatted("small, where: id >= 0")).code())
        .isZero();
    assertThat(
            between(total.formatted("{type: domain, column: x, max: 9}"), total.formatted(""))
                .tree()
                .at("/checks/silenced/p.x.domain")
                .asInt())
        .isEqualTo(1);
  }

  @Test
  void itsFiguresAreThoseOfWhatIf() {
    Cli run =
        compare(
            "sum(amount) AS revenue FROM stg",
            "sum(amount + fee) AS revenue FROM sales",
            "--worlds",
            100);
    JsonNode shift =
        run.tree()
            .get("trials")
            .valueStream()
            .filter(
                own ->
                    own.get("column").asText().equals("fee")
                        && own.get("error").asText().equals("null"))
            .findFirst()
            .orElseThrow();
    JsonNode alone =
        Cli.json("whatif", path, "--column", "sales.fee", "--error", "null", "--worlds", 1000)
            .tree()
            .at("/trials/0/ports/by_region");

    assertThat(shift.at("/ports/by_region/uncaughtBefore").asDouble()).isZero();
    assertThat(shift.at("/ports/by_region/uncaught").asDouble())
        .isCloseTo(alone.get("loss").asDouble(), within(0.08));
    assertThat(shift.at("/ports/by_region/columns/0/bias").asDouble())
        .isCloseTo(-0.01, within(1e-9));
    assertThat(run.code()).isEqualTo(1);
  }

  @Test
  void aCheckThatCanNoLongerFailIsNamedAndItsAdviceMendsTheGate() {
    Cli run = compare("shop, amount FROM", "shop, coalesce(amount, 0) AS amount FROM");
    String mended =
        BASE.replace("shop, amount FROM", "shop, coalesce(amount, 0) AS amount FROM")
            .replace(
                "- {type: unique}",
                "- {type: unique}\n      " + run.tree().at("/trials/0/advice/product").asText());

    assertThat(run.tree().at("/checks/blinded"))
        .map(JsonNode::asText)
        .containsExactly("stg.amount.fullness");
    assertThat(compare(BASE, mended).tree().get("trials")).isEmpty();
  }

  @Test
  void oneMoreCheckNeverMakesItMoreFragile() {
    Cli run =
        compare(
            "- {type: unique}",
            "- {type: unique}\n"
                + "      - {type: domain, column: id, max: 199, where: id > 150}\n"
                + "      - {type: fullness, column: id, where: fee = 1}",
            "--max-rise",
            0);

    assertThat(run.code()).isZero();
    assertThat(run.tree().get("verdict").asText()).startsWith("better protected");
    assertThat(run.tree().at("/checks/added")).hasSize(2);
  }

  @Test
  void changedRowsAreCountedAndFailNothing() {
    Cli doubled = compare("sum(amount) AS revenue", "2 * sum(amount) AS revenue");
    Cli narrowed = compare("least: 0", "least: 49", "--max-rise", "100%");

    assertThat(doubled.code()).isZero();
    assertThat(Cli.counts(doubled.tree().at("/rows/0"))).containsExactly(0, 2, 0, 0);
    assertThat(doubled.tree().at("/rows/0/columns/0/bias").asDouble()).isEqualTo(1);
    assertThat(narrowed.tree().get("rows").findValuesAsText("port"))
        .containsExactly("stg", "by_region");
    assertThat(Cli.counts(narrowed.tree().at("/rows/0"))).containsExactly(151, 0, 49, 0);
    assertThat(compare("least: 0", "least: 49", "--param", "least=20").tree().get("tried").asInt())
        .isZero();
  }

  @Test
  void itRunsOnlyWhatTheChangeCanAffect() {
    Cli run = compare("count(*) AS n", "count(1) AS n");

    assertThat(run.tree().get("tried").asInt()).isEqualTo(4);
    assertThat(run.tree().get("trials")).isEmpty();
    assertThat(compare("{type: fullness, column: amount}, ", "", "--select", "regions").code())
        .isZero();
    assertThat(
            compare("{type: fullness, column: amount}, ", "", "--select", "state:modified")
                .tree()
                .at("/trials/0/ports")
                .fieldNames())
        .toIterable()
        .containsExactly("stg");
  }

  @Test
  void aPortThatFailsInTheBaseAloneFailsNothing() {
    Path broken =
        folder.write("base.yaml", "source: data\n" + BASE.replace("count(*)", "count(nothing)"));
    Cli run = Cli.json("compare", folder.product(BASE), "--base", broken);
    Cli other = Cli.json("compare", broken, "--base", folder.product(BASE));

    assertThat(run.code()).isZero();
    assertThat(run.tree().get("failingInBase").fieldNames())
        .toIterable()
        .containsExactly("regions");
    assertThat(other.code()).isEqualTo(2);
    assertThat(other.tree().get("verdict").asText()).startsWith("cannot tell");
  }

  private static DbtProjects project(boolean hasTest) {
    DbtProjects project = new DbtProjects();
    project.source("raw", "sales").put("original_file_path", "models/sources.yml");
    project.model("stg", "SELECT id, shop, amount FROM @sales");
    project.model("by_shop", "SELECT shop, sum(amount) AS revenue FROM @stg GROUP BY shop");
    project.exposure("board", "@by_shop");
    if (hasTest) {
      project.singular("SELECT shop FROM @stg GROUP BY shop HAVING max(amount) > 50 * min(amount)");
    }
    return project;
  }

  private Cli compare(DbtProjects now, DbtProjects before, String outputs) {
    folder.write("main/target/manifest.json", before.tree().toString());
    return Cli.run(
        "compare",
        now.write(folder, "data", outputs),
        "--base",
        path.resolve("main"),
        "--format",
        "markdown");
  }

  @Test
  void theCommentNamesTheTestTheExposureTheFigureAndTheFile() {
    DbtProjects now = project(false);
    now.model("extra", "SELECT 1 AS one FROM @stg");
    Cli run = compare(now, project(true), "outputs: {extra: {weight: 2}}");

    assertThat(run.code()).isEqualTo(1);
    assertThat(run.out())
        .startsWith(
            "### p: more fragile, since values multiplied by 100 in sales.amount would now slip"
                + " through to by_shop.")
        .contains(
            "Checks removed: t1",
            "the exposure board",
            "revenue would be about 99% too high",
            "source raw.sales in models/sources.yml",
            "dbt_utils.accepted_range",
            "Ports added: extra");
  }

  @Test
  void theLastCheckOfATableIsMissedToo() {
    assertThat(compare(project(false), project(true), "").code()).isEqualTo(1);
  }

  @Test
  void aCheckThatCannotBeTriedDoesNotGoUnnoticed() {
    String url = "jdbc:sqlite:" + path.resolve("s.db");
    Folder.execute(url, "CREATE TABLE t (a INT)", "INSERT INTO t VALUES (1), (2)");
    String yaml =
        "source: " + url + "\ninputs: {t: {checks: [%s]}}\noutputs: {p: {sql: SELECT a FROM t}}";
    Path base =
        folder.write(
            "base.yaml",
            yaml.formatted("{type: consistency, column: a, condition: unlikely(a < 9)}"));
    Cli run = Cli.json("compare", folder.write("product.yaml", yaml.formatted("")), "--base", base);

    assertThat(run.code()).isEqualTo(1);
    assertThat(run.tree().get("doubts").fieldNames())
        .toIterable()
        .containsExactly("t.a.consistency");
  }

  @Test
  void aWayThatErrorsCannotBeFollowedAlongDoesNotPass() {
    DbtProjects now = project(true);
    now.node("stg").put("language", "python");
    folder.table("stg", "id,shop,amount", "1,1,1");
    Cli run = compare(now, project(true), "");

    assertThat(run.code()).isEqualTo(1);
    assertThat(run.out()).contains("Cannot tell for stg", "Python");
  }

  @Test
  void aBaseThatCannotServeIsRefused() {
    DbtProjects other = project(true);
    other.tree().withObject("/metadata").put("project_name", "q");
    DbtProjects partial = project(true);
    partial.node("stg").remove("compiled_code");

    assertThat(compare(project(true), other, "").err())
        .contains("is of the dbt project `q`, and not of `p`");
    assertThat(compare(project(true), partial, "").err())
        .contains("model stg has no compiled SQL", "dbt compile");
    assertThat(Cli.run("compare", path, "--base", path.resolve("none.json")).err())
        .contains("there is no product file or manifest at");
    assertThat(Cli.run("compare", folder.product(BASE), "--base", path.resolve("main")).err())
        .contains("is a dbt manifest");
    assertThat(Cli.run("compare", path, "--base", "models/shop").err())
        .contains("none of this product's ports");
  }
}
