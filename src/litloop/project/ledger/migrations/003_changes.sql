-- Which works changed, in order, so that the search index can catch up without reading the rest.
-- The random stamp tells this history from that of another ledger, or of a restored backup.
CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    work INTEGER NOT NULL,
    stamp INTEGER NOT NULL DEFAULT (random())
);
INSERT INTO changes (work) SELECT id FROM works;

CREATE TRIGGER work_inserted AFTER INSERT ON works
BEGIN INSERT INTO changes (work) VALUES (new.id); END;

CREATE TRIGGER work_updated AFTER UPDATE ON works
WHEN old.data IS NOT new.data OR old.added_at IS NOT new.added_at
BEGIN INSERT INTO changes (work) VALUES (new.id); END;

CREATE TRIGGER work_deleted AFTER DELETE ON works
BEGIN INSERT INTO changes (work) VALUES (old.id); END;

CREATE TRIGGER text_inserted AFTER INSERT ON texts
BEGIN INSERT INTO changes (work) VALUES (new.work); END;

CREATE TRIGGER text_updated AFTER UPDATE ON texts
BEGIN INSERT INTO changes (work) VALUES (old.work), (new.work); END;

CREATE TRIGGER text_deleted AFTER DELETE ON texts
BEGIN INSERT INTO changes (work) VALUES (old.work); END;
