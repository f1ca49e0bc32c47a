package dev.sunstone.frontend.dialect;

import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.frontend.text.Span;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.calcite.util.Util;

/**
 * Lists the columns of a select item that stands for several: a * with EXCLUDE, REPLACE or RENAME,
 * a * over a join that merges columns, and an expression with COLUMNS in it.
 *
 * @param describe gives the names of a query's columns
 */
record Stars(Function<String, List<String>> describe) {
  private static final String AFTER_FROM =
      "where|group|having|window|qualify|order|limit|offset|fetch|union|intersect|except";

  /**
   * It looks at the query's first SELECT only. Any other is a query of its own by now, or stays.
   */
  String expand(String sql) {
    Span all = Span.of(sql);
    int from = all.find("from");
    int first =
        !all.word(1).equals("distinct") ? 1 : all.word(2).equals("on") ? all.closer(3) + 1 : 2;
    if (!all.word(0).equals("select") || from == all.size()) {
      return sql;
    }
    Span tables = all.after(from).until(AFTER_FROM);
    List<Span> items = all.range(first, from).items();
    List<String> listed = Sql.map(items, item -> expand(item, tables));
    return listed.equals(Sql.map(items, Span::text))
        ? sql
        : all.range(0, first).text() + " " + Sql.list(listed) + " " + all.after(from - 1).text();
  }

  private String expand(Span item, Span tables) {
    int star =
        item.word(0).equals("*")
            ? 0
            : item.word(1).equals(".") && item.word(2).equals("*") ? 2 : -1;
    if (star >= 0
        && (item.size() > star + 1
            || (star == 0
                && SqlText.names(tables.text()).stream()
                    .anyMatch(word -> word.matches("using|natural"))))) {
      return star(item, star, tables);
    }
    List<Integer> calls =
        Util.range(item.size()).stream()
            .filter(at -> item.word(at).equals("columns") && item.word(at + 1).equals("("))
            .toList();
    return calls.size() == 1 ? columns(item, calls.get(0), tables) : item.text();
  }

  private String star(Span item, int star, Span tables) {
    Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Map<String, String> names = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    modifier(item, "replace")
        .forEach(each -> values.put(each.name(each.size() - 1), each.until("as").text()));
    modifier(item, "rename")
        .forEach(
            each -> names.put(each.name(each.find("as") - 1), each.after(each.find("as")).text()));
    return Sql.list(
        names(item.until("replace|rename"), tables),
        name ->
            values.getOrDefault(name, item.range(0, star).text() + Sql.name(name))
                + " AS "
                + names.getOrDefault(name, Sql.name(name)));
  }

  private static List<Span> modifier(Span item, String word) {
    Span rest = item.after(item.find(word));
    return rest.word(0).equals("(") ? rest.inside(0).items() : rest.until("rename").items();
  }

  private String columns(Span item, int call, Span tables) {
    int end = item.closer(call + 1);
    Span chosen = item.inside(call + 1);
    if (chosen.find("replace|rename") < chosen.size()
        || (item.word(call - 1).equals("*") && item.word(call - 2).matches("[(,]"))) {
      throw new Unplannable("the plan has no operator for this form of COLUMNS");
    }
    String table =
        chosen.word(2).equals("*") && chosen.word(1).equals(".") ? chosen.range(0, 2).text() : "";
    List<String> read = names(item.range(call, end + 1), tables);
    List<String> shown = names(item, tables);
    if (read.size() != shown.size()) {
      throw new Unplannable("the plan has no operator for this form of COLUMNS");
    }
    String before = item.range(0, call).text() + " " + table;
    String after = " " + item.until("as").after(end).text() + " AS ";
    return Sql.list(
        Util.range(read.size()),
        i -> before + Sql.name(read.get(i)) + after + Sql.name(shown.get(i)));
  }

  private List<String> names(Span item, Span tables) {
    return describe.apply("SELECT " + item.text() + " FROM " + tables.text());
  }
}
