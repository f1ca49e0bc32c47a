UPDATE customers SET city = 'Olso' WHERE id = 1;
UPDATE customers SET segment = '?' WHERE id = 2;
UPDATE orders SET amount = NULL, updated = '2026-03-01 09:00:00' WHERE id % 5 = 0;
UPDATE orders SET amount = -1, updated = '2026-03-01 10:00:00' WHERE id = 7;
UPDATE orders SET amount = 99, updated = '2026-03-01 11:00:00' WHERE id = 3;
DELETE FROM orders WHERE id = 12;
INSERT INTO items VALUES (13, 1, 1, 0);
DELETE FROM items WHERE id = 2;
INSERT INTO changes VALUES (13, 'items', 1, 1), (14, 'other', 3, 1), (15, 'items', 2, 1);
