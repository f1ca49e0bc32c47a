package dev.sunstone.product;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Doubles;
import dev.sunstone.dbt.DbtProject;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Sql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads {@code outputs}, which under {@code dbt} add to the models. */
record OutputReader(Path folder, @Nullable DbtProject dbt) {
  static final ImmutableList<String> FIELDS =
      ImmutableList.of(
          "sql",
          "sqlFile",
          "key",
          "weight",
          "tolerance",
          "failUnder",
          "maxError",
          "properties",
          "checks");

  List<Output> read(Map<Text, Yaml> declared) {
    List<DbtProject.Model> models = dbt == null ? List.of() : dbt.models();
    List<String> names = Sql.map(models, DbtProject.Model::name);
    List<Output> ports = new ArrayList<>();
    for (DbtProject.Model model : models) {
      ports.add(port(model.name(), model, Yaml.of(Map.of(), model.sql().place()).fields(FIELDS)));
    }
    declared.forEach(
        (name, yaml) -> {
          Yaml.Fields fields = yaml.fields(FIELDS);
          boolean hasSql = fields.has("sql") || fields.has("sqlFile");
          if (dbt == null || (hasSql && Names.matches(name.value(), names).isEmpty())) {
            ports.add(port(name.value(), null, fields));
          } else {
            int at = Names.find(name, names, "this port has no `sql`, and dbt has no model");
            ports.set(at, port(names.get(at), models.get(at), fields));
          }
        });
    return List.copyOf(ports);
  }

  /** Whether an entry has SQL of its own, or names a model. */
  boolean canRead(Map.Entry<Text, Yaml> port) {
    Yaml.Fields fields = port.getValue().fields(FIELDS);
    return fields.has("sql")
        || fields.has("sqlFile")
        || (dbt != null
            && dbt.models().stream()
                .anyMatch(model -> model.name().equalsIgnoreCase(port.getKey().value())));
  }

  private Output port(String name, DbtProject.@Nullable Model model, Yaml.Fields fields) {
    Text sqlFile = fields.text("sqlFile");
    if (sqlFile != null && fields.has("sql")) {
      throw Problem.input(
          sqlFile.place(), "port " + name + " has both `sql` and `sqlFile`. Keep one.");
    }
    return new Output(
        name,
        sqlFile != null
            ? readSql(sqlFile)
            : model != null && !fields.has("sql") ? model.sql() : fields.required("sql").text(),
        fields.get("key", Yaml::texts),
        fields.get(
            "weight", own -> weight(own.text()), model == null || model.isScored() ? 1.0 : 0.0),
        fields.map("tolerance", value -> Tolerance.parse(value.text())),
        fields.get("failUnder", Yaml::share),
        fields.map("maxError", Yaml::share),
        fields.get("properties", Property::read, List.of()),
        fields.list("checks", check -> CheckReader.read(check, true)),
        false);
  }

  private Text readSql(Text named) {
    Path file = folder.resolve(named.value());
    return new Text(TextFile.read(file, named.place()), new Place(file.toString(), 1), true);
  }

  /** Every dbt model is a port, so there a weight of 0 is the way to leave one out of the score. */
  private double weight(Text text) {
    Double weight = Doubles.tryParse(text.value());
    if (weight == null || !Double.isFinite(weight) || weight < 0 || (weight == 0 && dbt == null)) {
      throw Problem.input(
          text.place(), "`" + text + "` is no weight. Give a positive number, such as 2.");
    }
    return weight;
  }
}
