package dev.sunstone.app.cli;

import java.util.Locale;

/** The forms of a report. Each command has some of them. */
enum Format {
  TEXT,
  JSON,
  CSV,
  SQL,
  HTML,
  MARKDOWN,
  JUNIT,
  TURTLE,
  JSONLD,
  OPENLINEAGE,
  AMN;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
