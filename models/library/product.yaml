# A product over a database, reached through a Calcite model file. The keys are the database's own.
name: library
source: model.json
params: {today: 2026-03-15}

inputs:
  books:
    checks:
      - {type: domain, column: shelf, pattern: '[A-F]\d'}
  loans:
    checks:
      - {type: consistency, column: due_on, condition: due_on > lent_on}

outputs:
  overdue:
    sql: |
      SELECT l.loan_id, l.reader, b.title
      FROM open_loans l JOIN books b ON b.book_id = l.book_id
      WHERE l.due_on < :today
  books_by_shelf:
    sql: SELECT shelf, COUNT(*) AS books FROM books GROUP BY shelf
