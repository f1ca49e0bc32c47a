package dev.sunstone.problem;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A fault that is reported as a message, with no stack trace. */
public final class Problem extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Whose fault it is, which decides the exit code. */
  public enum Kind {
    /** The command, the product file, the SQL or a data file is wrong. */
    INPUT,
    /** The source failed, or Sunstone did. */
    SOURCE
  }

  private final Kind kind;
  private final transient @Nullable Place place;

  private final boolean isDenial;

  private Problem(
      Kind kind,
      String message,
      @Nullable Place place,
      @Nullable Throwable cause,
      boolean isDenial) {
    super(message, cause);
    this.kind = kind;
    this.place = place;
    this.isDenial = isDenial;
  }

  public static Problem input(Place place, String message) {
    return new Problem(Kind.INPUT, place + ": " + message, place, null, false);
  }

  /** A fault in the value of a command's option or argument. */
  public static Problem option(String name, String message) {
    return input(Place.option(name), message);
  }

  /** A fault of a whole file, which is shown at its first line. */
  public static Problem inFile(Path file, String message) {
    return input(new Place(file.toString(), 1), message);
  }

  public static Problem source(String message, @Nullable Throwable cause) {
    return of(Kind.SOURCE, message, cause);
  }

  public static Problem of(Kind kind, String message, @Nullable Throwable cause) {
    return new Problem(kind, message, null, cause, false);
  }

  /** The source works, and will not let this login do something. */
  public static Problem denial(String message) {
    return new Problem(Kind.SOURCE, message, null, null, true);
  }

  /** Runs {@code work}, and gives a problem that has no place yet this one. */
  public static <T> T at(Place place, Supplier<T> work) {
    try {
      return work.get();
    } catch (Problem problem) {
      throw problem.at(place);
    }
  }

  public Problem at(Place where) {
    return place != null
        ? this
        : new Problem(kind, where + ": " + getMessage(), where, this, isDenial);
  }

  public Optional<Place> place() {
    return Optional.ofNullable(place);
  }

  /** The message without its place. */
  public String reason() {
    return place == null ? getMessage() : getMessage().substring((place + ": ").length());
  }

  /** For a caller that has another way if the SQL is wrong, but must stop if the source failed. */
  public void rethrowIfOfSource() {
    if (kind == Kind.SOURCE) {
      throw this;
    }
  }

  /** As {@link #rethrowIfOfSource}, for a caller that can also do without a privilege. */
  public void rethrowIfOutage() {
    if (!isDenial) {
      rethrowIfOfSource();
    }
  }

  public Kind kind() {
    return kind;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
