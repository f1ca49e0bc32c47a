package dev.sunstone.frontend.scalar;

import dev.sunstone.sql.Template;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;

/**
 * What the parser knew of one call or constant, and its SQL.
 *
 * @param name of its function or operator, in lower case, or empty if it calls none
 * @param operands in their order: a constant, which is written into the template, or nothing for
 *     one that fills a hole
 */
public record Scalar(
    SqlKind kind,
    String name,
    Template template,
    List<Optional<Scalar>> operands,
    Optional<SqlLiteral> literal) {
  /** The name of a cast whose type has a collation. Any other COLLATE has no plan. */
  public static final String COLLATE = "collate";

  /** A literal, a parameter or a word such as CURRENT_DATE. */
  public static Scalar constant(SqlNode parsed, String sql) {
    Optional<SqlLiteral> literal =
        parsed instanceof SqlLiteral own ? Optional.of(own) : Optional.empty();
    return new Scalar(parsed.getKind(), "", Template.of(sql), List.of(), literal);
  }

  /** A call of the front end's own, whose SQL is a prefix and its one operand. */
  public static Scalar unary(String name, String prefix) {
    return new Scalar(
        SqlKind.OTHER, name, Template.of(prefix, ""), List.of(Optional.empty()), Optional.empty());
  }

  /** It, and all the constants that are written into it. */
  public Stream<Scalar> parts() {
    return Stream.concat(
        Stream.of(this), operands.stream().flatMap(Optional::stream).flatMap(Scalar::parts));
  }

  /** Its own name, and those that its constants call. */
  public Stream<String> functions() {
    return parts().map(Scalar::name).filter(own -> !own.isEmpty());
  }

  /** Whether it is a string literal, or a name such as a parameter's. */
  public boolean mayBeText() {
    return kind == SqlKind.IDENTIFIER || literal.orElse(null) instanceof SqlCharStringLiteral;
  }
}
