-- Neither a name nor a sub-query that changes nothing may change a port's key. One query to a line.
SELECT DISTINCT id, a FROM r
SELECT DISTINCT id, a AS "group" FROM r
SELECT DISTINCT id, a FROM r WHERE k IN (SELECT k FROM t GROUP BY k)
SELECT DISTINCT id, a FROM (SELECT * FROM r) x
SELECT id, a FROM r GROUP BY id, a
SELECT * FROM (SELECT id, a FROM r GROUP BY id, a) x
SELECT id, a FROM (SELECT id, a, COUNT(*) AS n FROM r GROUP BY 1, 2) x
SELECT DISTINCT k, SUM(a) AS total FROM r GROUP BY k
SELECT DISTINCT k, total FROM (SELECT k, SUM(a) AS total FROM r GROUP BY k) x
SELECT DISTINCT k, a FROM r
SELECT k, s FROM r GROUP BY k, s HAVING COUNT(*) > 0
