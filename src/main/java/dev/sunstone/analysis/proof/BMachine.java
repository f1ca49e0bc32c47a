package dev.sunstone.analysis.proof;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.Engine;
import dev.sunstone.plan.AttributeTypes;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/**
 * A workflow as a B machine, after Stupnikov: each table and port is a set of records, each port
 * has an operation and a flag that says it is done, and each property is an invariant that holds
 * once its port is done.
 */
public final class BMachine {
  private final BNotation notation = new BNotation();
  private final Terms terms;
  private final Derivations derivations;
  private final Map<String, Variables> ports = new LinkedHashMap<>();
  private final Map<String, List<String>> awaited = new HashMap<>();
  private final List<String> properties = new ArrayList<>();

  private record Variables(
      String rows, String done, String operation, List<String> fields, String definition) {}

  public BMachine(Engine engine) {
    this.terms = new Terms(new AttributeTypes(engine));
    this.derivations = new Derivations(terms, new Effort());
  }

  /** Adds a port, whose operation waits for those of the ports that it reads. */
  public void addPort(String name, List<Column> columns, TrackedRel plan, List<String> reads) {
    List<String> fields = BNotation.fields(columns);
    List<String> ways =
        Sql.map(
            derive(plan),
            way ->
                notation.exists(
                    way,
                    List.of(
                        "rr = rec("
                            + Sql.list(
                                Util.range(fields.size()),
                                i -> fields.get(i) + " : " + notation.term(way.values().get(i)))
                            + ")")));
    ports.put(
        name,
        new Variables(
            notation.identifier("port", name),
            notation.identifier("done", name),
            notation.identifier("make", name),
            fields,
            "{rr | rr : "
                + struct(fields)
                + " &\n        "
                + BNotation.any(ways, "\n        or ")
                + "}"));
    awaited.put(name, reads);
  }

  public void addProperty(String port, String name, Claim claim) {
    Variables of = requireNonNull(ports.get(port));
    List<String> parts =
        claim instanceof Claim.Contains contains ? containment(contains, of) : uniqueness(claim);
    properties.add(
        BNotation.comment(port + ": " + name)
            + "\n  ("
            + of.done
            + " = TRUE =>\n    ("
            + (parts.isEmpty() ? BNotation.all(parts) : String.join(" &\n    ", parts))
            + "))");
  }

  public String text(String product) {
    List<String> inputs = List.copyOf(notation.tables().values());
    List<String> assumed =
        notation.tables().entrySet().stream()
            .flatMap(table -> assumptions(table.getKey(), table.getValue()).stream())
            .toList();
    List<String> typed =
        ports.values().stream()
            .flatMap(
                port ->
                    Stream.of(
                        port.rows + " : POW(" + struct(port.fields) + ")", port.done + " : BOOL"))
            .toList();
    List<String> start =
        Sql.concat(
            inputs.isEmpty()
                ? List.of()
                : List.of(Sql.list(inputs) + " :(\n    " + String.join(" &\n    ", assumed) + ")"),
            Sql.map(ports.values(), port -> port.rows + " := {} || " + port.done + " := FALSE"));
    return String.join(
        "\n",
        BNotation.comment(
            product
                + ". Values are abstract, and SQL's functions are any total functions of them."),
        "MACHINE " + notation.identifier("Workflow", product),
        "SETS " + BNotation.VALUE,
        clause("ABSTRACT_CONSTANTS", notation.constants(), ","),
        clause("PROPERTIES", notation.properties(), " &"),
        clause(
            "VARIABLES",
            Sql.concat(inputs, Sql.map(ports.values(), port -> port.rows + ", " + port.done)),
            ","),
        clause("INVARIANT", Sql.concat(Sql.concat(assumed, typed), properties), " &"),
        clause("INITIALISATION", start, " ||"),
        clause("OPERATIONS", Sql.map(ports.keySet(), this::operation), ";"),
        "END\n");
  }

  private String operation(String name) {
    Variables port = requireNonNull(ports.get(name));
    List<String> guards =
        Sql.concat(
            List.of(port.done + " = FALSE"),
            requireNonNull(awaited.get(name)).stream()
                .flatMap(read -> Stream.ofNullable(ports.get(read)))
                .map(read -> read.done + " = TRUE")
                .toList());
    return port.operation
        + " =\n    SELECT "
        + BNotation.all(guards)
        + " THEN\n      "
        + port.rows
        + " := "
        + port.definition
        + " ||\n      "
        + port.done
        + " := TRUE\n    END";
  }

  private List<String> containment(Claim.Contains claim, Variables port) {
    return Sql.map(
        derive(claim.query()),
        way ->
            notation.forAll(
                way,
                "#(pp).(pp : "
                    + port.rows
                    + " & "
                    + BNotation.all(
                        Sql.map(
                            Util.range(claim.columns().size()),
                            i ->
                                "pp'"
                                    + port.fields.get(claim.columns().get(i))
                                    + " = "
                                    + notation.term(way.values().get(i))))
                    + ")"));
  }

  /** A set would hide a repeated row, so this speaks of the input rows that make it. */
  private List<String> uniqueness(Claim claim) {
    List<Derivation> ones = derive(claim.port());
    List<Derivation> others = derive(claim.port());
    return Util.range(ones.size()).stream()
        .flatMap(
            i ->
                Util.skip(others, i).stream()
                    .map(
                        other ->
                            notation.forAll(
                                ones.get(i)
                                    .and(other)
                                    .where(Prover.agree(claim, ones.get(i), other, terms.types())),
                                sameRow(ones.get(i), other))))
        .toList();
  }

  private String sameRow(Derivation one, Derivation other) {
    Predicate<Term> isBranch =
        term ->
            term.symbol instanceof Term.Literal literal
                && literal.domain().equals(Derivations.BRANCH);
    return one.identity().stream()
            .filter(isBranch)
            .toList()
            .equals(other.identity().stream().filter(isBranch).toList())
        ? BNotation.all(
            Streams.zip(
                    one.identity().stream().filter(isBranch.negate()),
                    other.identity().stream().filter(isBranch.negate()),
                    (a, b) -> notation.term(a) + " = " + notation.term(b))
                .toList())
        : BNotation.any(List.of(), "");
  }

  /** Its {@code row_id} keeps a row apart from another with the same cells. */
  private static List<String> assumptions(LabelledTable table, String name) {
    List<String> fields = BNotation.fields(table.columns());
    List<String> key = Sql.map(table.key(), fields::get);
    String typed =
        name + " : POW(" + struct(fields).replace("struct(", "struct(row_id : NATURAL, ") + ")";
    return key.isEmpty()
        ? List.of(typed)
        : List.of(
            typed,
            "!(aa).(aa : "
                + name
                + " => "
                + BNotation.all(Sql.map(key, field -> "aa'" + field + " /= " + BNotation.NULL))
                + ")",
            "!(aa, bb).(aa : "
                + name
                + " & bb : "
                + name
                + " & "
                + BNotation.all(Sql.map(key, field -> "aa'" + field + " = bb'" + field))
                + " => aa = bb)");
  }

  private List<Derivation> derive(TrackedRel plan) {
    Derivations.inexact(plan)
        .ifPresent(
            node -> {
              throw refusal(
                  "this has the operator " + node.operator() + " (" + node.detail() + ")");
            });
    try {
      return derivations.of(plan);
    } catch (Effort.Spent tooLarge) {
      throw refusal("this has too many ways through its unions and outer joins");
    }
  }

  public static Problem refusal(String reason) {
    return Problem.of(
        Problem.Kind.INPUT,
        "a B machine holds selections, projections, joins and unions, and "
            + reason
            + ". Choose other ports with --port.",
        null);
  }

  private static String struct(List<String> fields) {
    return "struct(" + Sql.list(fields, field -> field + " : " + BNotation.VALUE) + ")";
  }

  private static String clause(String keyword, List<String> items, String separator) {
    return keyword + "\n  " + String.join(separator + "\n  ", items);
  }
}
