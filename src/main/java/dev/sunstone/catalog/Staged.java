package dev.sunstone.catalog;

import dev.sunstone.sql.Column;
import dev.sunstone.sql.Relation;
import java.util.List;

/** A result that was copied into a table of the engine, whose columns are named by position. */
public record Staged(Relation.Table table, List<Column> columns) {}
