package dev.sunstone.parse;

/** The tracked plan cannot express this SQL. The database may still accept it. */
public final class Unplannable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Unplannable(String reason) {
    super(reason);
  }

  public Unplannable(String reason, Throwable cause) {
    super(reason, cause);
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}
