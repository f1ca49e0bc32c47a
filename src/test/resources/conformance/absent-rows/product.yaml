# Rows that are absent or should not be there.
name: absent-rows
source: data
prior: marginal
inputs:
  orders:
    key: [id]
    checks:
    - {type: fullness, column: amount}
    - {type: spurious, where: "status = 'test'"}
  items:
    key: [item]
    checks:
    - {type: reference, column: order_id, to: orders.id, fault: parent}
  readings:
    key: [rid]
    checks:
    - {type: unique}
    - {type: missing, by: [site, day], expected: "SELECT site, day, n FROM totals"}
  tickets:
    key: [ticket]
    checks:
    - {type: missing, expected: 5}
  sites:
    key: [site]
outputs:
  lost_parents:
    key: [id]
    sql: SELECT id, amount FROM orders
  lost_parents_filtered:
    key: [id]
    sql: SELECT id, store FROM orders WHERE amount >= 20 AND status = 'paid'
  children_alone:
    key: [item]
    sql: SELECT item, order_id, qty FROM items
  children_joined:
    key: [item]
    sql: SELECT i.item, o.amount FROM items i JOIN orders o ON o.id = i.order_id
  children_without_parent:
    key: [item]
    sql: SELECT item FROM items i WHERE NOT EXISTS (SELECT 1 FROM orders o WHERE o.id = i.order_id AND o.store = 'n')
  children_left_joined:
    key: [item]
    sql: SELECT i.item, o.store FROM items i LEFT JOIN orders o ON o.id = i.order_id
  revenue:
    key: [store]
    sql: SELECT store, SUM(amount) AS revenue FROM orders GROUP BY store
  largest_order:
    key: [id]
    sql: SELECT id FROM orders WHERE amount = (SELECT MAX(amount) FROM orders)
  short_groups:
    key: [rid]
    sql: SELECT rid, site, day FROM readings
  short_groups_filtered:
    key: [rid]
    sql: SELECT rid, level FROM readings WHERE level > 4
  sites_with_a_high_level:
    key: [site]
    sql: SELECT site FROM sites s WHERE EXISTS (SELECT 1 FROM readings r WHERE r.site = s.site AND r.level > 6)
  readings_by_day:
    key: [site, day]
    sql: SELECT site, day, COUNT(*) AS n, MAX(level) AS top FROM readings GROUP BY site, day
  distinct_levels:
    key: [level]
    sql: SELECT DISTINCT level FROM readings
  short_table:
    key: [ticket]
    sql: SELECT ticket FROM tickets WHERE price > 5
  ticket_count:
    key: []
    sql: SELECT COUNT(*) AS n, MIN(price) AS cheapest FROM tickets
