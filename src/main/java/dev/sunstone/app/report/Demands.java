package dev.sunstone.app.report;

import dev.sunstone.analysis.Survey;
import dev.sunstone.check.CheckCount;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** What a check tests, as a sentence. */
final class Demands {
  private static final int LONGEST_SQL = 300;

  private Demands() {}

  static String of(Survey.Evidence evidence, CheckCount count) {
    if (count.unfoundIn() != null) {
      return "The review shows them, and no check looks for them. See the corrections in its sheet,"
          + " and add a check that finds their like.";
    }
    String implied = Sql.list(evidence.flagged()) + " must be readable as its type";
    String demand = evidence.declaration().map(Demands::of).orElse(implied);
    return "In " + evidence.subject() + ", " + demand + ".";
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
        bounds.add("be one of " + Phrases.named(Sql.map(domain.values(), Text::value)));
      }
      Optional.ofNullable(domain.min()).ifPresent(min -> bounds.add("be at least " + min));
      Optional.ofNullable(domain.max()).ifPresent(max -> bounds.add("be at most " + max));
      Optional.ofNullable(domain.pattern()).ifPresent(pattern -> bounds.add("match " + pattern));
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
    return StringUtils.abbreviate(SqlText.onOneLine(sql.value()).strip(), LONGEST_SQL);
  }
}
