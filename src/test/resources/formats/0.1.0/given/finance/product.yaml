# The fields for files and for other products' ports.
version: 1
name: finance
source: data
prior: marginal

inputs:
  large:
    from: ../shop/product.yaml#large
    where: amount > 25
  fees:
    key: id
    types: {code: varchar, fee: 'decimal(6,2)'}
    csv: {separator: ';', encoding: latin-1, decimal: comma, dateFormat: '%d/%m/%Y', nulls: [n/a]}
    checks: {type: fullness, column: fee}

outputs:
  charged:
    sql: SELECT f.id, f.code, f.due, l.amount + f.fee AS total FROM fees f JOIN large l ON l.id = f.id
    key: id
    properties: {unique: id}
