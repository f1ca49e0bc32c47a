package dev.sunstone.connector;

import dev.sunstone.frontend.text.SqlText;
import java.util.Optional;

/**
 * A view's SELECT as its database keeps it, with standard quotes.
 *
 * @param home the schema in which its plain names are looked for
 */
public record ViewDefinition(String sql, String home, boolean isMaterialised) {
  public ViewDefinition(String sql, String home) {
    this(sql, home, false);
  }

  public static Optional<ViewDefinition> standard(Session session, String schema, String view) {
    return read(
        session,
        "SELECT view_definition FROM information_schema.views WHERE table_schema = ? AND table_name"
            + " = ?",
        schema,
        view);
  }

  /**
   * Takes a query of the definition, with placeholders for the schema and the view. The login may
   * be denied it.
   */
  public static Optional<ViewDefinition> read(
      Session session, String query, String schema, String view) {
    return EngineFault.unlessRefused(() -> session.first(query, schema, view))
        .filter(sql -> !sql.isBlank())
        .map(sql -> new ViewDefinition(SqlText.withStandardQuotes(sql), schema));
  }
}
