package dev.sunstone.frontend.text;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.jspecify.annotations.Nullable;

/** The names in a parse tree, and which of them stand for tables. */
public final class NameUses {
  private final List<SqlIdentifier> all = new ArrayList<>();
  private final IdentityHashMap<SqlNode, Boolean> tableHasAlias = new IdentityHashMap<>();

  private NameUses() {}

  public static NameUses in(SqlNode query) {
    NameUses uses = new NameUses();
    uses.visit(query, Set.of());
    return uses;
  }

  public List<SqlIdentifier> all() {
    return all;
  }

  public boolean isTable(SqlIdentifier name) {
    return tableHasAlias.containsKey(name);
  }

  public boolean hasAlias(SqlIdentifier table) {
    return tableHasAlias.getOrDefault(table, false);
  }

  private void visit(@Nullable SqlNode node, Set<String> withNames) {
    if (node instanceof SqlIdentifier name) {
      all.add(name);
    } else if (node instanceof SqlNodeList list) {
      list.forEach(item -> visit(item, withNames));
    } else if (node instanceof SqlWith with) {
      visitWith(with, withNames);
    } else if (node instanceof SqlCall call) {
      if (call instanceof SqlSelect select) {
        markTables(select.getFrom(), false, withNames);
      }
      call.getOperandList().forEach(operand -> visit(operand, withNames));
    }
  }

  private void visitWith(SqlWith with, Set<String> outer) {
    Set<String> withNames = new HashSet<>(outer);
    for (SqlNode node : with.withList) {
      SqlWithItem item = (SqlWithItem) node;
      String name = item.name.getSimple().toLowerCase(Locale.ROOT);
      if (item.recursive.booleanValue()) {
        withNames.add(name);
      }
      visit(item, withNames);
      withNames.add(name);
    }
    visit(with.body, withNames);
  }

  private void markTables(@Nullable SqlNode from, boolean aliased, Set<String> withNames) {
    if (from instanceof SqlIdentifier name) {
      if (!name.isSimple() || !withNames.contains(name.getSimple().toLowerCase(Locale.ROOT))) {
        tableHasAlias.put(name, aliased);
      }
    } else if (from instanceof SqlJoin join) {
      markTables(join.getLeft(), false, withNames);
      markTables(join.getRight(), false, withNames);
    } else if (from instanceof SqlCall call && call.getKind() == SqlKind.AS) {
      markTables(call.operand(0), true, withNames);
    }
  }
}
