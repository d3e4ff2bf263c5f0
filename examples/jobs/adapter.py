"""An asynchronous job service, and its adapter.

    mvm test examples/jobs -- python3 examples/jobs/adapter.py [VARIANT]

`orderly`, `slow` and `erratic` are correct services. Each other variant has a bug.
"""

import random
import sys
import threading
import time
import uuid
from collections.abc import Callable
from pathlib import Path

# Beside an adapter of your own, `mvm init` and `mvm generate --lang python` write this module.
sys.path.append(str(Path(__file__).resolve().parents[2] / "runtime/src/generate/support"))
import mvm_adapter as mvm

CORRECT = ("orderly", "slow", "erratic")
BUGS = (
    "urgent-waits",
    "cancelled-job-runs",
    "cancel-twice",
    "cancels-the-first",
    "id-reused",
    "third-worker",
    "count-not-reset",
    "empty-batch-crashes",
    "lost-event",
    "doubled-event",
    "reordered-events",
)


class Service:
    """Runs each batch on a thread of its own, which reports through `notify`."""

    def __init__(self, variant: str, chance: random.Random, notify: Callable[..., None]) -> None:
        self.variant, self.chance, self.notify = variant, chance, notify
        self.waiting: list[str] = []
        self.cancelled: list[str] = []
        self.finished = 0

    def submit(self, urgent: bool) -> str:
        job = (
            self.cancelled.pop()
            if self.variant == "id-reused" and self.cancelled
            else uuid.uuid4().hex
        )
        jumps = urgent and self.variant != "urgent-waits"
        self.waiting.insert(0 if jumps else len(self.waiting), job)
        return job

    def cancel(self, job: str) -> bool:
        if job not in self.waiting:
            return self.variant == "cancel-twice" and job in self.cancelled
        if self.variant != "cancelled-job-runs":
            self.waiting.remove(self.waiting[0] if self.variant == "cancels-the-first" else job)
        self.cancelled.append(job)
        return True

    def start_batch(self) -> threading.Thread:
        if self.variant == "empty-batch-crashes":
            print("the first job is", self.waiting[0])
        batch, self.waiting = self.waiting, []
        thread = threading.Thread(target=self.run, args=[batch])
        thread.start()
        return thread

    def run(self, batch: list[str]) -> None:
        workers = 3 if self.variant == "third-worker" else 2
        erratic = self.variant == "erratic"
        running: list[str] = []
        if self.variant != "count-not-reset":
            self.finished = 0
        while batch or running:
            time.sleep(0.001 if self.variant == "slow" else 0)
            dawdles = erratic and running and self.chance.random() < 0.5
            if batch and len(running) < workers and not dawdles:
                swaps = self.variant == "reordered-events" and len(batch) == 2
                running.append(batch.pop(1 if swaps else 0))
                self.notify("Started", running[-1])
            else:
                job = running.pop(self.chance.randrange(len(running)) if erratic else 0)
                self.finish(
                    job, "Failed" if erratic and self.chance.random() < 0.5 else "Succeeded"
                )
        self.notify("Drained", self.finished)

    def finish(self, job: str, outcome: str) -> None:
        self.finished += 1
        copies = {"lost-event": 0, "doubled-event": 2}.get(self.variant, 1)
        for _ in range(copies if self.finished == 2 else 1):
            self.notify("Finished", job, outcome)


class ServiceAdapter(mvm.Adapter):
    def __init__(self, variant: str = "orderly") -> None:
        if variant not in CORRECT + BUGS:
            sys.exit(f"the variants are {', '.join(CORRECT + BUGS)}")
        self.variant = variant
        self.chance = random.Random(0)
        self.batch: threading.Thread | None = None

    def reset(self) -> None:
        self.await_batch()
        self.service = Service(self.variant, self.chance, self.forward)

    def await_batch(self) -> None:
        """What the last batch still reports must not be taken for news of a later call."""
        if self.batch:
            self.batch.join()

    def forward(self, name: str, *args: mvm.Json) -> None:
        self.emit(f"Service.{name}", *args)
        if name == "Drained":
            self.idle()

    @mvm.action("Service.Submit")
    def submit(self, urgent: bool) -> str:
        return self.service.submit(urgent)

    @mvm.action("Service.Cancel")
    def cancel(self, job: str) -> bool:
        return self.service.cancel(job)

    @mvm.action("Service.RunBatch")
    def run_batch(self) -> None:
        self.await_batch()
        self.batch = self.service.start_batch()


if __name__ == "__main__":
    mvm.serve(ServiceAdapter(*sys.argv[1:]))
