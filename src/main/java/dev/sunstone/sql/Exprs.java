package dev.sunstone.sql;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.util.Util;

/** An immutable list of expressions. */
public final class Exprs extends AbstractList<Expr> implements Items {
  public static final Exprs NONE = new Exprs(List.of());

  private final List<Expr> all;

  Exprs(Collection<? extends Expr> all) {
    this.all = List.copyOf(all);
  }

  @Override
  public Expr get(int index) {
    return all.get(index);
  }

  @Override
  public int size() {
    return all.size();
  }

  @Override
  public Exprs subList(int from, int to) {
    return new Exprs(all.subList(from, to));
  }

  public Exprs plus(Items... more) {
    List<Expr> longer = new ArrayList<>(all);
    for (Items items : more) {
      longer.addAll(items instanceof Exprs several ? several : List.of((Expr) items));
    }
    return new Exprs(longer);
  }

  public Exprs map(UnaryOperator<Expr> change) {
    return new Exprs(all.stream().map(change).toList());
  }

  /** Each as {@link Expr#of} gives it. */
  public Exprs of(String alias) {
    return map(value -> value.of(alias));
  }

  /** A select list that names them c0, c1 and so on. */
  public Exprs byPosition() {
    return Dsl.each(Util.range(size()), position -> get(position).as(Sql.column(position)));
  }
}
