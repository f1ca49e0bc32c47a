-- SQL that DuckDB accepts, and of which a part has no tracked operator. One query to a line.
SELECT k, a FROM r UNION ALL BY NAME SELECT a, k FROM t
SELECT id, list_transform([a, k], lambda x: x + 1) AS moved FROM r
SELECT k, -a AS a FROM r GROUP BY k, a ORDER BY SUM(a), k LIMIT 2
SELECT id, s FROM r WHERE s COLLATE nocase = 'X'
WITH RECURSIVE up(n) AS (SELECT a FROM r WHERE a > 1 UNION SELECT n + 1 FROM up WHERE n < 7) SELECT t.id, n FROM t JOIN up ON n = t.a + 2
WITH big AS (SELECT k, a FROM r WHERE a > 1) SELECT k, SUM(a) AS total FROM (FROM big UNION ALL BY NAME SELECT a, k FROM t) GROUP BY k
WITH r AS (SELECT id, a FROM r WHERE k > 1) SELECT id, [x * 2 FOR x IN [a, id]] AS doubled FROM r
WITH sorted AS (SELECT id FROM r ORDER BY a, id) SELECT list_reverse(list_transform(list(id), lambda x: -x)) AS ids FROM sorted
SELECT id FROM r WHERE a IN (SELECT list_reduce([a, k], lambda x, y: x + y) FROM t)
SELECT id, x, n FROM r, unnest([a, k]) WITH ORDINALITY AS u(x, n)
