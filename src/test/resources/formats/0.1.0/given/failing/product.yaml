name: failing
source: ../finance/data
outputs:
  bad: {sql: SELECT nothing}
