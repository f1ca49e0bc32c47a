package dev.sunstone.problem;

/**
 * Text that the user wrote, with its place.
 *
 * @param keepsLines whether line {@code n} of the value is {@code n - 1} lines below the place
 */
public record Text(String value, Place place, boolean keepsLines) {
  public Text(String value, Place place) {
    this(value, place, false);
  }

  /** The value of a command's option. */
  public static Text option(String name, String value) {
    return new Text(value, Place.option(name));
  }

  public Place placeOfLine(int line) {
    return keepsLines ? place.plusLines(line - 1) : place;
  }

  public Text withValue(String other) {
    return new Text(other, place, keepsLines);
  }

  @Override
  public String toString() {
    return value;
  }
}
