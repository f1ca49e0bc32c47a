package dev.sunstone.product;

import com.google.common.base.CaseFormat;
import com.google.common.collect.ImmutableList;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Sql;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The {@code monitor} of a product file.
 *
 * @param sustain how long a breach is only a warning
 * @param retry the wait before a failing level's first retry
 * @param webhookFormat null if the webhook's host is to tell
 * @param portQuality the least quality of some ports, by their names
 * @param portErrors the largest relative errors of their columns
 */
public record ServiceLevels(
    Duration sustain,
    Duration retry,
    @Nullable Text webhook,
    @Nullable Chat webhookFormat,
    @Nullable Double quality,
    Map<String, Double> portQuality,
    Map<String, Map<Text, Double>> portErrors,
    Map<Text, OfTable> tables,
    Map<Text, Custom> custom) {
  private static final Duration USUAL_RETRY = Duration.ofMinutes(1);
  static final ServiceLevels DEFAULT = alerting(null, Optional.empty());
  static final ImmutableList<String> FIELDS =
      ImmutableList.of(
          "sustain",
          "retry",
          "webhook",
          "webhookFormat",
          "qualityAtLeast",
          "ports",
          "tables",
          "custom");
  static final ImmutableList<String> TABLE_FIELDS =
      ImmutableList.of("freshness", "completeness", "replica", "duplicatesAtMost");

  /** Whose form of message a webhook takes. */
  public enum Chat {
    SLACK,
    TEAMS,
    DISCORD,
    GOOGLE
  }

  /** What is asked of one table. */
  public record OfTable(
      @Nullable Freshness freshness,
      @Nullable Counterpart upstream,
      @Nullable Counterpart replica,
      @Nullable Double duplicates) {}

  /** The newest value of a column is no older than this. */
  public record Freshness(Text column, Duration within) {}

  /** Another table whose rows are counted. It is in the product's source unless it has its own. */
  public record Counterpart(
      @Nullable SourceSpec source, @Nullable Text table, @Nullable Text where, double atLeast) {}

  /** One value, and the constants or other values that it is compared with. */
  public record Custom(Text sql, Map<Relation, Text> bounds) {}

  /** How a custom value is to compare. */
  public enum Relation {
    AT_LEAST,
    AT_MOST,
    ABOVE,
    BELOW,
    EQUALS;

    private String field() {
      return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, name());
    }

    /** Takes the sign of the value minus the bound. */
    public boolean holds(int sign) {
      return switch (this) {
        case AT_LEAST -> sign >= 0;
        case AT_MOST -> sign <= 0;
        case ABOVE -> sign > 0;
        case BELOW -> sign < 0;
        case EQUALS -> sign == 0;
      };
    }

    @Override
    public String toString() {
      return this == EQUALS ? "exactly" : name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  static ServiceLevels read(Yaml yaml, Path folder, List<Output> ports) {
    Yaml.Fields fields = yaml.fields(FIELDS);

    Map<String, Double> portQuality = new LinkedHashMap<>();
    Map<String, Map<Text, Double>> portErrors = new LinkedHashMap<>();
    Map<Text, Yaml.Fields> byPort =
        fields.map("ports", port -> port.fields(List.of("qualityAtLeast", "maxError")));
    byPort.forEach(
        (port, own) -> {
          String name = Names.pick(port, ports, Output::name, "the product has no port").name();
          if (own.values().isEmpty()) {
            throw Problem.input(
                port.place(),
                "this asks nothing of " + name + ". Add `qualityAtLeast` or `maxError`.");
          }
          own.optional("qualityAtLeast").ifPresent(least -> portQuality.put(name, least.share()));
          portErrors.put(name, own.map("maxError", Yaml::share));
        });
    return new ServiceLevels(
        fields.get("sustain", time -> Durations.parse(time.text()), Duration.ZERO),
        fields.get("retry", time -> Durations.positive(time.text()), USUAL_RETRY),
        fields.text("webhook"),
        fields.get("webhookFormat", ServiceLevels::chat),
        fields.get("qualityAtLeast", Yaml::share),
        portQuality,
        portErrors,
        fields.map("tables", table -> table(table, folder)),
        fields.map("custom", ServiceLevels::custom));
  }

  /** A port's gate in a pipeline is its service level too, unless it has another. */
  public Optional<Double> leastQuality(Output port) {
    return Optional.ofNullable(portQuality.get(port.name()))
        .or(() -> Optional.ofNullable(port.failUnder()));
  }

  /** The same holds for each column's {@code maxError}. */
  public Map<Text, Double> maxError(Output port) {
    Map<Text, Double> own = portErrors.getOrDefault(port.name(), Map.of());
    List<String> replaced = Sql.map(own.keySet(), Text::value);
    Map<Text, Double> all = new LinkedHashMap<>(port.maxError());
    all.keySet().removeIf(column -> !Names.matches(column.value(), replaced).isEmpty());
    all.putAll(own);
    return all;
  }

  private static OfTable table(Yaml yaml, Path folder) {
    Yaml.Fields fields = yaml.fields(TABLE_FIELDS);
    return new OfTable(
        fields.get("freshness", ServiceLevels::freshness),
        fields.get("completeness", level -> counterpart(level, folder)),
        fields.get("replica", level -> counterpart(level, folder)),
        fields.get("duplicatesAtMost", Yaml::share));
  }

  private static Freshness freshness(Yaml yaml) {
    Yaml.Fields fields = yaml.fields(List.of("column", "within"));
    return new Freshness(
        fields.required("column").text(), Durations.positive(fields.required("within").text()));
  }

  private static Counterpart counterpart(Yaml yaml, Path folder) {
    Yaml.Fields fields =
        yaml.fields(List.of("table", "source", "user", "password", "where", "atLeast"));
    Text source = fields.text("source");
    return new Counterpart(
        source == null
            ? null
            : new SourceSpec(
                source, folder, fields.text("user"), fields.text("password"), null, null),
        source == null ? fields.required("table").text() : fields.text("table"),
        fields.sql("where"),
        fields.get("atLeast", Yaml::share, 1.0));
  }

  private static Custom custom(Yaml yaml) {
    Yaml.Fields fields =
        yaml.fields(Sql.concat(Sql.map(List.of(Relation.values()), Relation::field), "sql"));
    Map<Relation, Text> bounds = new LinkedHashMap<>();
    for (Relation relation : Relation.values()) {
      fields.optional(relation.field()).ifPresent(bound -> bounds.put(relation, bound.text()));
    }
    if (bounds.isEmpty()) {
      throw Problem.input(
          yaml.place(),
          "this value is compared with nothing. Add `atLeast`, `atMost`, `above`, `below` or"
              + " `equals`.");
    }
    return new Custom(fields.required("sql").text(), bounds);
  }

  /** No level, and where to tell that the product file is broken. */
  static ServiceLevels alerting(@Nullable Text webhook, Optional<Yaml> format) {
    Chat chat = format.map(ServiceLevels::chat).orElse(null);
    return new ServiceLevels(
        Duration.ZERO, USUAL_RETRY, webhook, chat, null, Map.of(), Map.of(), Map.of(), Map.of());
  }

  private static Chat chat(Yaml name) {
    return name.oneOf(List.of(Chat.values()), "unknown format");
  }
}
