# With finance/product.yaml, this uses every field of version 1.
version: 1
name: shop
source: jdbc:sqlite:shop.db
user: reader
password: unused
prior: learned
params: {least: 20}

inputs:
  customers:
    key: [id]
    checks:
      - {type: dependency, column: city, determinedBy: [zip]}
      - {type: domain, column: segment, values: [home, trade], name: known segment}
      - {type: domain, column: zip, pattern: 'z[0-9]'}
  orders:
    where: id > 1
    given: {amount: [customer]}
    checks:
      - {type: fullness, column: amount, where: id < 20}
      - {type: domain, column: amount, min: 0, max: 60}
  items:
    key: [order_id, line]
    checks:
      - {type: unique, keep: id DESC}
      - {type: consistency, column: units, condition: units > 0}
      - {type: reference, column: order_id, to: orders.id}

outputs:
  revenue:
    sqlFile: revenue.sql
    key: [city]
    weight: 2
    tolerance: {total: 1%}
  large:
    sql: SELECT id, amount FROM orders WHERE amount > :least
    properties:
      - {contains: SELECT id FROM orders WHERE amount > 10, name: keeps the middling}
      - unique: [id]
      - unaffectedBy: known segment
  lines:
    sql: SELECT id, units FROM items
    failUnder: 1%

monitor:
  qualityAtLeast: 99%
  sustain: 0s
  retry: 5m
  webhook: ${SHOP_WEBHOOK}
  ports:
    large: {qualityAtLeast: 0.999}
  tables:
    orders:
      freshness: {column: updated, within: 36500d}
      completeness: {table: orders, source: "jdbc:sqlite:clean.db", user: reader, password: unused, where: id > 1, atLeast: 90%}
      replica: {table: orders, source: "jdbc:sqlite:clean.db", user: reader, password: unused, where: id > 1, atLeast: 90%}
      duplicatesAtMost: 0.1%
    items: {duplicatesAtMost: 50%}
  custom:
    at_least: {sql: SELECT count(*) FROM customers, atLeast: 8}
    at_most: {sql: SELECT count(*) FROM customers, atMost: 8}
    above: {sql: SELECT count(*) FROM customers, above: 7}
    below: {sql: SELECT count(*) FROM customers, below: 9}
    equals: {sql: SELECT count(*) FROM customers, equals: SELECT max(id) FROM customers}

stage:
  file: copy.duckdb
  tables:
    customers: {}
    orders: {timestamp: updated}
    items: {log: changes, position: place, logKey: [of_order, of_line], logWhere: tbl = 'items'}
