package dev.sunstone.connector.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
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

  RawTable read(FileReading reading) {
    List<JsonField> fields = fields();
    Set<Integer> untyped = new HashSet<>();
    List<String> columns = new ArrayList<>();
    for (JsonField field : fields) {
      boolean isTyped = field.saysItsType();
      if (!isTyped) {
        untyped.add(columns.size());
      } else if (field.losesDigits()) {
        reading.warn(
            "digits-lost",
            "%s: a field inside %s holds whole numbers whose last digits a double loses. Save them as strings."
                .formatted(file, field.name()));
      }
      columns.add(Sql.string(field.name()) + ": " + Sql.string(isTyped ? field.type() : "VARCHAR"));
    }
    String select =
        "SELECT * FROM read_json(%s, format = 'newline_delimited', records = true, hive_partitioning = false, columns = {%s}) AS lines(%s)"
            .formatted(
                RawTable.literal(file), Sql.list(columns), Sql.list(Sql.columns(fields.size())));
    String table = reading.engine().store(select);
    List<String> names = Sql.map(fields, JsonField::name);
    return new RawTable(table, names, untyped, Set.of(), true, RawTable.Origin.TYPED);
  }

  private List<JsonField> fields() {
    JsonField line = JsonField.root();
    try (JsonParser parser = JSON.createParser(FileListing.unpacked(file))) {
      try {
        while (parser.nextToken() != null) {
          if (parser.currentToken() != JsonToken.START_OBJECT) {
            throw Problem.input(
                place(parser), "this line is not an object. Write one object on each line.");
          }
          line.add(parser);
        }
      } catch (Problem unreadable) {
        throw unreadable.at(place(parser));
      } catch (JsonProcessingException e) {
        throw Problem.input(
            place(parser), "this is not JSON (" + e.getOriginalMessage() + "). Correct the line.");
      }
    } catch (IOException e) {
      throw FileListing.unreadable(file, e);
    }
    if (line.fields().isEmpty()) {
      throw Problem.inFile(file, "no line has a field. A table needs at least one.");
    }
    return line.fields();
  }

  private Place place(JsonParser parser) {
    return new Place(file.toString(), parser.currentLocation().getLineNr());
  }
}
