package dev.sunstone.source;

import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A view that a Calcite model file defines. No database has it. */
final class ModelView extends Table {
  private final Engine engine;
  private final Text sql;
  private @Nullable String relation;

  ModelView(Engine engine, String schema, String name, Text sql) {
    super(schema, name);
    this.engine = engine;
    this.sql = sql;
  }

  Text sql() {
    return sql;
  }

  /** Defines the view in the engine, inside its own schema, where its names resolve. */
  void create(String engineSql) {
    try {
      engine.run("CREATE OR REPLACE VIEW " + qualifiedName() + " AS " + engineSql);
    } catch (Problem problem) {
      throw Problem.of(problem.kind(), "view " + this + ": " + problem.getMessage(), problem)
          .at(sql.place());
    }
    relation = qualifiedName();
  }

  /** Keeps the view's rows, for use as an input table. */
  String store(String engineSql) {
    create(engineSql);
    relation = engine.store("SELECT * FROM " + qualifiedName());
    return relation;
  }

  @Override
  public List<Column> columns() {
    return engine.describe("SELECT * FROM " + stored());
  }

  @Override
  public boolean isView() {
    return true;
  }

  @Override
  Optional<String> definition() {
    return Optional.of(sql.value());
  }

  @Override
  String stored() {
    if (relation == null) {
      throw Problem.input(
          sql.place(), "view " + this + " is defined through itself. Break the cycle.");
    }
    return relation;
  }
}
