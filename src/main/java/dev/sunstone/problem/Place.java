package dev.sunstone.problem;

/** Where the user wrote something: a file and a line, or a command-line option with line 0. */
public record Place(String origin, int line) {
  public static Place option(String name) {
    return new Place(name, 0);
  }

  public Place plusLines(int lines) {
    return line == 0 ? this : new Place(origin, line + lines);
  }

  @Override
  public String toString() {
    return line == 0 ? origin : origin + ":" + line;
  }
}
