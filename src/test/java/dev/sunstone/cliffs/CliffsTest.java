package dev.sunstone.cliffs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sunstone.support.Cli;
import java.nio.file.Path;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Work grows no faster than the product does. It is counted, and the timeout only ends a hang. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CliffsTest {
  @TempDir Path path;

  @Test
  void joinedAggregatesMeetOnceInEachWorld() throws Exception {
    Shapes shapes = new Shapes(path);
    Work few = Work.of("assess", shapes.joinedAggregates(2, 80_000));
    Work many = Work.of("assess", shapes.joinedAggregates(6, 80_000));

    assertThat(many.rows()).isLessThan(5 * few.rows());
    assertAgreesWithRerun(shapes.joinedAggregates(4, 2_000));
  }

  @Test
  void soDoTheCopiesOfATableThatIsJoinedToItself() throws Exception {
    Shapes shapes = new Shapes(path);
    Work few = Work.of("assess", shapes.selfJoins(3, 2_000));
    Work many = Work.of("assess", shapes.selfJoins(9, 2_000));

    assertThat(many.rows()).isLessThan(5 * few.rows());
    assertAgreesWithRerun(shapes.selfJoins(4, 2_000));
  }

  @Test
  void aValueThatIsReadTwiceIsNotPastedTwice() throws Exception {
    Shapes shapes = new Shapes(path);
    Work few = Work.of("assess", shapes.chainedCases(3, 1_000), "--method", "worlds");
    Work many = Work.of("assess", shapes.chainedCases(12, 1_000), "--method", "worlds");

    assertThat(many.characters()).isLessThan(4 * few.characters());
    assertAgreesWithRerun(shapes.chainedCases(25, 1_000));
  }

  @Test
  void norIsItUnderSplit() {
    Cli run =
        Cli.json(
            "assess",
            new Shapes(path).chainedCases(12, 300),
            "--method",
            "split",
            "--worlds",
            1,
            "--trace");

    assertThat(run.port().get("method").asText()).isEqualTo("split");
    assertThat(run.err().lines().filter(line -> line.startsWith("SELECT")))
        .allMatch(line -> line.length() < 50_000);
  }

  @Test
  void aWideTableTakesNoJoinForEachColumn() throws Exception {
    Shapes shapes = new Shapes(path);
    Work few = Work.of("assess", shapes.wideTable(40, 400), "--worlds", 4, "--prior", "marginal");
    Work many = Work.of("assess", shapes.wideTable(160, 400), "--worlds", 4, "--prior", "marginal");

    assertThat(many.run().port().get("method").asText()).isEqualTo("worlds");
    assertThat(many.characters()).isLessThan(5 * few.characters());
    assertThat(StringUtils.countMatches(many.run().err(), " JOIN ")).isLessThan(20);
  }

  @Test
  void aChecksGainCostsWhatItsOwnFlagsTouch() throws Exception {
    Shapes shapes = new Shapes(path);
    Work few = Work.of("blame", shapes.wideTable(10, 1_000), "--worlds", 16, "--prior", "marginal");
    Work many =
        Work.of("blame", shapes.wideTable(40, 1_000), "--worlds", 16, "--prior", "marginal");

    assertThat(many.rows()).isLessThan(5 * few.rows());
    assertThat(many.statements()).isLessThan(5 * few.statements());
  }

  @Test
  void eachFurtherPortScansItsTableTwice() throws Exception {
    Shapes shapes = new Shapes(path);
    Work few = Work.of("assess", shapes.manyPorts(2, 1_000), "--worlds", 4);
    Work many = Work.of("assess", shapes.manyPorts(12, 1_000), "--worlds", 4);

    assertThat(many.scans() - few.scans())
        .as("for its own SQL, and for all its worlds")
        .isEqualTo(2 * 10);
  }

  @Test
  void thePageEvaluatesAScanOnceForAllPorts() throws Exception {
    Shapes shapes = new Shapes(path);
    // Only a draw takes fifty bits of a hash.
    ToLongFunction<Integer> drawing =
        ports ->
            Stream.of(
                    Cli.run(
                            "assess",
                            shapes.manyPorts(ports, 1_000),
                            "--worlds",
                            4,
                            "--format",
                            "html",
                            "--trace")
                        .err()
                        .split("(?m)^-- statement"))
                .filter(statement -> statement.contains(">> 14"))
                .count();

    assertThat(drawing.applyAsLong(12) - drawing.applyAsLong(2))
        .as("for each port, its own worlds and those of its aggregate")
        .isEqualTo(2 * 10);
  }

  @Test
  void aRunningTotalTakesAFewWorldsAtATime() throws Exception {
    Work work = Work.of("assess", new Shapes(path).runningTotal(70_000), "--prior", "marginal");

    assertThat(work.mostStored()).isBetween(70_000L, 4_100_000L);
  }

  @Test
  void aLongConditionAndManyBranchesHaveAPlan() {
    Shapes shapes = new Shapes(path);

    assertThat(
            Cli.json("explain", shapes.longOr(1_000, 100), "--no-run")
                .port()
                .findValuesAsText("operator"))
        .contains("FilterBoolean")
        .doesNotContain("Opaque");
    assertAgreesWithRerun(shapes.longOr(120, 1_000));
    assertAgreesWithRerun(shapes.manyBranches(30, 1_000));
  }

  private static void assertAgreesWithRerun(Path product) {
    JsonNode port = Cli.json("assess", product, "--worlds", 3).port();

    assertThat(port.get("method").asText()).isEqualTo("worlds");
    assertThat(Cli.counts(port))
        .containsExactly(
            Cli.counts(Cli.json("assess", product, "--worlds", 3, "--method", "rerun").port()));
  }
}
