package dev.sunstone.connector.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warnings;
import dev.sunstone.sql.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A file with one JSON object on each line. DuckDB reads it, but is told the types: it would guess
 * the order of a date and round a long id.
 */
record JsonLines(Path file) {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(100).build())
          .build();

  RawTable read(EmbeddedEngine engine, Warnings warnings) {
    List<JsonField> fields = fields();
    Set<Integer> untyped = new HashSet<>();
    List<String> columns = new ArrayList<>();
    for (JsonField field : fields) {
      boolean isTyped = field.saysItsType();
      if (!isTyped) {
        untyped.add(columns.size());
      } else if (field.losesDigits()) {
        warnings.add(
            "digits-lost",
            "%s: a field inside %s holds whole numbers whose last digits a double loses. Save them as strings."
                .formatted(file, field.name()));
      }
      columns.add(Sql.string(field.name()) + ": " + Sql.string(isTyped ? field.type() : "VARCHAR"));
    }
    return new RawTable(
        engine.store(
            "SELECT * FROM read_json(%s, format = 'newline_delimited', records = true, hive_partitioning = false, columns = {%s}) AS lines(%s)"
                .formatted(
                    RawTable.literal(file),
                    Sql.list(columns),
                    Sql.list(Sql.columns(fields.size())))),
        Sql.map(fields, JsonField::name),
        untyped,
        Set.of(),
        true,
        RawTable.Origin.TYPED);
  }

  private List<JsonField> fields() {
    JsonField line = JsonField.root();
    try (JsonParser parser = JSON.createParser(FileListing.unpacked(file))) {
      try {
        while (parser.nextToken() != null) {
          if (parser.currentToken() != JsonToken.START_OBJECT) {
            throw fault(parser, "this line is not an object. Write one object on each line.");
          }
          line.add(parser);
        }
      } catch (JsonField.Unreadable e) {
        throw fault(parser, String.valueOf(e.getMessage()));
      } catch (JsonProcessingException e) {
        throw fault(parser, "this is not JSON (" + e.getOriginalMessage() + "). Correct the line.");
      }
    } catch (IOException e) {
      throw FileListing.unreadable(file, e);
    }
    if (line.fields().isEmpty()) {
      throw Problem.inFile(file, "no line has a field. A table needs at least one.");
    }
    return line.fields();
  }

  private Problem fault(JsonParser parser, String message) {
    return Problem.input(new Place(file.toString(), parser.currentLocation().getLineNr()), message);
  }
}
