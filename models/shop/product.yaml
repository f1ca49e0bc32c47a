# A web shop's data product. `dirty` is what the shop has. `clean` is the truth, for `audit`.
name: shop
source: dirty
params: {since: 2026-01-01}

inputs:
  customers:
    key: [customer_id]
    given: {city: [zip]}
    checks:
      - {type: dependency, column: city, determinedBy: [zip]}
      - {type: domain, column: segment, values: [consumer, business, public]}
  orders:
    key: [order_id]
    where: placed_on >= :since
    types: {amount: "decimal(10,2)"}
    given: {amount: [items]}
    checks:
      - {type: fullness, column: amount}
      - {type: domain, column: amount, min: 0, shouldBe: -amount}
      - {type: domain, column: status, values: [open, shipped, cancelled]}
  shipments:
    key: [shipment_id]
    checks:
      - {type: unique, keep: loaded_at}
      - {type: fullness, column: days_in_transit}
      - {type: consistency, column: days_in_transit, condition: days_in_transit BETWEEN 1 AND 30}

outputs:
  large_orders:
    sql: |
      SELECT o.order_id, c.name, c.city
      FROM orders o JOIN customers c ON c.customer_id = o.customer_id
      WHERE o.amount >= 150 AND o.status <> 'cancelled'

  late_deliveries:
    key: [order_id]
    sql: |
      SELECT o.order_id, o.placed_on, s.carrier AS late_carrier
      FROM orders o
      LEFT JOIN shipments s ON s.order_id = o.order_id AND s.days_in_transit > 4

  revenue_by_city:
    weight: 2
    tolerance: {revenue: 5%}
    sql: |
      SELECT c.city, SUM(o.amount) AS revenue
      FROM orders o JOIN customers c ON c.customer_id = o.customer_id
      WHERE o.status = 'shipped'
      GROUP BY c.city

  lifetime_value:
    sql: |
      SELECT order_id, customer_id,
             SUM(amount) OVER (PARTITION BY customer_id ORDER BY placed_on, order_id) AS spent_so_far
      FROM orders

monitor:
  qualityAtLeast: 85%
  ports:
    large_orders: {qualityAtLeast: 95%}
  tables:
    shipments: {duplicatesAtMost: 2%}
