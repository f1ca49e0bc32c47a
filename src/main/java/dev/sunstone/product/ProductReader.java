package dev.sunstone.product;

import com.google.common.primitives.Doubles;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Parameters;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.Temporal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Reads a product file. */
public final class ProductReader {
  private static final String FORMAT_VERSION = "1";

  private final Path folder;

  private ProductReader(Path folder) {
    this.folder = folder;
  }

  public static Product read(Path path) {
    Path file = Files.isDirectory(path) ? path.resolve("product.yaml") : path;
    Yaml root = Yaml.parse(file, TextFile.read(file, Place.option("PRODUCT")));
    return new ProductReader(file.resolveSibling("")).product(file, root);
  }

  private Product product(Path file, Yaml root) {
    // A later format has fields that this one lacks, so the version is the better complaint.
    root.entries().forEach(ProductReader::requireKnownVersion);
    Yaml.Fields fields =
        root.fields(
            List.of(
                "version",
                "name",
                "source",
                "user",
                "password",
                "prior",
                "params",
                "inputs",
                "outputs"));
    Text name = fields.text("name");
    Map<String, Object> parameters = new LinkedHashMap<>();
    fields
        .map("params", value -> parameter(value, file))
        .forEach((parameter, value) -> parameters.put(parameter.value(), value));
    return new Product(
        name == null
            ? com.google.common.io.Files.getNameWithoutExtension(file.toString())
            : name.value(),
        new SourceSpec(
            fields.required("source").text(), folder, fields.text("user"), fields.text("password")),
        fields.optional("prior").map(ProductReader::prior).orElse(Product.Prior.MARGINAL),
        new Parameters(parameters),
        each(fields, "inputs", ProductReader::input),
        each(fields, "outputs", this::output));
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
    return Names.find(yaml.text(), List.of("marginal", "learned"), "unknown prior") == 0
        ? Product.Prior.MARGINAL
        : Product.Prior.LEARNED;
  }

  private static <T> List<T> each(Yaml.Fields fields, String name, BiFunction<Text, Yaml, T> read) {
    return fields.map(name, yaml -> yaml).entrySet().stream()
        .map(entry -> read.apply(entry.getKey(), entry.getValue()))
        .toList();
  }

  private static Input input(Text table, Yaml yaml) {
    Yaml.Fields fields = yaml.fields(List.of("key", "where", "types", "csv", "given", "checks"));
    return new Input(
        table,
        fields.optional("key").map(Yaml::texts).orElse(List.of()),
        fields.sql("where"),
        fields.map("types", Yaml::text),
        fields.optional("csv").map(ProductReader::csv).orElse(CsvOptions.DEFAULT),
        fields.map("given", Yaml::texts),
        fields.optional("checks").map(Yaml::items).orElse(List.of()).stream()
            .map(CheckReader::read)
            .toList());
  }

  private static CsvOptions csv(Yaml yaml) {
    Yaml.Fields fields =
        yaml.fields(List.of("separator", "encoding", "decimal", "dateFormat", "nulls"));
    Function<String, Optional<String>> value =
        name -> fields.optional(name).map(v -> v.text().value());
    List<String> encodings = List.of("utf-8", "utf-16", "latin-1");
    return new CsvOptions(
        value.apply("separator").orElse(null),
        fields
            .optional("encoding")
            .map(v -> encodings.get(Names.find(v.text(), encodings, "unknown encoding")))
            .orElse(CsvOptions.DEFAULT.encoding()),
        fields
            .optional("decimal")
            .map(v -> Names.find(v.text(), List.of("point", "comma"), "unknown decimal mark") == 1)
            .orElse(false),
        value.apply("dateFormat").orElse(null),
        fields.optional("nulls").map(Yaml::items).orElse(List.of()).stream()
            .map(word -> word.isNull() ? "null" : word.text().value())
            .toList());
  }

  private Output output(Text name, Yaml yaml) {
    Yaml.Fields fields = yaml.fields(List.of("sql", "sqlFile", "key", "weight", "tolerance"));
    Text sqlFile = fields.text("sqlFile");
    if (sqlFile != null && fields.optional("sql").isPresent()) {
      throw Problem.input(
          sqlFile.place(), "port " + name + " has both `sql` and `sqlFile`. Keep one.");
    }
    return new Output(
        name.value(),
        sqlFile == null ? fields.required("sql").text() : readSql(sqlFile),
        fields.optional("key").map(Yaml::texts).orElse(null),
        fields.optional("weight").map(weight -> weight(weight.text())).orElse(1.0),
        fields.map("tolerance", value -> Tolerance.parse(value.text())));
  }

  private Text readSql(Text named) {
    Path file = folder.resolve(named.value());
    return new Text(TextFile.read(file, named.place()), new Place(file.toString(), 1), true);
  }

  private static double weight(Text text) {
    Double weight = Doubles.tryParse(text.value());
    if (weight == null || !Double.isFinite(weight) || weight <= 0) {
      throw Problem.input(
          text.place(), "`" + text + "` is no weight. Give a positive number, such as 2.");
    }
    return weight;
  }
}
