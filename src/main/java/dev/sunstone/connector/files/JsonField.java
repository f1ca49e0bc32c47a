package dev.sunstone.connector.files;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sunstone.connector.TextCells;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Sql;
import java.io.IOException;
import java.time.YearMonth;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The kinds of value that one field of a JSON file has had, and the type that keeps them all. */
final class JsonField {
  private static final int MOST_FIELDS = 10_000;
  private static final Pattern NEAR_DATE = Pattern.compile(TextCells.ISO_DATE + ".*");
  private static final Pattern MOMENT =
      Pattern.compile(
          "(\\d{4}-(?:0[1-9]|1[0-2]))-(\\d\\d)"
              + "([T ](?:[01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(?:\\.\\d+)?(Z|[+-][01]\\d:[0-5]\\d)?)?");

  private enum Kind {
    BOOLEAN,
    /** A double holds it exactly. */
    INTEGER,
    LONG,
    WIDE,
    TOO_WIDE,
    FRACTION,
    DATE,
    TIMESTAMP,
    ZONED,
    /** It starts like a date, and is not plainly one. */
    NEAR_DATE,
    TEXT,
    OBJECT,
    LIST
  }

  private final String name;
  private final AtomicInteger fieldsInFile;
  private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
  private final Map<String, JsonField> fields = new LinkedHashMap<>();
  private @Nullable JsonField element;

  private JsonField(String name, AtomicInteger fieldsInFile) {
    this.name = name;
    this.fieldsInFile = fieldsInFile;
  }

  static JsonField root() {
    return new JsonField("", new AtomicInteger());
  }

  String name() {
    return name;
  }

  List<JsonField> fields() {
    return List.copyOf(fields.values());
  }

  /** Takes in the value at which the parser stands. */
  void add(JsonParser parser) throws IOException {
    switch (parser.currentToken()) {
      case START_OBJECT -> {
        kinds.add(Kind.OBJECT);
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
          JsonField field = field(parser.currentName());
          parser.nextToken();
          field.add(parser);
        }
      }
      case START_ARRAY -> {
        kinds.add(Kind.LIST);
        JsonField items = element == null ? new JsonField(name, fieldsInFile) : element;
        element = items;
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          items.add(parser);
        }
      }
      case VALUE_TRUE, VALUE_FALSE -> kinds.add(Kind.BOOLEAN);
      case VALUE_NUMBER_INT -> kinds.add(ofWholeNumber(parser));
      case VALUE_NUMBER_FLOAT -> kinds.add(Kind.FRACTION);
      case VALUE_STRING -> kinds.add(kinds.contains(Kind.TEXT) ? Kind.TEXT : of(parser.getText()));
      default -> {}
    }
  }

  /** Whether a column of it needs no typing of its texts, as a CSV file's would. */
  boolean saysItsType() {
    return only(Kind.BOOLEAN)
        || only(Kind.OBJECT)
        || only(Kind.LIST)
        || (kinds.contains(Kind.TEXT) && EnumSet.range(Kind.DATE, Kind.TEXT).containsAll(kinds));
  }

  String type() {
    if (kinds.isEmpty()) {
      return "VARCHAR";
    } else if (only(Kind.OBJECT) && !fields.isEmpty()) {
      return "STRUCT("
          + Sql.list(fields(), field -> Sql.name(field.name) + " " + field.type())
          + ")";
    } else if (only(Kind.LIST) && element != null) {
      return element.type() + "[]";
    } else if (only(Kind.INTEGER, Kind.LONG, Kind.WIDE)) {
      return kinds.contains(Kind.WIDE) ? "HUGEINT" : "BIGINT";
    } else if (isDouble()) {
      return "DOUBLE";
    } else if (only(Kind.DATE, Kind.TIMESTAMP)) {
      return only(Kind.DATE) ? "DATE" : "TIMESTAMP";
    }
    return only(Kind.ZONED) ? "TIMESTAMPTZ" : only(Kind.BOOLEAN) ? "BOOLEAN" : "VARCHAR";
  }

  boolean losesDigits() {
    return (isDouble() && !only(Kind.INTEGER, Kind.FRACTION))
        || (element != null && element.losesDigits())
        || fields.values().stream().anyMatch(JsonField::losesDigits);
  }

  private boolean isDouble() {
    return kinds.contains(Kind.FRACTION)
        && EnumSet.range(Kind.INTEGER, Kind.FRACTION).containsAll(kinds);
  }

  private boolean only(Kind... allowed) {
    return !kinds.isEmpty() && Set.of(allowed).containsAll(kinds);
  }

  private JsonField field(String key) {
    JsonField field = fields.get(key.toLowerCase(Locale.ROOT));
    if (field == null) {
      field = new JsonField(key, fieldsInFile);
      fields.put(key.toLowerCase(Locale.ROOT), field);
      fieldsInFile.incrementAndGet();
    }
    if (!field.name.equals(key)) {
      throw unreadable(
          "the keys `%s` and `%s` differ only in letter case. Spell them alike, or rename one."
              .formatted(field.name, key));
    }
    if (fieldsInFile.get() > MOST_FIELDS) {
      throw unreadable(
          "the file has over " + MOST_FIELDS + " different keys. Make values of those that vary.");
    }
    return field;
  }

  /** For valid JSON that no table can hold. The caller knows the line. */
  private static Problem unreadable(String advice) {
    return Problem.of(Problem.Kind.INPUT, advice, null);
  }

  private static Kind ofWholeNumber(JsonParser parser) throws IOException {
    int length = parser.getTextLength();
    if (length <= 15) {
      return Kind.INTEGER;
    }
    return parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER
        ? Kind.LONG
        : length <= 38 ? Kind.WIDE : Kind.TOO_WIDE;
  }

  private static Kind of(String text) {
    Matcher moment = MOMENT.matcher(text);
    if (!moment.matches()
        || !YearMonth.parse(moment.group(1)).isValidDay(Integer.parseInt(moment.group(2)))) {
      return NEAR_DATE.matcher(text).matches() ? Kind.NEAR_DATE : Kind.TEXT;
    }
    return moment.group(3) == null
        ? Kind.DATE
        : moment.group(4) == null ? Kind.TIMESTAMP : Kind.ZONED;
  }
}
