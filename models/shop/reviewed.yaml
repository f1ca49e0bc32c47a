# The shop's orders with imperfect checks, and a review that makes up for them.
name: reviewed-shop
source: dirty

inputs:
  orders:
    key: [order_id]
    types: {amount: "decimal(10,2)"}
    reviewed: orders-review.csv    # filled in from `clean`, not by a person
    checks:
      - {type: domain, column: amount, min: 0}
      - {type: domain, column: status, values: [open, shipped]}

outputs:
  billable_orders:
    sql: SELECT order_id, amount FROM orders WHERE status <> 'cancelled'
