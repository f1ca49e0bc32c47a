package dev.sunstone.connector.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Maps;
import dev.sunstone.connector.Engine;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Sql;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Files with one JSON object on each line. Their values reach the engine as text, since its own
 * reader guesses the order of a date and rounds a long number.
 */
final class JsonLines {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(100).build())
          .build();

  private interface LineReader<E extends Exception> {
    void read(JsonParser parser) throws IOException, E;
  }

  private final FileReading reading;
  private final List<Path> files;
  private final JsonField line = JsonField.root();

  JsonLines(FileReading reading, List<Path> files) {
    this.reading = reading;
    this.files = files;
  }

  /** A table for each file, with the fields of them all. */
  List<RawTable> read() {
    files.forEach(file -> JsonLines.<RuntimeException>eachLine(file, line::add));
    if (line.fields().isEmpty()) {
      throw Problem.inFile(files.get(0), "no line has a field. A table needs at least one.");
    }
    Declared declared = reading.declared();
    declared.checked().forEach(path -> line.expect(path, declared.isBounded(path)));
    List<JsonField> fields = line.fields();
    List<RawTable.Field> columns = new ArrayList<>();
    List<String> values = new ArrayList<>();
    for (JsonField field : fields) {
      String cell = Sql.column(values.size());
      values.add(
          field.isNested()
              ? "json_transform(%s, %s)"
                  .formatted(cell, Sql.string(new TextNode(field.type()).toString()))
              : cell);
      boolean isTyped = field.isNested() || field.isText();
      columns.add(
          new RawTable.Field(field.name(), isTyped ? Set.of() : Set.of(RawTable.Trait.UNTYPED)));
      if (field.isNested() && field.losesDigits()) {
        reading.warn(
            "digits-lost",
            "%s: a field inside %s holds numbers whose last digits a double loses. Save them as strings."
                .formatted(reading.file(), field.name()));
      }
    }
    String select = "(SELECT " + Sql.list(Sql.asColumns(values)) + " FROM ";
    return files.stream()
        .map(file -> load(file, fields))
        .map(
            table ->
                new RawTable(select + table + ")", columns, List.of(table), RawTable.Origin.TYPED))
        .toList();
  }

  private String load(Path file, List<JsonField> fields) {
    Map<String, Integer> positions =
        Maps.uniqueIndex(Util.range(fields.size()), i -> fields.get(i).name());
    List<@Nullable String> row = new ArrayList<>(Collections.nCopies(fields.size(), null));
    Engine.RowWriter rows =
        sink ->
            JsonLines.<SQLException>eachLine(
                file,
                parser -> {
                  Collections.fill(row, null);
                  while (parser.nextToken() == JsonToken.FIELD_NAME) {
                    Integer position = positions.get(parser.currentName());
                    if (position == null) {
                      throw Problem.source("the file changed while it was read. Run again.", null);
                    }
                    parser.nextToken();
                    row.set(position, text(fields.get(position), parser));
                  }
                  sink.add(row);
                });
    return reading.engine().load(fields.size(), rows).sql();
  }

  /** An empty text is NULL, as an empty cell of a CSV file is. */
  private static @Nullable String text(JsonField field, JsonParser parser) throws IOException {
    if (parser.currentToken().isScalarValue()) {
      return JsonField.isEmpty(parser) ? null : parser.getText();
    }
    StringWriter text = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(text)) {
      field.copy(parser, out);
    }
    return text.toString();
  }

  /** A failure of the engine is passed on, since it is no fault of the file's. */
  private static <E extends Exception> void eachLine(Path file, LineReader<E> reader) throws E {
    try (JsonParser parser = JSON.createParser(FileListing.unpacked(file))) {
      try {
        while (parser.nextToken() != null) {
          if (parser.currentToken() != JsonToken.START_OBJECT) {
            throw Problem.input(
                place(file, parser), "this line is not an object. Write one object on each line.");
          }
          reader.read(parser);
        }
      } catch (Problem unreadable) {
        throw unreadable.at(place(file, parser));
      } catch (JsonProcessingException e) {
        throw Problem.input(
            place(file, parser),
            "this is not JSON (" + e.getOriginalMessage() + "). Correct the line.");
      }
    } catch (IOException e) {
      throw FileListing.unreadable(file, e);
    }
  }

  private static Place place(Path file, JsonParser parser) {
    return new Place(file.toString(), parser.currentLocation().getLineNr());
  }
}
