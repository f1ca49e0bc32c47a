-- The smallest form of each generated query that once failed. One query to a line.
SELECT p.* FROM t p WHERE p.b <> (SELECT q.a FROM t q WHERE q.k = p.k ORDER BY 1 DESC LIMIT 1)
SELECT x.k, x.n, u.a FROM (SELECT k, (SELECT COUNT(*) FROM t WHERE t.k = r.k) AS n FROM r) x JOIN u ON u.a = x.n
SELECT x.k, u.a FROM (SELECT k FROM r WHERE a < (SELECT COUNT(*) FROM t WHERE t.k = r.k) OR b > 1) x LEFT JOIN u ON u.k = x.k
SELECT id, (SELECT MAX(a) FROM t WHERE t.k = r.k) AS one, (SELECT MIN(a) FROM u WHERE u.k = r.a) AS other FROM r
SELECT id, (SELECT COUNT(*) FROM t WHERE t.k = r.k AND t.a = r.k) AS n FROM r
