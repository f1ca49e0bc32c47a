package dev.sunstone.eval.split;

/** The interpreter cannot evaluate this plan on this data, though another method may. */
public final class Unsplittable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Unsplittable(String reason) {
    super(reason);
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}
