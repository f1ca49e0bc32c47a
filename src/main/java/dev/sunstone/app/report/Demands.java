package dev.sunstone.app.report;

import dev.sunstone.analysis.Survey;
import dev.sunstone.check.CheckCount;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What a check tests, as a sentence. */
final class Demands {
  private Demands() {}

  static String of(Survey.Card card, CheckCount count) {
    if (count.unfoundIn() != null) {
      return "The review shows them, and no check looks for them. Add one that finds their like.";
    }
    String demand =
        card.declaration().map(Demands::of).orElseGet(() -> ofType(card.flagged().get(0)));
    return "In " + card.subject() + ", " + demand + ".";
  }

  /** Any text is of its type, so only a workbook's errors fail there. */
  private static String ofType(Column column) {
    return column.name()
        + (column.type().isText()
            ? " must not be a spreadsheet's error"
            : " must be readable as `" + column.type().sql().toLowerCase(Locale.ROOT) + "`");
  }

  private static String of(Check check) {
    Check.Rule rule = check.rule();
    String where = check.where() == null ? "" : " where " + sql(check.where());
    if (rule instanceof Check.Spurious) {
      return "there must be no row" + where;
    }
    return of(rule, names(check.columns())) + (where.isEmpty() ? "" : "," + where);
  }

  private static String of(Check.Rule rule, String columns) {
    if (rule instanceof Check.Domain domain) {
      List<String> bounds = new ArrayList<>();
      if (domain.values() != null) {
        bounds.add(
            "be one of " + Sql.list(domain.values(), value -> CellDisplay.shown(value.value())));
      }
      Optional.ofNullable(domain.min()).ifPresent(min -> bounds.add("be at least " + min));
      Optional.ofNullable(domain.max()).ifPresent(max -> bounds.add("be at most " + max));
      Optional.ofNullable(domain.pattern())
          .ifPresent(pattern -> bounds.add("match `" + pattern + "`"));
      return columns + " must " + String.join(" and ", bounds);
    } else if (rule instanceof Check.Consistency consistency) {
      return "this must not be false: " + sql(consistency.condition());
    } else if (rule instanceof Check.Reference reference) {
      return columns + " must occur in " + names(reference.to());
    } else if (rule instanceof Check.Dependency dependency) {
      return columns + " must be alike in rows with the same " + names(dependency.determinedBy());
    } else if (rule instanceof Check.Unique unique) {
      return "no two rows may share " + (unique.by().isEmpty() ? "the key" : names(unique.by()));
    } else if (rule instanceof Check.Missing missing) {
      String who =
          missing.by().isEmpty() ? "there must be" : "each " + names(missing.by()) + " must have";
      return who + " this many rows: " + sql(missing.expected());
    }
    return columns + " must not be NULL";
  }

  private static String names(List<Text> names) {
    return Sql.list(names, Text::value);
  }

  private static String sql(Text sql) {
    return "`" + SqlText.onOneLine(sql.value()).strip() + "`";
  }
}
