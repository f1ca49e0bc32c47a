package dev.sunstone.frontend.dialect;

import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.frontend.text.Span;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.util.Util;

/**
 * Writes PIVOT as filtered aggregates, and UNPIVOT as a union. It takes DuckDB's short form and the
 * standard one, on one column at a time. A PIVOT with no list of values keeps today's columns.
 *
 * @param describe gives the names of a query's columns
 */
record Pivots(Function<String, List<String>> describe) {
  private static final String TAIL = "order|limit|offset";

  String expand(String sql) {
    Span all = Span.of(sql);
    int at = all.find("pivot|unpivot");
    int from = all.find("from");
    if (at == 0) {
      return shortForm(all);
    }
    if (at == all.size() || from > at) {
      return sql;
    }
    Span source = all.range(from + 1, at);
    int open = at + 1 + all.after(at).find("\\(");
    require(source.find(",|join") == source.size() && open < all.size());
    Span clause = all.inside(open);
    Span on = clause.after(clause.find("for"));
    int list = on.find("in") + 1;
    require(on.word(list).equals("("));
    List<String> names =
        describe.apply("SELECT * FROM " + all.range(from + 1, all.closer(open) + 1).text());
    Span rest = on.after(on.closer(list));
    require(rest.size() == 0 || rest.word(0).equals("group"));
    Span listed = on.range(0, on.closer(list) + 1);
    String rows =
        all.word(at).equals("pivot")
            ? pivot(source, listed, clause.until("for").items(), rest.after(1).items(), names)
            : unpivot(source, on.inside(list).items(), all.word(at + 1).equals("include"), names);
    return all.range(0, from + 1).text() + " (" + rows + ") " + all.after(all.closer(open)).text();
  }

  private String shortForm(Span all) {
    Span body = all.until(TAIL);
    Span source = body.after(0).until("on|using|group");
    Span on = body.after(body.find("on")).until("using|group|into");
    List<String> names = describe.apply(body.text());
    List<Span> using = body.after(body.find("using")).until("group").items();
    String rows =
        body.word(0).equals("pivot")
            ? pivot(source, on, using, body.after(body.find("group") + 1).items(), names)
            : unpivot(source, on.items(), false, names);
    return "SELECT * FROM (" + rows + ") AS pivoted " + all.after(body.size() - 1).text();
  }

  private String pivot(
      Span source, Span on, List<Span> using, List<Span> groupBy, List<String> names) {
    require(on.items().size() == 1 && !on.word(0).equals("("));
    List<Span> calls = using.isEmpty() ? List.of(Span.of("count(*)")) : using;
    Set<String> read =
        SqlText.names(on.until("in").text() + " " + Sql.list(calls, call -> call.inside(1).text()));
    List<String> groups = groupBy.isEmpty() ? others(source, read) : Sql.map(groupBy, Span::text);
    List<Span> listed =
        on.find("in") < on.size() ? on.inside(on.find("in") + 1).items() : List.of();
    List<String> items = new ArrayList<>(groups);
    for (int i = 0; i < names.size() - groups.size(); i++) {
      Span call = calls.get(i % calls.size());
      boolean isNamed = call.closer(1) < call.size() - 1;
      require(
          call.word(1).equals("(")
              && call.after(call.closer(1)).size() <= 2
              && (isNamed
                  ? call.word(call.size() - 2).matches("as|\\)")
                  : calls.size() == 1 || !listed.isEmpty()));
      String name = names.get(groups.size() + i);
      String value =
          listed.isEmpty()
              ? Sql.string(
                  name.substring(
                      0, name.length() - (isNamed ? 1 + call.name(call.size() - 1).length() : 0)))
              : literal(listed.get(i / calls.size()).until("as"));
      items.add(
          "%s FILTER (WHERE CAST(%s AS VARCHAR) IS NOT DISTINCT FROM CAST(%s AS VARCHAR))"
              .formatted(call.range(0, call.closer(1) + 1).text(), on.until("in").text(), value));
    }
    return select(items, names, source) + Sql.clause("GROUP BY", groups);
  }

  private String unpivot(Span source, List<Span> on, boolean keepsNulls, List<String> names) {
    Map<String, String> labels = new LinkedHashMap<>();
    for (Span item : on) {
      Span column = item.until("as");
      require(
          column.size() == 1
              || (column.word(0).equals("columns") && column.closer(1) == column.size() - 1));
      for (String name : describe.apply("SELECT " + column.text() + " FROM " + source.text())) {
        boolean isLabelled = column.size() < item.size();
        labels.put(name, isLabelled ? literal(item.after(column.size())) : Sql.string(name));
      }
    }
    List<String> kept = others(source, labels.keySet());
    return String.join(
        " UNION ALL ",
        Sql.map(
            labels.entrySet(),
            label ->
                select(Sql.concat(kept, label.getValue(), Sql.name(label.getKey())), names, source)
                    + (keepsNulls ? "" : " WHERE " + Sql.name(label.getKey()) + " IS NOT NULL")));
  }

  /** A bare word in such a list is a text. */
  private static String literal(Span value) {
    return value.size() == 1
            && value.tokens().get(0).isName()
            && !value.word(0).matches("\\d.*|null|true|false")
        ? Sql.string(value.name(0))
        : value.text();
  }

  private List<String> others(Span source, Set<String> read) {
    return describe.apply("SELECT * FROM " + source.text()).stream()
        .filter(name -> read.stream().noneMatch(name::equalsIgnoreCase))
        .map(Sql::name)
        .toList();
  }

  private static String select(List<String> items, List<String> names, Span source) {
    require(items.size() == names.size());
    return "SELECT "
        + Sql.list(Util.range(items.size()), i -> items.get(i) + " AS " + Sql.name(names.get(i)))
        + " FROM "
        + source.text();
  }

  private static void require(boolean isKnownForm) {
    if (!isKnownForm) {
      throw new Unplannable("the plan has no operator for this form of PIVOT or UNPIVOT");
    }
  }
}
