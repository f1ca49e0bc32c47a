package dev.sunstone.catalog;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.connector.Engine;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Relation;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A view that a Calcite model file defines. No database has it. */
public final class ModelView extends Table {
  private final Dataset dataset;
  private final Text sql;
  private @Nullable Relation relation;
  private List<Column> columns = List.of();

  public ModelView(Dataset dataset, String schema, String name, Text sql) {
    super(schema, name);
    this.dataset = dataset;
    this.sql = sql;
  }

  public Text sql() {
    return sql.withValue(definition().orElseThrow());
  }

  /** Gives the view the relation that {@code create} makes in the engine. */
  public void define(Engine engine, Supplier<Relation> create) {
    try {
      Relation created = create.get();
      columns = engine.describe(selectAll(created));
      relation = created;
    } catch (Problem problem) {
      throw Problem.of(problem.kind(), "view " + this + ": " + problem.getMessage(), problem)
          .at(sql.place());
    }
  }

  @Override
  public List<Column> columns() {
    stored();
    return columns;
  }

  /** Its columns are not known until it is defined. */
  @Override
  boolean isReadable() {
    return true;
  }

  @Override
  public boolean isView() {
    return true;
  }

  @Override
  protected Optional<String> ownDefinition() {
    return Optional.of(sql.value());
  }

  @Override
  public Relation stored() {
    if (relation == null) {
      throw Problem.input(
          sql.place(), "view " + this + " is defined through itself. Break the cycle.");
    }
    return relation;
  }

  @Override
  public Dataset dataset() {
    return dataset;
  }
}
