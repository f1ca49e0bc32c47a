-- SQL that DuckDB accepts and the plan cannot express. One query to a line.
SELECT id FROM r SEMI JOIN t ON r.a = t.a
SELECT id FROM r ANTI JOIN t ON r.a = t.a
FROM r SELECT id, a WHERE a > 1
SELECT id, [a, k] AS pair, {'a': a} AS nested FROM r
SELECT id, json_object('a', a) ->> 'a' AS back FROM r
SELECT id, a ^ 2 AS square, a ** 2 AS again, a & 1 AS low, a << 1 AS shifted FROM r
SELECT k, a FROM r UNION ALL BY NAME SELECT a, k FROM t
SELECT g.n, COUNT(r.id) AS hits FROM generate_series(1, 3) g(n) LEFT JOIN r ON r.a = g.n GROUP BY g.n
SELECT id, unnest([a, k]) AS v FROM r
SELECT r.id, t.id AS other FROM r ASOF JOIN (SELECT MIN(id) AS id, a FROM t GROUP BY a) t ON r.a >= t.a
SELECT * FROM (SELECT a, k FROM r) x FULL JOIN (SELECT b, k FROM t) y USING (k)
SELECT id, a & k + 1 AS masked FROM r
SELECT k, -a AS a FROM r GROUP BY k, a ORDER BY SUM(a), k LIMIT 2
