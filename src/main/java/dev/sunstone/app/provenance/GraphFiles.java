package dev.sunstone.app.provenance;

import com.apicatalog.jsonld.JsonLdError;
import com.apicatalog.jsonld.JsonLdErrorCode;
import com.apicatalog.jsonld.JsonLdOptions;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import org.apache.jena.atlas.RuntimeIOException;
import org.apache.jena.rdf.model.Model;
import org.apache.jena.rdf.model.ModelFactory;
import org.apache.jena.riot.Lang;
import org.apache.jena.riot.RDFFormat;
import org.apache.jena.riot.RDFParser;
import org.apache.jena.riot.RDFWriter;
import org.apache.jena.riot.RiotException;
import org.apache.jena.riot.lang.LangJSONLD11;
import org.apache.jena.riot.system.ErrorHandlerFactory;

/** Graphs as Turtle and JSON-LD. */
public final class GraphFiles {
  private static final long MOST_BYTES = 100_000_000;

  private GraphFiles() {}

  public static boolean isGraph(Path file) {
    return file.toString().matches("(?is).*\\.(ttl|turtle|jsonld)");
  }

  /** A graph with nothing but the vocabulary. */
  public static Model empty() {
    return Statements.vocabulary();
  }

  /** Adds a saved graph. A JSON-LD context that it only points to is not fetched. */
  public static void read(Path file, Model into) {
    Place place = new Place(file.toString(), 0);
    if (!Files.isRegularFile(file) || file.toFile().length() > MOST_BYTES) {
      throw Problem.input(
          place, "a saved graph is a file of at most " + MOST_BYTES + " bytes. Check the path.");
    }
    boolean isJson = file.toString().toLowerCase(Locale.ROOT).endsWith(".jsonld");
    JsonLdOptions offline =
        new JsonLdOptions(
            (url, options) -> {
              throw new JsonLdError(
                  JsonLdErrorCode.LOADING_REMOTE_CONTEXT_FAILED,
                  "its context is in another file, which Sunstone does not fetch");
            });
    Model saved = ModelFactory.createDefaultModel();
    try {
      RDFParser.source(file)
          .forceLang(isJson ? Lang.JSONLD : Lang.TURTLE)
          .set(LangJSONLD11.JSONLD_OPTIONS, offline)
          .errorHandler(ErrorHandlerFactory.errorHandlerNoLogging)
          .parse(saved);
    } catch (RiotException | RuntimeIOException | StackOverflowError e) {
      String reason = Objects.toString(e.getMessage(), "it is nested too deeply");
      throw Problem.input(
          place,
          "this cannot be read as %s (%s). Write it again with `sunstone provenance`."
              .formatted(isJson ? "JSON-LD" : "Turtle", reason));
    }
    into.add(saved);
  }

  public static String write(Model graph, boolean asJson) {
    return RDFWriter.source(graph)
        .format(asJson ? RDFFormat.JSONLD_PRETTY : RDFFormat.TURTLE_PRETTY)
        .asString();
  }
}
