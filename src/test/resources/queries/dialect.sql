-- SQL as people write it for DuckDB. Each query must have a plan. One query to a line.
SELECT id, date_trunc('month', d) AS m FROM (SELECT id, DATE '2026-01-01' + CAST(a * 9 AS INTEGER) AS d FROM r) e WHERE d + INTERVAL '1 day' > DATE '2026-01-05'
SELECT id, d + 1 AS next, d - DATE '2026-01-01' AS age FROM (SELECT id, DATE '2026-01-01' + CAST(a * 9 AS INTEGER) AS d FROM r) e WHERE d + INTERVAL 2 DAY < '2026-02-01'
SELECT year(d) AS y, month(d) AS m, COUNT(*) AS n FROM (SELECT id, DATE '2026-01-01' + CAST(a * 9 AS INTEGER) AS d FROM r) e GROUP BY 1, 2
SELECT EXTRACT(DOW FROM d) AS dow, strftime(d, '%Y-%m') AS ym, date_diff('day', d, DATE '2026-03-01') AS days FROM (SELECT id, DATE '2026-01-01' + CAST(a * 9 AS INTEGER) AS d FROM r) e
SELECT id, a // 2 AS half, a / 2 AS exact, a % 2 AS odd, -a AS minus, a::DOUBLE AS real, TRY_CAST(s AS INTEGER) AS parsed FROM r
SELECT id, s || '-' || a AS tag, left(s, 1) AS first, if(a > 1, 'hi', 'lo') AS size, round(b, 1) AS near FROM r
SELECT id FROM r WHERE s ILIKE 'X%' OR s SIMILAR TO 'y.*' OR regexp_matches(s, 'z')
SELECT id, substring(s FROM 1 FOR 1) AS head, trim(BOTH 'x' FROM s) AS bare, position('x' IN s) AS place, nullif(a, 2) AS other FROM r
SELECT k, r.a, t.b FROM r JOIN t USING (k)
SELECT k, r.a, t.b FROM r FULL JOIN t USING (k)
SELECT * FROM r LEFT JOIN t USING (k)
SELECT k, SUM(r.a) AS total FROM r JOIN t USING (k) GROUP BY 1 ORDER BY 1
SELECT k AS key, t.b, COUNT(*) AS n FROM r FULL JOIN t USING (k) GROUP BY ALL
SELECT k, SUM(a) AS total FROM r GROUP BY ALL
SELECT k, s, SUM(a) AS total FROM r GROUP BY ALL ORDER BY ALL LIMIT 2
SELECT a + 1 AS next, COUNT(*) AS n FROM r GROUP BY next HAVING n > 1
SELECT a + 1 AS a, COUNT(*) AS n FROM r GROUP BY a
SELECT a % 2 AS k, COUNT(*) AS n FROM r GROUP BY k, a
SELECT id, a * 2 AS twice FROM r WHERE twice > 2
SELECT id, a * 2 AS twice, twice + 1 AS more FROM r
SELECT * EXCLUDE (bad, s) FROM r
SELECT * REPLACE (a + 1 AS a) FROM r
SELECT DISTINCT ON (k) k, a FROM r ORDER BY k, a DESC
SELECT id, ROW_NUMBER() OVER w AS place, SUM(a) OVER w AS running FROM r WINDOW w AS (PARTITION BY k ORDER BY a, id) QUALIFY place = 1
SELECT k, SUM(a) AS total, SUM(a) / SUM(SUM(a)) OVER () AS share, RANK() OVER (ORDER BY SUM(a) DESC) AS place FROM r GROUP BY k
SELECT id, AVG(a) OVER (ORDER BY id ROWS 2 PRECEDING) AS mean, LAST_VALUE(a IGNORE NULLS) OVER (ORDER BY id) AS filled FROM r
SELECT id, COUNT(*) OVER (ORDER BY d RANGE BETWEEN INTERVAL '7' DAY PRECEDING AND CURRENT ROW) AS week FROM (SELECT id, DATE '2026-01-01' + CAST(a * 9 AS INTEGER) AS d FROM r) e
SELECT id, COUNT(*) FILTER (WHERE a > 1) OVER (PARTITION BY k) AS n FROM r
SELECT k, stddev(a) AS sd, var_pop(b) AS v, quantile_cont(a, 0.5) AS mid, count_if(a > 1) AS n, bool_and(a > 0) AS ok FROM r GROUP BY k
SELECT k, arg_max(id, a * 100 + id) AS top, list(a ORDER BY a) AS all_a, string_agg(DISTINCT s, ',' ORDER BY s) AS all_s FROM r GROUP BY k
SELECT id FROM r WHERE (k, a) IN (SELECT k, a FROM t)
SELECT id FROM r WHERE (k, a) NOT IN (SELECT k, a FROM t WHERE k IS NOT NULL AND a IS NOT NULL)
SELECT id FROM r WHERE (k, a) > (1, 2)
SELECT id FROM r WHERE a > (SELECT AVG(a) FROM r) AND b = ANY (SELECT b FROM t)
SELECT k, COUNT(*) AS n FROM r GROUP BY k HAVING COUNT(*) >= (SELECT COUNT(*) FROM t WHERE t.k = r.k)
SELECT k, SUM((SELECT MAX(a) FROM t WHERE t.k = r.k)) AS total FROM r GROUP BY k
SELECT id FROM r ORDER BY (SELECT COUNT(*) FROM t WHERE t.a = r.a), id LIMIT 2
SELECT r.id, t.id AS other FROM r LEFT JOIN t ON t.k = r.k AND t.a IN (SELECT a FROM u)
SELECT r.id, t.id AS other FROM r JOIN t ON t.k = r.k AND t.a = (SELECT MAX(a) FROM t x WHERE x.k = r.k)
SELECT id, a FROM r ORDER BY a DESC, id FETCH FIRST 2 ROWS ONLY
SELECT id, a IS NULL AS missing, a NOTNULL AS there, a != 2 AS other, s NOT LIKE 'x!%' ESCAPE '!' AS unlike FROM r
SELECT id, CASE a WHEN 1 THEN 'один' WHEN 2 THEN 'два' END AS word FROM r
SELECT id, greatest(a, k, 2) AS most, ceil(b) AS up, CAST(b AS DECIMAL(4, 1)) AS fixed, CAST(a AS TEXT) AS shown FROM r
SELECT a FROM r UNION SELECT b FROM t UNION ALL SELECT 7 ORDER BY 1 LIMIT 3
WITH x(p, q) AS MATERIALIZED (SELECT k, a FROM r) SELECT p, MAX(q) AS q FROM x GROUP BY p
SELECT id, d FROM (SELECT id, DATE '2026-01-01' + CAST(a * 9 AS INTEGER) AS d FROM r) e WHERE d < current_date AND d < now()
SELECT k, COUNT(*) FROM r GROUP BY k ORDER BY COUNT(*) DESC, k LIMIT 1
SELECT id, a FROM r WHERE a IN (1, 2,) ORDER BY id
SELECT id, a, FROM r
SELECT id, a AS value, k AS year, s "end" FROM r
SELECT k, a, b FROM (SELECT k, a FROM r) x NATURAL JOIN (SELECT k, b FROM t) y
SELECT * FROM (SELECT a, k FROM r) x JOIN (SELECT b, k FROM t) y USING (k) UNION ALL SELECT k, a, b FROM u
SELECT DISTINCT ON (s, a % 2) k, a + 1 AS next FROM r ORDER BY 2 DESC, k
SELECT 'all' AS label, COUNT(*) AS n FROM r WHERE a > 99 GROUP BY ALL
SELECT k, geomean(a) AS g, first(s ORDER BY id DESC) AS latest FROM r GROUP BY k
SELECT id FROM r WHERE k > 0 AND b * r.a::INTEGER > 1.1 OR a + 1.5::INTEGER = -k::DOUBLE PRECISION * -2
SELECT id, 1 + (a + b)::INTEGER::DECIMAL(4, 1) AS x, 2 * abs(b)::INTEGER AS y, 3 * CASE WHEN a > 1 THEN b END::INTEGER AS z, '2026-01-01'::DATE + a::INTEGER AS d FROM r
SELECT k, 0.3 * SUM(b) FILTER (a > 1)::INTEGER AS x, 0.3 * SUM(SUM(b)) OVER (ORDER BY k)::INTEGER AS y FROM r GROUP BY k
SELECT k, SUM(a) AS a FROM r GROUP BY k ORDER BY SUM(a) DESC, k LIMIT 2
SELECT id, COALESCE(a, 0) AS a FROM r ORDER BY -a
SELECT id, DATE '2026-01-01' + INTERVAL (a) DAY AS d, s || (a + 1) || CASE WHEN a > 1 THEN a - 1 END AS tag FROM r
SELECT id FROM r SEMI JOIN t ON r.a = t.a
SELECT * FROM r ANTI JOIN t USING (a) WHERE k > 1
SELECT r.id, u.id AS other FROM r SEMI JOIN t ON r.a = t.a AND t.b > 0 LEFT JOIN u ON u.k = r.k ORDER BY 1, 2 LIMIT 5
FROM r SELECT id, a WHERE a > 1
SELECT id, [a, k] AS pair, {'a': a} AS nested, [a, k][1] AS head FROM r
SELECT id, json_object('a', a) ->> 'a' AS back, json_object('a', [a]) -> 'a' -> 0 AS element FROM r WHERE (json_object('k', k) ->> 'k') <> '2'
SELECT id, a ^ 2 AS square, a ** 2 AS again, a & 1 AS low, a << 1 AS shifted, a & k + 1 AS masked FROM r
SELECT id, (TIMESTAMP '2026-01-31 23:00' + a * INTERVAL '1' HOUR) AT TIME ZONE 'Asia/Tokyo' AT TIME ZONE 'UTC' + INTERVAL '1' DAY AS moment FROM r
SELECT g.n, COUNT(r.id) AS hits FROM generate_series(1, 3) g(n) LEFT JOIN r ON r.a = g.n GROUP BY g.n
SELECT range AS n, (SELECT COUNT(*) FROM r WHERE a > range) AS above FROM range(4)
SELECT id, n FROM r, generate_series(1, r.a) AS g(n) WHERE n > 1
SELECT id, unnest([a, k]) AS v, unnest([s]) AS w FROM r
SELECT COUNT(*) AS n FROM (SELECT unnest(range(a)) FROM r)
SELECT id, v FROM r CROSS JOIN UNNEST(ARRAY[a, a, k]) AS u(v) ORDER BY v, id LIMIT 7
SELECT id, v FROM r LEFT JOIN LATERAL generate_series(2, a) AS u(v) ON TRUE
SELECT id, ARRAY(SELECT t.id FROM t WHERE t.a = r.a ORDER BY t.k DESC, t.id) AS partners FROM r
SELECT r.id, t.id AS other FROM r ASOF JOIN (SELECT MIN(id) AS id, a FROM t GROUP BY a) t ON r.a >= t.a
SELECT r.id, t.a FROM r ASOF LEFT JOIN t ON r.k = t.k AND t.a > r.a
SELECT * FROM (SELECT a, k FROM r) x FULL JOIN (SELECT b, k FROM t) y USING (k)
SELECT * FROM (SELECT id, a FROM r) NATURAL JOIN (SELECT a, b FROM t)
SELECT * EXCLUDE s REPLACE (a + 1 AS a) RENAME (b AS c) FROM (SELECT id, a, b, s FROM r)
SELECT k, MAX(COLUMNS('^[ab]$')) + 1 FROM r GROUP BY k
PIVOT (SELECT k, a, s FROM r) ON s IN ('x', 'y') USING SUM(a) AS total, COUNT(*) AS n
PIVOT (SELECT id % 2 AS odd, a, k FROM r) ON odd USING MAX(a) GROUP BY k ORDER BY k LIMIT 3
SELECT * FROM (SELECT k, a, s FROM r) PIVOT (SUM(a) FOR s IN ('x' AS ex, 'y')) p WHERE ex > 1
UNPIVOT (SELECT id, a, k FROM r) ON a, k AS kind INTO NAME what VALUE n
SELECT what, COUNT(*) AS cells FROM (SELECT id, a, k FROM r) UNPIVOT INCLUDE NULLS (n FOR what IN (a, k)) WHERE n > 1 OR n IS NULL GROUP BY what
SELECT what, SUM(n) AS total FROM (UNPIVOT (SELECT id, a, k FROM r) ON COLUMNS(* EXCLUDE id) INTO NAME what VALUE n) GROUP BY what
SELECT id, EXISTS (SELECT 1 FROM t WHERE t.a = r.a)::INTEGER::VARCHAR AS found, (SELECT MAX(a) FROM t)::DOUBLE AS top, position('x'::VARCHAR IN s) AS place FROM r
SELECT id, ARRAY[a, k]::VARCHAR[] AS texts, ARRAY[a, k][1]::DOUBLE AS head, a IN (1, 2)::INTEGER AS listed, (a IS NULL)::INTEGER AS missing FROM r WHERE a BETWEEN '1'::INTEGER AND 2.5::INTEGER
SELECT 7 // 2 AS three, '1'::INTEGER AS one, COUNT(*) AS n FROM r WHERE a > 99 GROUP BY ALL
SELECT id, a || k + 1 AS mixed, (a || k)::INTEGER + 1 AS joined, -a || s AS signed, s || (a * 2) || (k // 2) AS nested, 8 // a * 2 AS ratio FROM r WHERE a > 0
SELECT k, percentile_cont(0.5) WITHIN GROUP (ORDER BY a) AS mid, mode() WITHIN GROUP (ORDER BY id) AS usual, GROUPING(k) AS level FROM r GROUP BY ROLLUP (k)
