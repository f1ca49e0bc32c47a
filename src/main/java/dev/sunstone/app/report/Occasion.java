package dev.sunstone.app.report;

import com.google.common.base.Joiner;
import dev.sunstone.analysis.assess.Gates;
import dev.sunstone.catalog.Dataset;
import dev.sunstone.connector.Environment;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.sql.Sql;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The run that a page is about.
 *
 * @param showsData whether the page may hold values of the source
 */
public record Occasion(Product product, Instant at, Gates gates, boolean showsData) {
  /** Each heading with its text. */
  Map<String, String> facts() {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put(
        "Run on",
        DateTimeFormatter.ofPattern("uuuu-MM-dd 'at' HH:mm 'UTC'", Locale.ROOT)
            .format(at.atOffset(ZoneOffset.UTC)));
    List<String> sources = new ArrayList<>(List.of(source(product)));
    product.allUpstream().forEach(upstream -> sources.add(source(upstream)));
    sources.removeIf(String::isEmpty);
    facts.put("Source", Sql.list(sources));
    StringBuilder scope = new StringBuilder(ports());
    product.inputs().forEach(input -> scope.append(rows(input.table(), input.where())));
    product.upstreams().forEach(other -> scope.append(rows(other.name(), other.where())));
    facts.put("Scope", scope.toString());
    facts.put(
        "Parameters",
        Joiner.on(", ")
            .withKeyValueSeparator(" = ")
            .useForNull("null")
            .join(product.parameters().values()));
    facts.values().removeIf(String::isEmpty);
    return facts;
  }

  Output port(String name) {
    return product.outputs().stream()
        .filter(port -> port.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private String source(Product owner) {
    String location = Environment.expand(owner.source().location()).value();
    String shown = location.startsWith("jdbc:") ? Dataset.addressOf(location) : location;
    boolean isOwn = owner.file().equals(product.file());
    return isOwn || location.isEmpty() ? shown : shown + " (of " + product.nameOf(owner) + ")";
  }

  private String ports() {
    int all = product.ports().size();
    return !product.ports().containsAll(product.outputs())
        ? "A query, in place of the product's ports."
        : product.outputs().size() < all
            ? "Only " + product.outputs().size() + " of the " + all + " ports."
            : all == 1 ? "The one port." : "All " + all + " ports.";
  }

  private static String rows(Text table, @Nullable Text where) {
    return where == null
        ? ""
        : " Of " + table + ", only rows where " + SqlText.onOneLine(where.value()).strip() + ".";
  }
}
