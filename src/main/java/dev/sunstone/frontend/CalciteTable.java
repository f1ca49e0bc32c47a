package dev.sunstone.frontend;

import dev.sunstone.frontend.scalar.SourceOperator;
import dev.sunstone.sql.Column;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.TranslatableTable;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.type.SqlTypeName;

/** A table or a definition as Calcite's validator sees it. No key is promised. */
final class CalciteTable extends AbstractTable implements TranslatableTable {
  private final RelDataType rowType;
  private final Function<RelDataType, Read> leaf;

  CalciteTable(RelDataType rowType, Function<RelDataType, Read> leaf) {
    this.rowType = rowType;
    this.leaf = leaf;
  }

  /** Every column of the database's is a nullable ANY. */
  static RelDataType rowType(RelDataTypeFactory types, List<Column> columns) {
    return types.createStructType(
        Collections.nCopies(columns.size(), SourceOperator.nullable(types, SqlTypeName.ANY)),
        Column.names(columns));
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory types) {
    return rowType;
  }

  @Override
  public RelNode toRel(RelOptTable.ToRelContext context, RelOptTable self) {
    return leaf.apply(self.getRowType());
  }
}
