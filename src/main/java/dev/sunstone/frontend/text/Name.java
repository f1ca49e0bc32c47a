package dev.sunstone.frontend.text;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A name in some SQL, with all the parts that dots join. It may also be a keyword or a number. */
public final class Name {
  private static final Set<String> BEFORE_A_TABLE =
      Set.of("from", "join", ",", "(", "only", "table", "lateral");

  final Span all;
  final int first;
  final int last;
  private final boolean isInFrom;

  Name(Span all, int first, int last, boolean isInFrom) {
    this.all = all;
    this.first = first;
    this.last = last;
    this.isInFrom = isInFrom;
  }

  /** Without their quotes. The last may be a star. */
  public List<String> parts() {
    return tokens().map(Token::name).toList();
  }

  /** Its parts from this one on, as they were written. */
  public String from(int part) {
    return tokens().skip(part).map(Token::text).collect(Collectors.joining("."));
  }

  /** Its offset in the SQL. */
  public int start() {
    return all.tokens().get(first).start();
  }

  /** Whether a FROM clause reads it, and it is no function and no WITH entry. */
  public boolean isTable() {
    return isInFrom && !all.word(last + 1).equals("(");
  }

  /**
   * Holds for too many names rather than too few, even in syntax that {@link #isTable} misreads.
   * Use it where a missed read would hide a table's flags.
   */
  public boolean mayBeTable() {
    return isInFrom || BEFORE_A_TABLE.contains(all.word(first - 1));
  }

  public boolean hasAlias() {
    return TableNames.isAlias(all.tokens(), last + 1);
  }

  public boolean followsOnly() {
    return all.word(first - (all.word(first - 1).equals("(") ? 2 : 1)).equals("only");
  }

  boolean isTableFunction() {
    return isInFrom && all.word(first + 1).equals("(");
  }

  private Stream<Token> tokens() {
    return IntStream.iterate(first, at -> at <= last, at -> at + 2).mapToObj(all.tokens()::get);
  }
}
