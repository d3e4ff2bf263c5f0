"""Tests SQLite's transactions and savepoints, speaking the adapter protocol with no helper.

    mvm test examples/sqlite -- python3 examples/sqlite/adapter.py [VARIANT]

A variant puts a layer over SQLite, as a driver would. `slow` and `contended` are correct;
each of the others has one of the mistakes that such layers make.
"""

import json
import random
import sqlite3
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

CORRECT = ("plain", "slow", "contended")
BUGS = (
    "nested-begin-succeeds",
    "commit-rolls-back",
    "rollback-stops-at-savepoint",
    "release-commits",
    "release-rolls-back",
    "rollback-to-releases",
    "duplicate-savepoint-ignored",
    "dirty-read",
    "lost-event",
    "doubled-event",
    "reordered-events",
)
STATEMENTS = {
    "Db.Begin": "BEGIN",
    "Db.Commit": "COMMIT",
    "Db.Rollback": "ROLLBACK",
    "Db.Savepoint": "SAVEPOINT {}",
    "Db.Release": "RELEASE {}",
    "Db.RollbackTo": "ROLLBACK TO {}",
    "Db.Toggle": "UPDATE item SET value = 1 - value",
}
SCHEMA = """
    CREATE TABLE item (value);
    INSERT INTO item VALUES (0);
    CREATE TEMP TRIGGER early BEFORE UPDATE ON item BEGIN SELECT report('Updating', OLD.value); END;
    CREATE TEMP TRIGGER late AFTER UPDATE ON item BEGIN SELECT report('Updated', NEW.value); END;
"""


def send(**message: Any) -> None:
    print(json.dumps({"jsonrpc": "2.0", **message}))


class Database:
    def __init__(self, path: Path, variant: str) -> None:
        self.variant = variant
        self.random = random.Random(0)
        self.events: list[tuple[str, int]] = []
        self.savepoints: list[str] = []
        self.own, self.other = (sqlite3.connect(path, 0, isolation_level=None) for _ in range(2))
        self.own.create_function("report", 2, lambda *event: self.events.append(event))
        self.own.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL;" + SCHEMA)

    def reset(self) -> None:
        self.own.rollback()
        self.own.execute("UPDATE item SET value = 0")
        self.events.clear()

    def call(self, action: str, args: list[str]) -> Any:
        if self.variant == "slow":
            time.sleep(0.0001)
        if action == "Db.Look":
            reader = self.own if self.variant == "dirty-read" else self.other
            own, other = (
                it.execute("SELECT value FROM item").fetchall() for it in (self.own, reader)
            )
            return {
                "Own": own[0][0],
                "Other": other[0][0],
                "InTransaction": self.own.in_transaction,
            }
        if not self.own.in_transaction:
            self.savepoints.clear()
            if (self.variant, action) == ("contended", "Db.Toggle") and self.random.random() < 0.5:
                self.other.execute("BEGIN IMMEDIATE")
        try:
            for statement in self.statements(action, *args):
                self.own.execute(statement)
        except sqlite3.OperationalError as error:
            return "Busy" if "locked" in str(error) else "Error"
        finally:
            self.other.rollback()
            self.report_events()
        if action == "Db.Savepoint":
            self.savepoints += args
        return "Ok"

    def statements(self, action: str, name: str = "") -> list[str]:
        right = STATEMENTS[action].format(name)
        match self.variant, action:
            case "nested-begin-succeeds", "Db.Begin" if self.own.in_transaction:
                return []
            case "commit-rolls-back", "Db.Commit" if self.savepoints:
                return ["ROLLBACK"]
            case "rollback-stops-at-savepoint", "Db.Rollback" if self.savepoints:
                return [f"ROLLBACK TO {self.savepoints[-1]}", "COMMIT"]
            case "release-commits", "Db.Release":
                return [right, "SAVEPOINT any", "COMMIT"]
            case "release-rolls-back", "Db.Release":
                return [f"ROLLBACK TO {name}", right]
            case "rollback-to-releases", "Db.RollbackTo":
                return [right, f"RELEASE {name}"]
            case "duplicate-savepoint-ignored", "Db.Savepoint" if name in self.savepoints:
                return []
        return [right]

    def report_events(self) -> None:
        events, self.events = self.events, []
        match self.variant if self.savepoints else "":
            case "lost-event":
                events = events[:1]
            case "doubled-event":
                events += events[1:]
            case "reordered-events":
                events.reverse()
        for name, value in events:
            send(method="event", params={"action": f"Db.{name}", "args": [value]})


def serve(database: Database) -> None:
    for line in sys.stdin:
        request = json.loads(line)
        result: Any = None
        match request["method"]:
            case "initialize":
                result = {"protocol": 1}
            case "reset":
                database.reset()
            case "call":
                result = {
                    "value": database.call(request["params"]["action"], request["params"]["args"])
                }
        send(id=request["id"], result=result)
        # Triggers fire inside a call, so mvm need not wait for further events.
        send(method="idle", params={})
        sys.stdout.flush()


def main(variant: str = "plain") -> None:
    if variant not in CORRECT + BUGS:
        sys.exit(f"the variants are {', '.join(CORRECT + BUGS)}")
    with tempfile.TemporaryDirectory() as folder:
        database = Database(Path(folder, "test.db"), variant)
        serve(database)
        database.own.close()
        database.other.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
