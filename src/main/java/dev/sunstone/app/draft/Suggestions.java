package dev.sunstone.app.draft;

import dev.sunstone.sql.ColumnType;
import java.util.Optional;
import org.apache.calcite.util.Util;

/** The checks that a table's data nearly passes. What nearly holds is most likely meant to. */
record Suggestions(Profile profile, DraftInput input) {
  private static final int FEWEST_ROWS = 20;

  void add() {
    if (input.key.isEmpty()) {
      guessKey();
    }
    boolean isLarge = profile.rowCount() >= FEWEST_ROWS;
    DependencyGuesses dependencies = new DependencyGuesses(profile, input);
    for (int column : Util.range(profile.width())) {
      emptyCells(column, dependencies);
      if (isLarge && !input.key.contains(profile.name(column))) {
        if (profile.type(column).isText()) {
          new TextGuesses(profile, input, column).add();
        } else if (profile.type(column).isNumeric()) {
          new NumberGuesses(profile, input, column).add();
        }
      }
    }
    if (isLarge) {
      dependencies.add();
      new FormulaGuesses(profile, input).add();
    }
  }

  /**
   * Many empty cells are most likely meant to be, unless rows that should agree with them have a
   * value.
   */
  private void emptyCells(int column, DependencyGuesses dependencies) {
    long nulls = profile.nulls(column);
    if (nulls == 0) {
      return;
    }
    Optional<String> witness =
        profile.isRare(nulls) ? Optional.empty() : dependencies.filledBy(column);
    String others =
        witness.map(by -> ", where other rows of the same " + by + " have a value").orElse("");
    input.suggest(
        DraftCheck.fullness(profile.share(nulls, "are empty") + others, profile.name(column)),
        profile.isRare(nulls) || witness.isPresent());
  }

  /** A measure can be unique by chance, so a key has to come first or be named like one. */
  private void guessKey() {
    for (int column : Util.range(profile.width())) {
      ColumnType type = profile.type(column);
      boolean isNamed = profile.isNamedLikeId(column);
      if ((column == 0 || isNamed)
          && (type.isText()
              || type.family() == ColumnType.Family.INTEGER
              || type.sql().equals("UUID"))
          && profile.isRare(profile.nulls(column))
          && profile.distinctInSample(column) >= 0.9 * profile.sample().size()) {
        long repeats = profile.repeats(column);
        if (repeats == 0 || (isNamed && column == 0 && profile.isRare(repeats))) {
          input.key.add(profile.name(column));
          input.add(DraftCheck.of(profile.share(repeats, "repeat a key"), "unique"));
          return;
        }
      }
    }
  }
}
