package dev.sunstone.frontend.scalar;

import dev.sunstone.frontend.text.Token;
import dev.sunstone.frontend.text.Tokens;
import dev.sunstone.sql.Sql;
import dev.sunstone.sql.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Makes the {@link Scalar} of one call, from SQL that was printed with a name for each operand.
 *
 * @param <T> an operand, in a parse tree or in a caller's plan
 */
public final class ScalarBuilder<T> {
  private static final String HOLE = "$$hole";

  private final List<T> operands = new ArrayList<>();
  private final List<Optional<Scalar>> constants = new ArrayList<>();

  /** A scalar, and what fills the holes of its template. */
  public record Built<N>(Scalar scalar, List<N> operands) {}

  /** Takes the next operand, and gives the name to print in its place. */
  public SqlIdentifier add(T operand, Optional<Scalar> constant) {
    operands.add(operand);
    constants.add(constant);
    return new SqlIdentifier(HOLE + (operands.size() - 1), SqlParserPos.ZERO);
  }

  /** Constants go into the text, where the database still sees them as untyped literals. */
  public Built<T> build(SqlKind kind, String name, String sql) {
    List<String> pieces = new ArrayList<>();
    List<T> filling = new ArrayList<>();
    StringBuilder piece = new StringBuilder();
    int copied = 0;
    for (Token token : Tokens.of(sql)) {
      if (token.kind() == Token.Kind.QUOTED_NAME && token.name().startsWith(HOLE)) {
        int operand = Integer.parseInt(token.name().substring(HOLE.length()));
        piece.append(sql, copied, token.start());
        copied = token.end();
        if (constants.get(operand).isPresent()) {
          piece.append(constants.get(operand).get().template().fill(List.of()));
        } else {
          pieces.add(piece.toString());
          piece.setLength(0);
          filling.add(operands.get(operand));
        }
      }
    }
    Template template = new Template(Sql.concat(pieces, piece + sql.substring(copied)));
    String function = name.toLowerCase(Locale.ROOT);
    Scalar scalar = new Scalar(kind, function, template, List.copyOf(constants), Optional.empty());
    return new Built<>(scalar, filling);
  }
}
