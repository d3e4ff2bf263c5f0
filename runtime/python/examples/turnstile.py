"""Explores the turnstile model, then tests a plain class against it."""

from pathlib import Path

import mvm


class Gate:
    def __init__(self) -> None:
        self.coins = 0

    def insert_coin(self) -> None:
        self.coins += 1

    def push(self) -> bool:
        turns = self.coins >= 2
        if turns:
            self.coins = 0
        return turns

    def cancel(self) -> int:
        refund, self.coins = self.coins, 0
        return refund


machine = mvm.Model(Path(__file__).parents[3] / "examples" / "turnstile").machine("Turnstile")
print(machine.explore())
report = machine.test(Gate)
print(report)
raise SystemExit(not report)
