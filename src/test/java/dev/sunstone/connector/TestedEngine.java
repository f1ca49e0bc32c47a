package dev.sunstone.connector;

import dev.sunstone.sql.Op;
import dev.sunstone.support.Server;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The engines that {@link EngineContractTest} holds to the contract. A new one adds an entry. */
enum TestedEngine {
  DUCKDB(null, "", "MAP {'k': s}", true, Map.of()),
  POSTGRES(
      Server.POSTGRES,
      "SELECT relname FROM pg_class",
      "to_json(s)",
      true,
      Map.of(
          Op.WITHOUT_ACCENTS,
          TestedEngine.ON_COPIES,
          Op.TRY_CAST,
          "it has none, and the prior then proposes no misread numbers",
          Op.OR_NULL,
          "SQL cannot catch a failure there",
          Op.CALL_IGNORING_NULLS,
          TestedEngine.USERS_OWN)),
  POSTGRES_WITHOUT_SCRATCH(
      POSTGRES.server, POSTGRES.listsTables, POSTGRES.awkwardValue, true, POSTGRES.absent),
  SPARK(
      Server.SPARK,
      "SHOW TABLES",
      "map('k', s)",
      false,
      Map.of(
          Op.WITHOUT_ACCENTS, TestedEngine.ON_COPIES,
          Op.OR_NULL, "SQL cannot catch a failure there",
          Op.TO_JSON, "it makes a value of the type JSON, which no column has there",
          Op.PLUS_MICROSECONDS, "it makes a value of the type TIME, which no column has there",
          Op.EXCLUDE_CURRENT_ROW, TestedEngine.USERS_OWN,
          Op.EXCLUDE_GROUP, TestedEngine.USERS_OWN,
          Op.EXCLUDE_TIES, TestedEngine.USERS_OWN)),
  TRINO(
      Server.TRINO,
      "SHOW TABLES",
      "map(ARRAY['k'], ARRAY[s])",
      true,
      Map.of(
          Op.WITHOUT_ACCENTS, TestedEngine.ON_COPIES,
          Op.WITHIN_GROUP, TestedEngine.USERS_OWN,
          Op.EXCLUDE_CURRENT_ROW, TestedEngine.USERS_OWN,
          Op.EXCLUDE_GROUP, TestedEngine.USERS_OWN,
          Op.EXCLUDE_TIES, TestedEngine.USERS_OWN));

  private static final String ON_COPIES = "it runs only on a copy, in the embedded engine";
  private static final String USERS_OWN = "it comes only from a port that the database accepts";

  /** None for the embedded engine. */
  final @Nullable Server server;

  /** A query of every table in the database, if that is a server. */
  final String listsTables;

  /** A value made of the text {@code s}, of a type that has no equality or no order if one does. */
  final String awkwardValue;

  /** Whether the database itself refuses a write, and not only Sunstone's reading of the SQL. */
  final boolean isReadOnly;

  /** The operations that it may refuse, each with why Sunstone can do without. */
  final Map<Op, String> absent;

  TestedEngine(
      @Nullable Server server,
      String listsTables,
      String awkwardValue,
      boolean isReadOnly,
      Map<Op, String> absent) {
    this.server = server;
    this.listsTables = listsTables;
    this.awkwardValue = awkwardValue;
    this.isReadOnly = isReadOnly;
    this.absent = absent;
  }
}
