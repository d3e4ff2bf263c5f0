"""A mailbox, and the adapter that lets mvm test it. Put your own system in its place."""

from collections import deque
from collections.abc import Callable

import mvm_adapter as mvm


class Mailbox:
    """The system under test. Plant a bug, such as `pop` for `popleft`, to see a test fail."""

    def __init__(self, on_full: Callable[[], None]) -> None:
        self.letters: deque[str] = deque()
        self.on_full = on_full

    def post(self, letter: str) -> bool:
        if len(self.letters) == 2:
            return False
        self.letters.append(letter)
        if len(self.letters) == 2:
            self.on_full()
        return True

    def collect(self) -> str:
        return self.letters.popleft()


class SystemAdapter(mvm.Adapter):
    # Events are only raised inside a call, so mvm need not wait for any.
    synchronous = True

    def reset(self) -> None:
        self.mailbox = Mailbox(on_full=lambda: self.emit("Mailbox.Full"))

    @mvm.action("Mailbox.Post")
    def post(self, letter: str) -> bool:
        return self.mailbox.post(letter)

    @mvm.action("Mailbox.Collect")
    def collect(self) -> str:
        return self.mailbox.collect()


if __name__ == "__main__":
    mvm.serve(SystemAdapter())
