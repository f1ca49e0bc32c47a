package dev.sunstone.product;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import dev.sunstone.dbt.DbtProject;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Reads a product file. */
public final class ProductReader {
  private static final String FORMAT_VERSION = "1";
  private static final int LONGEST_CHAIN = 50;

  static final ImmutableList<String> FIELDS =
      ImmutableList.of(
          "version",
          "name",
          "source",
          "dbt",
          "user",
          "password",
          "scratch",
          "prior",
          "params",
          "inputs",
          "outputs",
          "monitor",
          "stage");

  static final ImmutableList<String> INPUT_FIELDS =
      ImmutableList.of("key", "where", "types", "csv", "given", "reviewed", "checks", "from");

  private final Path folder;
  private final Map<Path, Product> read;
  private final List<Path> readers;

  /**
   * Takes the products of the mesh that are read already, and the chain of those that wait for this
   * one.
   */
  private ProductReader(Path folder, Map<Path, Product> read, List<Path> readers) {
    this.folder = folder;
    this.read = read;
    this.readers = readers;
  }

  public static Product read(Path path) {
    return new ProductReader(Path.of(""), new HashMap<>(), List.of())
        .read(path, Place.option("PRODUCT"));
  }

  /** A product file over another manifest. What it says of models that this lacks is left out. */
  static Product withModels(Path file, DbtProject models) {
    return new ProductReader(file.resolveSibling(""), new HashMap<>(), List.of(file))
        .product(
            file, Yaml.parse(file, TextFile.read(file, Place.option("PRODUCT"))), null, models);
  }

  /**
   * A product that is, or would be, in this file.
   *
   * @param source what takes the place of its `source`, which it then need not have
   */
  public static Product parse(Path file, String content, SourceSpec source) {
    return new ProductReader(
            file.resolveSibling(""), new HashMap<>(), List.of(TextFile.realPath(file)))
        .product(file, Yaml.parse(file, content), source, null);
  }

  private Product read(Path path, Place named) {
    Path file = Files.isDirectory(path) ? path.resolve("product.yaml") : path;
    String content = TextFile.read(file, named);
    Path real = TextFile.realPath(file);
    List<Path> chain = Stream.concat(readers.stream(), Stream.of(real)).toList();
    if (readers.contains(real)) {
      Path here = Path.of("").toAbsolutePath();
      String loop =
          Util.skip(chain, chain.indexOf(real)).stream()
              .map(each -> (each.startsWith(here) ? here.relativize(each) : each).toString())
              .collect(joining(" -> "));
      throw Problem.input(
          named, "the products read each other in a loop: " + loop + ". Remove one `from`.");
    }
    if (chain.size() > LONGEST_CHAIN) {
      throw Problem.input(
          named,
          "more than " + LONGEST_CHAIN + " products read one another in a row. Shorten the chain.");
    }
    Product product = read.get(real);
    if (product == null) {
      product =
          new ProductReader(file.resolveSibling(""), read, chain)
              .product(file, Yaml.parse(file, content), null, null);
      read.put(real, product);
    }
    return product;
  }

  private Product product(
      Path file, Yaml root, @Nullable SourceSpec given, @Nullable DbtProject models) {
    // A later format has fields that this one lacks, so the version is the better complaint.
    root.entries().forEach(ProductReader::requireKnownVersion);
    Yaml.Fields fields = root.fields(FIELDS);
    Text name = fields.text("name");
    Map<String, Object> parameters = new LinkedHashMap<>();
    fields
        .map("params", value -> parameter(value, file))
        .forEach((parameter, value) -> parameters.put(parameter.value(), value));
    Product.Prior prior = fields.get("prior", ProductReader::prior, Product.Prior.LEARNED);
    List<Input> inputs = new ArrayList<>();
    List<Upstream> upstreams = new ArrayList<>();
    for (Map.Entry<Text, Yaml> input : fields.map("inputs", yaml -> yaml).entrySet()) {
      Set<Text> names = input.getValue().entries().keySet();
      if (names.stream().anyMatch(field -> field.value().equalsIgnoreCase("from"))) {
        upstreams.add(upstream(input.getKey(), input.getValue()));
      } else {
        inputs.add(input(input.getKey(), input.getValue(), prior));
      }
    }
    DbtProject dbt = models != null ? models : fields.get("dbt", path -> manifest(path.text()));
    OutputReader outputs = new OutputReader(folder, dbt);
    Map<Text, Yaml> declared = fields.map("outputs", yaml -> yaml);
    List<Output> ports =
        outputs.read(models == null ? declared : Maps.filterEntries(declared, outputs::canRead));
    String usual = dbt == null ? MoreFiles.getNameWithoutExtension(file) : dbt.name();
    return new Product(
        name == null ? usual : name.value(),
        Util.last(readers),
        given == null ? source(fields, inputs.isEmpty() && !upstreams.isEmpty()) : given,
        prior,
        new Parameters(parameters),
        inputs,
        upstreams,
        ports,
        ports,
        fields.get("monitor", own -> ServiceLevels.read(own, folder, ports), ServiceLevels.DEFAULT),
        fields.get("stage", own -> Staging.read(own, folder)),
        dbt);
  }

  private DbtProject manifest(Text path) {
    return DbtProject.read(folder.resolve(path.value()), path.place());
  }

  /** A product that reads only others needs no source, and gets one with no tables. */
  private SourceSpec source(Yaml.Fields fields, boolean readsOnlyOthers) {
    Text location =
        readsOnlyOthers && !fields.has("source")
            ? new Text("", fields.owner().place())
            : fields.required("source").text();
    return new SourceSpec(
        location,
        folder,
        fields.text("user"),
        fields.text("password"),
        fields.text("scratch"),
        null);
  }

  /**
   * Quotes keep a value text, except around a date in JSON, which has no other way to write one.
   */
  private static Object parameter(Yaml yaml, Path file) {
    Object typed = Parameters.typed(yaml.text().value());
    boolean isJsonDate =
        typed instanceof Temporal && file.toString().toLowerCase(Locale.ROOT).endsWith(".json");
    return yaml.isQuoted() && !isJsonDate ? yaml.text().value() : typed;
  }

  private static void requireKnownVersion(Text field, Yaml value) {
    if (field.value().equalsIgnoreCase("version") && !value.text().value().equals(FORMAT_VERSION)) {
      throw Problem.input(
          value.place(),
          "this Sunstone reads version %s of the product file, not %s. Upgrade Sunstone, or correct `version`."
              .formatted(FORMAT_VERSION, value.text()));
    }
  }

  private static Product.Prior prior(Yaml yaml) {
    return yaml.oneOf(List.of(Product.Prior.values()), "unknown prior");
  }

  private Upstream upstream(Text name, Yaml yaml) {
    Yaml.Fields fields = yaml.fields(INPUT_FIELDS);
    for (String field : fields.values().keySet()) {
      if (!field.matches("from|where")) {
        String reason = "an input with `from` has the errors of its own product, and takes no `";
        throw Problem.input(fields.required(field).place(), reason + field + "`. Put that there.");
      }
    }
    Text from = fields.required("from").text();
    int mark = from.value().lastIndexOf('#');
    if (mark < 1) {
      throw Problem.input(
          from.place(),
          "`from` names a product file and a port. Write ../sales/product.yaml#orders.");
    }
    Product product = read(folder.resolve(from.value().substring(0, mark).strip()), from.place());
    Text wanted = from.withValue(from.value().substring(mark + 1).strip());
    String lacks = "product " + product.name() + " has no port";
    Output port = Names.pick(wanted, product.ports(), Output::name, lacks);
    return new Upstream(name, product, port, fields.sql("where"));
  }

  private Input input(Text table, Yaml yaml, Product.Prior prior) {
    Yaml.Fields fields = yaml.fields(INPUT_FIELDS);
    return new Input(
        table,
        fields.list("key", Yaml::text),
        fields.sql("where"),
        fields.map("types", Yaml::text),
        fields.get("csv", CsvOptions::read, CsvOptions.DEFAULT),
        fields.map("given", Yaml::texts),
        fields.list("reviewed", sheet -> inFolder(sheet.text())),
        fields.list("checks", check -> CheckReader.read(check, false)),
        new Input.Owner(null, prior));
  }

  private Text inFolder(Text path) {
    return path.withValue(folder.resolve(path.value()).toString());
  }
}
