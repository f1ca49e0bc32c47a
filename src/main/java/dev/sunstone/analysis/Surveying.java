package dev.sunstone.analysis;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sunstone.analysis.assess.EstimatedPort;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.assess.Run;
import dev.sunstone.analysis.assess.Scale;
import dev.sunstone.analysis.blame.Gain;
import dev.sunstone.analysis.blame.Ranking;
import dev.sunstone.analysis.figures.Figures;
import dev.sunstone.analysis.placement.Moved;
import dev.sunstone.analysis.rows.SuspectRows;
import dev.sunstone.check.TableCheck;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Sql;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Gathers a {@link Survey} while a product is estimated. */
final class Surveying {
  private static final int SUSPECT_ROWS = 10;
  private static final int FIGURE_COLUMNS = 3;
  private static final int FIGURE_ROWS = 6;
  private static final int SAMPLED_CHECKS = 20;

  private final Run run;
  private final boolean takesSamples;
  private final Map<String, Survey.Samples> samples = new HashMap<>();

  Surveying(Run run, boolean takesSamples) {
    this.run = run;
    this.takesSamples = takesSamples;
  }

  void add(EstimatedPort port) {
    if (takesSamples && port.measurement().isReached()) {
      samples.put(
          port.query().name(),
          new Survey.Samples(
              SuspectRows.of(port, Set.of(SuspectRows.Extra.CHECKS, SuspectRows.Extra.EXPECTED))
                  .list(SUSPECT_ROWS),
              figures(port)));
    }
  }

  Survey survey(Ranking ranking) {
    Map<String, TableCheck> checks = Maps.uniqueIndex(run.checks(), TableCheck::name);
    // After a port has lost the connection, nothing more can be asked.
    boolean canAsk =
        takesSamples
            && ranking.estimate().ports().stream()
                .noneMatch(
                    port -> port.error() != null && port.error().kind() == Problem.Kind.SOURCE);
    Map<String, Survey.Card> cards = new HashMap<>();
    int sampled = 0;
    for (Gain gain : ranking.gains()) {
      TableCheck check = requireNonNull(checks.get(gain.check().name()));
      Optional<Moved> origin = run.placement().originOf(check);
      boolean hasRows = canAsk && gain.check().flagged() > 0 && sampled++ < SAMPLED_CHECKS;
      cards.put(
          check.name(),
          new Survey.Card(
              origin.map(Moved::port).orElse(check.table().toString()),
              origin.map(Moved::declaration).or(check::declaration),
              check.table().toString(),
              Sql.map(check.columns(), CaseTwins.plain(check.table().columns())::get),
              hasRows ? Optional.of(new Evidence(run.engine(), check).rows()) : Optional.empty()));
    }
    return new Survey(ranking, samples, cards);
  }

  private static Map<String, RowList> figures(EstimatedPort port) {
    Map<String, RowList> figures = new LinkedHashMap<>();
    try {
      Stream.of(Scale.AMOUNT, Scale.RANK)
          .flatMap(scale -> port.measurement().off(scale).stream())
          .limit(FIGURE_COLUMNS)
          .forEach(
              column ->
                  figures.put(
                      column.name(),
                      new Figures(
                              port,
                              new Figures.Choice(
                                  List.of(port.query().text().withValue(column.name())), null))
                          .list(FIGURE_ROWS)));
    } catch (Problem keyTellsNoRowsApart) {
      keyTellsNoRowsApart.rethrowIfOfSource();
    }
    return figures;
  }
}
