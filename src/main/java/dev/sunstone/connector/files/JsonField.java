package dev.sunstone.connector.files;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sunstone.connector.TextCells;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Sql;
import java.io.IOException;
import java.math.BigDecimal;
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
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The kinds of value that one field of a JSON file has had, and the type that keeps them all. */
final class JsonField {
  private static final int MOST_FIELDS = 10_000;
  private static final Pattern NEAR_DATE =
      Pattern.compile(TextCells.ISO_DATE + ".*|" + Look.LOCAL_DATE.pattern());
  private static final Pattern NANOS = Pattern.compile("(1[7-9]|2[01])" + TextCells.NANOSECONDS);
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
    /** A moment that is finer than a microsecond. */
    NANOS,
    /** It may be a date, and is not plainly one in ISO's form. */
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
  private boolean isAssumed;
  private int wholeDigits;
  private int decimals;
  private boolean isTooLongForDouble;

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
    if (isEmpty(parser)) {
      return;
    }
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
      case VALUE_NUMBER_INT -> addNumber(ofWholeNumber(parser), parser);
      case VALUE_NUMBER_FLOAT -> addNumber(Kind.FRACTION, parser);
      case VALUE_STRING -> kinds.add(kinds.contains(Kind.TEXT) ? Kind.TEXT : of(parser.getText()));
      default -> {}
    }
  }

  private void addNumber(Kind kind, JsonParser parser) throws IOException {
    kinds.add(kind);
    if (parser.isNaN()) {
      wholeDigits = Short.MAX_VALUE;
      return;
    }
    BigDecimal number = parser.getDecimalValue();
    wholeDigits = Math.max(wholeDigits, number.precision() - number.scale());
    decimals = Math.max(decimals, number.scale());
    // A double prints with up to 17 digits, and holds a whole number of up to 15.
    isTooLongForDouble |=
        number.stripTrailingZeros().precision() > (kind == Kind.FRACTION ? 17 : 15);
  }

  static boolean isEmpty(JsonParser parser) throws IOException {
    return parser.hasToken(JsonToken.VALUE_NULL)
        || (parser.hasToken(JsonToken.VALUE_STRING) && parser.getTextLength() == 0);
  }

  /** Takes a checked path, which alone can tell what a field with no value would hold. */
  void expect(String path, boolean isNumber) {
    String key = StringUtils.substringBefore(path, ".");
    isAssumed |= fields.isEmpty();
    JsonField field = isAssumed ? field(key) : fields.get(key.toLowerCase(Locale.ROOT));
    kinds.add(Kind.OBJECT);
    if (field != null && !key.equals(path) && (field.kinds.isEmpty() || field.only(Kind.OBJECT))) {
      field.expect(StringUtils.substringAfter(path, "."), isNumber);
    } else if (field != null && field.kinds.isEmpty() && isNumber) {
      field.kinds.add(Kind.FRACTION);
    }
  }

  /** Copies the value at which the parser stands, with numbers in quotes to keep their digits. */
  void copy(JsonParser parser, JsonGenerator out) throws IOException {
    if (isEmpty(parser)) {
      out.writeNull();
    } else if (parser.currentToken().isScalarValue()) {
      out.writeString(parser.getText());
    } else if (!isNested()) {
      out.copyCurrentStructureExact(parser);
    } else if (element != null) {
      out.writeStartArray();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        element.copy(parser, out);
      }
      out.writeEndArray();
    } else {
      out.writeStartObject();
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        JsonField field = field(parser.currentName());
        out.writeFieldName(field.name);
        parser.nextToken();
        field.copy(parser, out);
      }
      out.writeEndObject();
    }
  }

  boolean isNested() {
    return (only(Kind.OBJECT) && !fields.isEmpty()) || only(Kind.LIST);
  }

  /** Whether its values are all strings, and some are no dates. "007" then stays as it is. */
  boolean isText() {
    return kinds.contains(Kind.TEXT) && EnumSet.range(Kind.DATE, Kind.TEXT).containsAll(kinds);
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
    } else if (hasFractions()) {
      return isDecimal() ? "DECIMAL(38," + decimals + ")" : "DOUBLE";
    } else if (only(Kind.DATE, Kind.TIMESTAMP)) {
      return only(Kind.DATE) ? "DATE" : "TIMESTAMP";
    } else if (kinds.contains(Kind.NANOS) && only(Kind.TIMESTAMP, Kind.ZONED, Kind.NANOS)) {
      return "TIMESTAMPTZ_NS";
    }
    return only(Kind.ZONED) ? "TIMESTAMPTZ" : only(Kind.BOOLEAN) ? "BOOLEAN" : "VARCHAR";
  }

  boolean losesDigits() {
    return (hasFractions() && isTooLongForDouble && !isDecimal())
        || (element != null && element.losesDigits())
        || fields.values().stream().anyMatch(JsonField::losesDigits);
  }

  private boolean hasFractions() {
    return kinds.contains(Kind.FRACTION)
        && EnumSet.range(Kind.INTEGER, Kind.FRACTION).containsAll(kinds);
  }

  private boolean isDecimal() {
    return isTooLongForDouble && (long) wholeDigits + decimals <= 38;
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
    if (NANOS.matcher(text).matches()) {
      return Kind.NANOS;
    }
    return moment.group(3) == null
        ? Kind.DATE
        : moment.group(4) == null ? Kind.TIMESTAMP : Kind.ZONED;
  }
}
