package dev.sunstone.analysis.proof;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Spells terms and formulas in B, and collects the tables, constants and functions that they use.
 */
final class BNotation {
  static final String VALUE = "VALUE";
  static final String NULL = "null_value";

  private final Map<LabelledTable, String> tables = new LinkedHashMap<>();
  private final Map<Term.Symbol, String> constants = new LinkedHashMap<>();
  private final List<String> declarations = new ArrayList<>();
  private final Set<String> taken = new HashSet<>();

  /** A new identifier. B's are ASCII, and the prefix keeps it from being a keyword. */
  String identifier(String prefix, String name) {
    return identifier(prefix, name, taken);
  }

  static List<String> fields(List<Column> columns) {
    Set<String> used = new HashSet<>();
    return Sql.map(columns, column -> identifier("c", column.name(), used));
  }

  static String comment(String text) {
    return "/* " + text.replace("*/", "* /").replaceAll("[\\s\\p{Cntrl}]+", " ") + " */";
  }

  Map<LabelledTable, String> tables() {
    return tables;
  }

  List<String> constants() {
    return Sql.concat(List.of(NULL, "less"), List.copyOf(constants.values()));
  }

  /**
   * What is known of the constants: their types, that literals differ, and how they are ordered.
   */
  List<String> properties() {
    List<String> all =
        new ArrayList<>(
            List.of(
                NULL + " : " + VALUE,
                "less : VALUE <-> VALUE",
                "(less ; less) <: less",
                "less /\\ id(VALUE) = {}"));
    all.addAll(declarations);
    List<Term.Literal> literals =
        Lists.newArrayList(Iterables.filter(constants.keySet(), Term.Literal.class));
    all.add(
        "card({"
            + Sql.list(Sql.concat(Sql.map(literals, this::nameOf), NULL))
            + "}) = "
            + (literals.size() + 1));
    for (Term.Literal low : literals) {
      literals.stream()
          .filter(low::isBelow)
          .reduce((one, other) -> other.isBelow(one) ? other : one)
          .ifPresent(next -> all.add("(" + nameOf(low) + " |-> " + nameOf(next) + ") : less"));
    }
    return all;
  }

  String term(Term term) {
    if (term.symbol instanceof Term.Row row) {
      return "row_" + row.number();
    } else if (term.symbol instanceof Term.Cell cell) {
      Term row = term.operands.get(0);
      return term(row) + "'" + fields(((Term.Row) row.symbol).table().columns()).get(cell.column());
    } else if (term.symbol instanceof Term.Kept kept) {
      return term(term.operands.get(kept.operand()));
    } else if (term.symbol.equals(Term.Literal.NULL)) {
      return NULL;
    }
    String name = constants.computeIfAbsent(term.symbol, absent -> declare(term));
    return term.operands.isEmpty() ? name : name + "(" + Sql.list(term.operands, this::term) + ")";
  }

  /** Says that the derivation has rows for which {@code more} holds too. */
  String exists(Derivation way, List<String> more) {
    String body = all(Sql.concat(premises(way), more));
    return way.rows().isEmpty()
        ? body
        : "#(" + Sql.list(way.rows(), this::term) + ").(" + body + ")";
  }

  String forAll(Derivation way, String conclusion) {
    return (way.rows().isEmpty() ? "" : "!(" + Sql.list(way.rows(), this::term) + ").")
        + "("
        + all(premises(way))
        + "\n      => "
        + conclusion
        + ")";
  }

  static String all(List<String> parts) {
    return parts.isEmpty() ? "0 = 0" : String.join(" & ", parts);
  }

  static String any(List<String> parts, String separator) {
    return parts.isEmpty()
        ? "0 = 1"
        : "(" + String.join(separator, Sql.map(parts, part -> "(" + part + ")")) + ")";
  }

  private List<String> premises(Derivation way) {
    List<String> premises = new ArrayList<>();
    for (Term row : way.rows()) {
      LabelledTable table = ((Term.Row) row.symbol).table();
      String input = tables.computeIfAbsent(table, own -> identifier("input", own.toString()));
      premises.add(term(row) + " : " + input);
    }
    for (Formula condition : way.conditions()) {
      if (!(condition instanceof Formula.Partner partner && partner.excluded().isEmpty())) {
        premises.add(formula(condition));
      }
    }
    return premises;
  }

  private String formula(Formula formula) {
    if (formula instanceof Formula.All each) {
      return all(Sql.map(each.parts(), this::formula));
    } else if (formula instanceof Formula.Any some) {
      return any(Sql.map(some.parts(), this::formula), " or ");
    } else if (formula instanceof Formula.Partner partner) {
      return "not(" + any(Sql.map(partner.excluded(), way -> exists(way, List.of())), " or ") + ")";
    }
    Formula.Comparison comparison = (Formula.Comparison) formula;
    String left = term(comparison.left());
    String right = term(comparison.right());
    List<String> present =
        Stream.of(comparison.left(), comparison.right())
            .distinct()
            .filter(
                side ->
                    !(side.symbol instanceof Term.Literal) || side.symbol.equals(Term.Literal.NULL))
            .map(side -> term(side) + " /= " + NULL)
            .toList();
    String below = "(" + left + " |-> " + right + ") : less";
    return switch (comparison.relation()) {
      case SAME -> left + " = " + right;
      case EQUAL -> all(left.equals(right) ? present : Sql.concat(present, left + " = " + right));
      case UNEQUAL -> all(Sql.concat(present, left + " /= " + right));
      case BELOW -> all(Sql.concat(present, below));
      case AT_MOST -> all(Sql.concat(present, "(" + below + " or " + left + " = " + right + ")"));
    };
  }

  private String declare(Term term) {
    String sql =
        term.symbol instanceof Term.Literal literal
            ? literal.value() instanceof BigDecimal number
                ? number.toPlainString()
                : literal.value().toString()
            : term.symbol instanceof Term.Call call ? call.sql() : "cast";
    boolean isConstant = term.operands.isEmpty();
    String name = identifier(isConstant ? "value" : "fn", sql.replaceAll("\\?\\d+", ""));
    String from = String.join(" * ", Collections.nCopies(term.operands.size(), VALUE)) + " --> ";
    declarations.add(name + " : " + (isConstant ? "" : from) + VALUE + " " + comment(sql));
    return name;
  }

  private String nameOf(Term.Literal literal) {
    return requireNonNull(constants.get(literal));
  }

  private static String identifier(String prefix, String name, Set<String> used) {
    String stem =
        StringUtils.stripEnd(
            (prefix + "_" + StringUtils.left(name, 40)).replaceAll("[^A-Za-z0-9]+", "_"), "_");
    String free = stem.equals(prefix) ? stem + "_1" : stem;
    for (int number = 2; !used.add(free); number++) {
      free = stem + "_" + number;
    }
    return free;
  }
}
