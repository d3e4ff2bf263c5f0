"""Models, their machines, and what exploring and testing them gives."""

import enum
import json
from collections.abc import Callable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, field, fields, is_dataclass
from os import PathLike
from typing import Any, TypeVar

from . import _native
from ._system import Bridge, Events

System = TypeVar("System")


@dataclass(frozen=True, kw_only=True)
class Limits:
    """What one step or call may use. `None` is mvm's default."""

    #: Calls and loop iterations.
    step_work: int | None = None
    #: Bytes.
    step_memory: int | None = None
    #: Nested calls, unless a machine sets `StackDepth`.
    stack_depth: int | None = None


@dataclass(frozen=True)
class Finding:
    """A cause of error states, with the shortest trace to one."""

    message: str
    location: str | None
    trace: list[str]
    #: How many error states have the same cause.
    count: int = field(default=1, compare=False)


@dataclass(frozen=True)
class Exploration:
    """What exploring found. A call with its return counts as one transition."""

    states: int
    transitions: int
    complete: bool
    stopped_by: str | None
    errors: int
    error_states: list[Finding]
    non_accepting_ends: int
    non_accepting_trace: list[str] | None
    largest_fields: list[dict[str, str | int]]
    #: What the first non-accepting end tried: each `step`, `reason` and `location`.
    refused_steps: list[dict[str, str | None]]
    #: Each rule's `name`, `location` and number of `steps`.
    rules: list[dict[str, str | int | None]]


@dataclass(frozen=True)
class Report:
    """The result of testing a system. It is true if every test passed."""

    verdict: str
    text: str
    #: As `mvm test --json` prints it.
    details: dict[str, Any] = field(repr=False)

    def __bool__(self) -> bool:
        return self.verdict == "passed"

    def __str__(self) -> str:
        return self.text


def _arguments(values: Sequence[object]) -> str:
    def plain(value: object) -> object:
        if isinstance(value, enum.Enum):
            return value.value
        if isinstance(value, Sequence | AbstractSet):
            return list(value)
        if is_dataclass(value):
            return {it.name: getattr(value, it.name) for it in fields(value)}
        raise TypeError(f"{value!r} cannot be passed to a model")

    return json.dumps(values, default=plain, allow_nan=False)


class Instance:
    """Static C# methods, with a state of their own."""

    def __init__(self, native: _native.Instance) -> None:
        self._native = native

    def call(self, name: str, *args: object) -> Any:
        """Call a method such as `"Prices.Total"`. A call that raises changes nothing."""
        return json.loads(self._native.call(name, _arguments(args)))


class Walker:
    """A machine in one of its states."""

    def __init__(self, native: _native.Walker) -> None:
        self._native = native

    def steps(self) -> list[str]:
        """The enabled steps, such as `Add(2)/3`, always in the same order."""
        return self._native.steps()

    def take(self, step: int | str) -> None:
        """Take a step, given by its position or text; `ValueError` if it is not enabled."""
        if isinstance(step, str):
            enabled = self.steps()
            if step not in enabled:
                raise ValueError(f"{step} is not enabled; these are: {', '.join(enabled)}")
            step = enabled.index(step)
        self._native.take(step)

    def perform(self, member: str, *args: object) -> str | None:
        """Take the step of this action and arguments; its text, or `None` if it is not enabled."""
        return self._native.perform(member, _arguments(args))

    def snapshot(self) -> _native.Snapshot:
        return self._native.snapshot()

    def restore(self, snapshot: _native.Snapshot) -> None:
        self._native.restore(snapshot)

    def is_accepting(self) -> bool:
        return self._native.is_accepting()

    def fault(self) -> str | None:
        """What is wrong, if this is an error state."""
        return self._native.fault()

    def state(self) -> dict[str, Any]:
        """The static fields, keyed by `Class.field`."""
        return dict(json.loads(self._native.state()))


class Machine:
    """A compiled Cord machine."""

    def __init__(self, native: _native.Machine, seeded: Callable[[int], _native.Machine]) -> None:
        self._native = native
        self._seeded = seeded

    def explore(
        self,
        *,
        threads: int | None = None,
        max_memory: int | None = None,
        progress: Callable[[int, int], object] | None = None,
        out: str | PathLike[str] | None = None,
    ) -> Exploration:
        """Visit every state, and write the graph to `out` in the format of its extension.

        `progress` gets the states and transitions so far, several times a second. An exception
        in it, or Ctrl-C, ends the exploration and is raised here.
        """
        summary = json.loads(self._native.explore(threads, max_memory, progress, out))
        summary["error_states"] = [Finding(**finding) for finding in summary["error_states"]]
        return Exploration(**summary)

    def walker(self) -> Walker:
        return Walker(self._native.walker())

    def test(
        self,
        make: Callable[[], System],
        *,
        subscribe: Callable[[System, Events], object] | None = None,
        on_the_fly: bool = False,
        seed: int | None = None,
        max_steps: int | None = None,
    ) -> Report:
        """Test a plain object, which `make` creates afresh for each test.

        The action `Queue.TakeFirst` calls its method `TakeFirst` or `take_first`. If the
        system has events, `subscribe` connects each new object to them. `seed` takes the place of
        the switch `RandomSeed`, for the tester and for the model.
        """
        native = self._native if seed is None else self._seeded(seed)
        details, text = native.test(Bridge(make, subscribe), on_the_fly, max_steps)
        parsed = json.loads(details)
        return Report(parsed["verdict"], text, parsed)


class Model:
    """C# and Cord sources: those at `path`, and `texts` by file name.

    With `jit` false, no native code is generated.
    """

    def __init__(
        self,
        path: str | PathLike[str] | None = None,
        *,
        texts: Mapping[str, str] | None = None,
        limits: Limits | None = None,
        jit: bool = True,
    ) -> None:
        self._native = _native.Model(path, list((texts or {}).items()), limits or Limits(), jit)

    def machines(self) -> list[str]:
        return self._native.machines()

    def machine(self, name: str, **switches: str | int | bool | None) -> Machine:
        """Compile a machine. Keywords override its switches, as in `StateBound=None`."""
        overrides = [(switch, str(value)) for switch, value in switches.items()]

        def seeded(seed: int) -> _native.Machine:
            signed = (seed + 2**63) % 2**64 - 2**63
            return self._native.machine(name, [*overrides, ("RandomSeed", str(signed))])

        return Machine(self._native.machine(name, overrides), seeded)

    def instance(self, *names: str) -> Instance:
        """Compile the static methods with these names, or all of them."""
        return Instance(self._native.instance(list(names)))

    def eval(self, expression: str) -> str:
        """The value of a C# expression in the initial state, as `Console.WriteLine` prints it."""
        return self._native.eval(expression)
