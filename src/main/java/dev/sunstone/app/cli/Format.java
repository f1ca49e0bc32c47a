package dev.sunstone.app.cli;

import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Locale;

/** The forms of a report. Each command has some of them. */
enum Format {
  TEXT,
  JSON,
  CSV,
  HTML,
  MARKDOWN,
  JUNIT,
  TURTLE,
  JSONLD,
  OPENLINEAGE,
  AMN;

  void requireAmong(List<Format> offered) {
    if (!offered.contains(this)) {
      throw Problem.input(
          Place.option("--format"),
          "this report has no "
              + this
              + " form. Give one of "
              + Sql.list(offered, Format::toString)
              + ".");
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
