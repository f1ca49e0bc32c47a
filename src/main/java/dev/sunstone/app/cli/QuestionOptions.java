package dev.sunstone.app.cli;

import static java.util.Objects.requireNonNull;

import dev.sunstone.app.provenance.Question;
import dev.sunstone.app.provenance.Sparql;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Text;
import dev.sunstone.product.TextFile;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Function;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.jena.rdf.model.Model;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that ask something of a graph. One of them may be given. */
final class QuestionOptions {
  @Option(
      names = "--sparql",
      paramLabel = "QUERY",
      description = "A SPARQL query, or the name of a file that ends in .rq.")
  private @Nullable String sparql;

  @Option(
      names = "--activities-of",
      paramLabel = "AGENT",
      description = "What did this agent take part in?")
  private @Nullable String agent;

  @Option(
      names = "--sources-of",
      paramLabel = "DATASET",
      description = "What does this dataset come from?")
  private @Nullable String derived;

  @Option(
      names = "--process-of",
      paramLabel = "DATASET",
      description = "By what process was it made?")
  private @Nullable String made;

  /** A user's own query is parsed at once, so that a slip shows before the run. */
  Function<Model, Sparql> prepare(Activity activity) {
    if (sparql != null) {
      Text given = Text.option("--sparql", sparql);
      if (sparql.matches("[^{\\n]*\\.(rq|sparql)")) {
        given = new Text(TextFile.read(Path.of(sparql), given.place()), new Place(sparql, 0));
      }
      Sparql own = new Sparql(given, activity);
      return graph -> own;
    }
    Question question =
        agent != null ? Question.ACTIVITIES : derived != null ? Question.SOURCES : Question.PROCESS;
    String option = "--" + question.name().toLowerCase(Locale.ROOT) + "-of";
    Text subject =
        Text.option(option, requireNonNull(ObjectUtils.firstNonNull(agent, derived, made)));
    return graph -> new Sparql(question.about(subject, graph), activity);
  }
}
