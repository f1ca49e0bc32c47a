# A product as the main branch has it. `product.yaml` is the same after a pull request.
name: revenue
source: ../shop/clean

inputs:
  customers: {key: [customer_id]}
  orders: {key: [order_id]}

outputs:
  stg_orders:
    sql: SELECT order_id, customer_id, amount FROM orders
    checks:
      - {type: fullness, column: amount}
  revenue_by_city:
    sql: |
      SELECT city, SUM(amount) AS revenue
      FROM stg_orders JOIN customers USING (customer_id)
      GROUP BY city
