package dev.sunstone.product;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multiset;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;

/** What {@code verify} is to show of a port. */
public record Property(String name, Place place, Demand demand) {
  static final ImmutableList<String> FIELDS =
      ImmutableList.of("contains", "unique", "unaffectedBy", "name");

  /** The kinds of property. */
  public sealed interface Demand {
    /** Its field in the product file. */
    default String kind() {
      return StringUtils.uncapitalize(getClass().getSimpleName());
    }
  }

  /** Every row of the query appears in the port's columns of the same names. */
  public record Contains(Text query) implements Demand {}

  /** No two rows agree on these columns. */
  public record Unique(List<Text> columns) implements Demand {}

  /** Repairing what this check flags changes no row. */
  public record UnaffectedBy(Text check) implements Demand {}

  /** An entry may hold several kinds. A name that is taken gets a number. */
  static List<Property> read(Yaml yaml) {
    List<Property> all = new ArrayList<>();
    Multiset<String> names = HashMultiset.create();
    for (Yaml entry : yaml.items()) {
      Yaml.Fields fields = entry.fields(FIELDS);
      List<Demand> demands = demands(fields);
      if (demands.isEmpty()) {
        throw Problem.input(
            entry.place(),
            "this property demands nothing. Give it `contains`, `unique` or `unaffectedBy`.");
      }
      for (Demand demand : demands) {
        String name = Objects.toString(fields.text("name"), usualName(demand));
        int before = names.add(name, 1);
        all.add(
            new Property(before == 0 ? name : name + "." + (before + 1), entry.place(), demand));
      }
    }
    return all;
  }

  private static List<Demand> demands(Yaml.Fields fields) {
    List<Demand> demands = new ArrayList<>();
    fields.optional("contains").ifPresent(query -> demands.add(new Contains(query.text())));
    List<Text> key = fields.list("unique", Yaml::text);
    if (!key.isEmpty()) {
      demands.add(new Unique(key));
    }
    demands.addAll(fields.list("unaffectedBy", check -> new UnaffectedBy(check.text())));
    return demands;
  }

  private static String usualName(Demand demand) {
    if (demand instanceof Unique unique) {
      return "unique (" + Sql.list(unique.columns, Text::value) + ")";
    }
    return demand instanceof UnaffectedBy own ? "unaffected by " + own.check : "contains";
  }
}
