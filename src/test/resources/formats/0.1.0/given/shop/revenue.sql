SELECT city, SUM(amount) AS total FROM sales GROUP BY city
