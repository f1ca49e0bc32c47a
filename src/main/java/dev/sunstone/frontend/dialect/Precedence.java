package dev.sunstone.frontend.dialect;

import dev.sunstone.frontend.scalar.Unplannable;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Refuses a parse tree in which {@code ||} or a bit operator stands beside another operator with no
 * parentheses. Calcite ranks those among the arithmetic ones, and the databases below them.
 */
final class Precedence {
  private static final Set<String> LOW = Set.of("||", "&", "|", "<<", ">>");
  private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "/", "%");

  private Precedence() {}

  /** Takes the tree as the parser gave it, since a rewrite changes its positions. */
  static void check(SqlNode tree) {
    for (SqlNode node : Trees.all(tree).toList()) {
      if (node instanceof SqlCall call && isRanked(call)) {
        checkOperands(call);
      }
    }
  }

  private static void checkOperands(SqlCall call) {
    for (SqlNode operand : call.getOperandList()) {
      if (operand instanceof SqlCall inner && isRanked(inner) && !isParenthesised(inner)) {
        Set<String> both = new TreeSet<>(List.of(name(call), name(inner)));
        if (both.size() > 1 && !ARITHMETIC.containsAll(both)) {
          throw new Unplannable(
              "Calcite would group %s otherwise than the database, for want of parentheses"
                  .formatted(String.join(" and ", both)));
        }
      }
    }
  }

  private static boolean isRanked(SqlCall call) {
    return call.getOperator() instanceof SqlBinaryOperator
        && (LOW.contains(name(call)) || ARITHMETIC.contains(name(call)));
  }

  private static String name(SqlCall call) {
    return call.getOperator().getName();
  }

  /** The tree keeps no parentheses, but the position of an infix call includes them. */
  private static boolean isParenthesised(SqlCall call) {
    SqlParserPos left = call.operand(0).getParserPosition();
    return left.getLineNum() > 0 && !call.getParserPosition().startsAt(left);
  }
}
