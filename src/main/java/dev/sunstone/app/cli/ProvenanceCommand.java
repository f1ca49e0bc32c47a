package dev.sunstone.app.cli;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import dev.sunstone.analysis.Assessor;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.lineage.Lineage;
import dev.sunstone.app.provenance.Detail;
import dev.sunstone.app.provenance.GraphFiles;
import dev.sunstone.app.provenance.LineageEvents;
import dev.sunstone.app.provenance.ProvGraph;
import dev.sunstone.app.provenance.Sparql;
import dev.sunstone.app.report.RowsReport;
import dev.sunstone.connector.Activity;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.jena.rdf.model.Model;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "provenance",
    description =
        "How did each port come to be? As W3C PROV or OpenLineage, or as the answer to a question.")
@Formats({Format.TURTLE, Format.JSONLD, Format.OPENLINEAGE, Format.TEXT, Format.CSV, Format.JSON})
final class ProvenanceCommand extends AssessingCommand {
  private static final ImmutableList<Format> OF_GRAPHS =
      ImmutableList.of(Format.TURTLE, Format.JSONLD);
  private static final ImmutableList<Format> OF_ANSWERS =
      ImmutableList.of(Format.TEXT, Format.CSV, Format.JSON);

  @Mixin private PortChoice options = new PortChoice();
  @Mixin private MethodOptions method = new MethodOptions();

  @Parameters(
      index = "1..*",
      paramLabel = "MORE",
      description = "More products. A saved graph, in a .ttl or .jsonld file, can stand for any.")
  private List<Path> more = new ArrayList<>();

  @Option(
      names = "--detail",
      paramLabel = "GRAIN",
      description = "product, port or operator (the default).")
  private Detail detail = Detail.OPERATOR;

  @Option(
      names = "--agent",
      paramLabel = "NAME",
      description = "On whose behalf it runs. Default: the login's name.")
  private String agent = System.getProperty("user.name");

  @ArgGroup private @Nullable QuestionOptions question;

  private final List<Assessment> estimates = new ArrayList<>();

  @Override
  int operate(Activity activity) {
    List<Path> files = Stream.concat(Stream.of(options.file()), more.stream()).toList();
    Function<Assessor, String> work =
        assessor ->
            question == null
                ? describe(files, assessor)
                : answer(question.prepare(activity), files, assessor);
    write(assessing(activity, work));
    return estimates.stream().mapToInt(this::failures).reduce(doubts(), Math::max);
  }

  private String describe(List<Path> files, Assessor assessor) {
    List<Format> ofProducts = List.of(Format.TURTLE, Format.JSONLD, Format.OPENLINEAGE);
    Format format =
        formatAmong(files.stream().anyMatch(GraphFiles::isGraph) ? OF_GRAPHS : ofProducts);
    return format == Format.OPENLINEAGE
        ? files.stream()
            .map(file -> LineageEvents.of(trace(file, assessor, false), detail))
            .collect(joining())
        : GraphFiles.write(graph(files, assessor), format == Format.JSONLD);
  }

  private String answer(Function<Model, Sparql> asked, List<Path> files, Assessor assessor) {
    Model graph = graph(files, assessor);
    Sparql query = asked.apply(graph);
    return switch (formatAmong(query.givesGraph() ? OF_GRAPHS : OF_ANSWERS)) {
      case JSON -> query.json(graph);
      case CSV -> RowsReport.csv(query.rows(graph));
      case TEXT -> RowsReport.wholeText(query.rows(graph));
      default -> GraphFiles.write(query.graph(graph), format() == Format.JSONLD);
    };
  }

  private Model graph(List<Path> files, Assessor assessor) {
    Model graph = GraphFiles.empty();
    for (Path file : files) {
      if (GraphFiles.isGraph(file)) {
        GraphFiles.read(file, graph);
      } else {
        graph.add(ProvGraph.of(trace(file, assessor, detail == Detail.OPERATOR), detail, agent));
      }
    }
    return graph;
  }

  private Lineage trace(Path file, Assessor assessor, boolean explains) {
    Lineage lineage = assessor.trace(options.read(file), method.settings(), explains);
    estimates.add(lineage.estimate());
    return lineage;
  }
}
