package dev.sunstone.product;

import dev.sunstone.frontend.text.ReadOnlySql;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** A node of a YAML or JSON file that knows its line, and gives scalars as they were typed. */
public final class Yaml {
  private final String file;
  private final String label;
  private final Node node;

  private Yaml(String file, String label, Node node) {
    this.file = file;
    this.label = label;
    this.node = node;
  }

  public static Yaml parse(Path file, String content) {
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    // JSON may be indented with tabs, which YAML forbids. Its strings cannot hold a raw one.
    String yaml = content.stripLeading().startsWith("{") ? content.replace('\t', ' ') : content;
    try {
      Node root = new org.yaml.snakeyaml.Yaml(options).compose(new StringReader(yaml));
      if (root == null) {
        throw Problem.inFile(file, "the file is empty. Check its path, and that it was saved.");
      }
      return new Yaml(file.toString(), "the file", root);
    } catch (MarkedYAMLException e) {
      int line = e.getProblemMark().getLine();
      // The parser's words may quote the text.
      boolean isSecret =
          yaml.lines().skip(line).findFirst().orElse("").matches("(?i).*(password|jdbc:).*");
      throw Problem.input(
          new Place(file.toString(), line + 1),
          "this is not valid YAML"
              + (isSecret ? "" : ": " + e.getProblem())
              + ". Check the indentation, and quote text that holds `: ` or `#` or starts with a"
              + " symbol.");
    } catch (YAMLException e) {
      throw Problem.inFile(file, "this cannot be read as YAML: " + e.getMessage());
    }
  }

  /** Fields that come from elsewhere than a file's text. */
  static Yaml of(Map<String, Object> fields, Place place) {
    return new Yaml(place.origin(), "the check", new org.yaml.snakeyaml.Yaml().represent(fields));
  }

  public Place place() {
    return new Place(file, node.getStartMark() == null ? 0 : node.getStartMark().getLine() + 1);
  }

  public boolean isNull() {
    return node.getTag().equals(Tag.NULL);
  }

  boolean isQuoted() {
    return node instanceof ScalarNode scalar && !scalar.isPlain();
  }

  public Text text() {
    if (!(node instanceof ScalarNode scalar) || isNull()) {
      throw Problem.input(
          place(), label + " needs a single value. Quote it if it starts with [ or {.");
    }
    boolean block = scalar.getScalarStyle() == ScalarStyle.LITERAL;
    return new Text(scalar.getValue(), block ? place().plusLines(1) : place(), block);
  }

  /** A number from 0 to 1, which may be written as a percentage. */
  double share() {
    String text = text().value().strip();
    try {
      BigDecimal number = new BigDecimal(StringUtils.removeEnd(text, "%").strip());
      double share = (text.endsWith("%") ? number.movePointLeft(2) : number).doubleValue();
      if (share >= 0 && share <= 1) {
        return share;
      }
    } catch (NumberFormatException e) {
      // The message below says what to write.
    }
    throw Problem.input(place(), label + " is a share between 0 and 1. Write it as in 0.05 or 5%.");
  }

  /** The one of these constants that it names, in any letter case. */
  <T extends Enum<T>> T oneOf(List<T> choices, String lacks) {
    return Names.pick(text(), choices, each -> each.name().toLowerCase(Locale.ROOT), lacks);
  }

  /** The items of a list. A single value is a list of one. */
  public List<Yaml> items() {
    if (node instanceof SequenceNode sequence) {
      return sequence.getValue().stream()
          .map(item -> new Yaml(file, "an entry of " + label, item))
          .toList();
    }
    return List.of(this);
  }

  public List<Text> texts() {
    return items().stream().map(Yaml::text).toList();
  }

  /** The entries of a mapping whose names are the user's own. */
  public Map<Text, Yaml> entries() {
    if (isNull()) {
      return Map.of();
    }
    if (!(node instanceof MappingNode mapping)) {
      throw Problem.input(place(), label + " needs entries of the form `name: value`.");
    }
    Map<Text, Yaml> entries = new LinkedHashMap<>();
    Set<String> seen = new HashSet<>();
    for (NodeTuple tuple : mapping.getValue()) {
      Text name = new Yaml(file, "a name in " + label, tuple.getKeyNode()).text();
      if (!seen.add(name.value())) {
        throw Problem.input(
            name.place(), "`" + name + "` appears twice in " + label + ". Remove or rename one.");
      }
      entries.put(name, new Yaml(file, "`" + name + "`", tuple.getValueNode()));
    }
    return entries;
  }

  /** An entry of a mapping that may have any others. One with no value is absent. */
  public Optional<Yaml> get(String name) {
    return entries().entrySet().stream()
        .filter(
            entry -> entry.getKey().value().equalsIgnoreCase(name) && !entry.getValue().isNull())
        .map(Map.Entry::getValue)
        .findFirst();
  }

  public Optional<String> value(String name) {
    return get(name).map(yaml -> yaml.text().value());
  }

  public List<Yaml> list(String name) {
    return get(name).map(Yaml::items).orElse(List.of());
  }

  /** The entries of a mapping that may have only these names. */
  Fields fields(List<String> known) {
    Map<String, Yaml> fields = new HashMap<>();
    for (Map.Entry<Text, Yaml> entry : entries().entrySet()) {
      String field = known.get(Names.find(entry.getKey(), known, "unknown field"));
      if (!entry.getValue().isNull() && fields.put(field, entry.getValue()) != null) {
        throw Problem.input(entry.getKey().place(), "`" + field + "` appears twice. Remove one.");
      }
    }
    return new Fields(this, fields);
  }

  /** A mapping with known names. A field with no value is absent. */
  record Fields(Yaml owner, Map<String, Yaml> values) {
    Optional<Yaml> optional(String name) {
      return Optional.ofNullable(values.get(name));
    }

    Yaml required(String name) {
      return optional(name)
          .orElseThrow(
              () -> Problem.input(owner.place(), owner.label + " has no `" + name + "`. Add it."));
    }

    boolean has(String name) {
      return values.containsKey(name);
    }

    <T> @Nullable T get(String name, Function<Yaml, T> read) {
      return optional(name).map(read).orElse(null);
    }

    <T> T get(String name, Function<Yaml, T> read, T otherwise) {
      return optional(name).map(read).orElse(otherwise);
    }

    <T> List<T> list(String name, Function<Yaml, T> read) {
      return optional(name).map(Yaml::items).orElse(List.of()).stream().map(read).toList();
    }

    @Nullable Text text(String name) {
      return get(name, Yaml::text);
    }

    @Nullable Text sql(String name) {
      return optional(name).map(Yaml::text).map(ReadOnlySql::fragment).orElse(null);
    }

    <T> Map<Text, T> map(String name, Function<Yaml, T> read) {
      Map<Text, T> result = new LinkedHashMap<>();
      optional(name)
          .ifPresent(yaml -> yaml.entries().forEach((k, v) -> result.put(k, read.apply(v))));
      return result;
    }
  }
}
