package dev.sunstone.catalog;

import dev.sunstone.product.Upstream;
import java.util.Set;

/**
 * What a piece of SQL names in its FROM clauses: tables and views, and ports of its own product or
 * another.
 */
public record Reads(Set<Table> tables, Set<Upstream> ports) {}
