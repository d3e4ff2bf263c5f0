"""Lets a plain Python object be the system under test."""

import dataclasses
import datetime
import decimal
import enum
import json
import math
import re
import threading
import uuid
from collections.abc import Callable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from typing import Any, Generic, TypeVar

from . import _native

System = TypeVar("System")

_HANDLE = "$object"


@dataclasses.dataclass(frozen=True)
class Reply:
    """What a method returns if its action has `out` or `ref` parameters."""

    value: object = None
    outs: Sequence[object] = ()


def _round_trip_text(value: object) -> str | None:
    """The text of a value that JSON has no form for."""
    match value:
        case float() if not math.isfinite(value):
            return json.dumps(value)
        case decimal.Decimal():
            return f"{value:f}"
        case datetime.datetime():
            return value.isoformat().replace("+00:00", "Z")
        case datetime.date():
            return f"{value.isoformat()}T00:00:00"
        case datetime.timedelta():
            size = abs(value)
            minutes, seconds = divmod(size.seconds, 60)
            start = ("-" if value != size else "") + (f"{size.days}." if size.days else "")
            return (
                f"{start}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}.{size.microseconds:06}"
            )
        case uuid.UUID():
            return str(value)
    return None


class _Codec:
    """Writes values as the adapter protocol has them. Any other object travels as a handle."""

    def __init__(self) -> None:
        self._objects: dict[int, object] = {}
        self._handles: dict[int, int] = {}
        self._lock = threading.Lock()

    def encode(self, value: object) -> object:
        if isinstance(value, enum.Enum):
            return value.value if value.name is None else value.name
        if (text := _round_trip_text(value)) is not None:
            return text
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if isinstance(value, Mapping):
            return [[self.encode(key), self.encode(item)] for key, item in value.items()]
        if isinstance(value, Sequence | AbstractSet):
            return [self.encode(item) for item in value]
        if dataclasses.is_dataclass(value) and type(value).__eq__ is not object.__eq__:
            names = (field.name for field in dataclasses.fields(value))
            fields = {name: self.encode(getattr(value, name)) for name in names}
            return {"$type": type(value).__name__, **fields}
        with self._lock:
            handle = self._handles.setdefault(id(value), len(self._handles))
            self._objects[handle] = value
        return {_HANDLE: handle}

    def decode(self, text: str) -> Any:
        def resolve(fields: dict[str, Any]) -> object:
            return self._objects[fields[_HANDLE]] if _HANDLE in fields else fields

        return json.loads(text, object_hook=resolve)


class Events:
    """Where a system reports its events, from any thread."""

    def __init__(self, native: _native.Events, codec: _Codec) -> None:
        self._native = native
        self._codec = codec

    def emit(self, action: str, *args: object, target: object = None) -> None:
        """Report an event such as `"Lift.Arrived"`; an instance event has a `target`."""
        encode = self._codec.encode
        event = {"action": action, "args": encode(args), "target": encode(target)}
        self._native.push(json.dumps(event))

    def idle(self) -> None:
        """Promise that no event follows before the next call, which saves waiting for one."""
        self._native.idle()

    def synchronous(self) -> None:
        """Promise that events only ever occur inside a call."""
        self._native.synchronous()


class Bridge(Generic[System]):
    """What the native half calls during a test."""

    def __init__(
        self, make: Callable[[], System], subscribe: Callable[[System, Events], object] | None
    ) -> None:
        self._make = make
        self._subscribe = subscribe

    def reset(self, events: _native.Events) -> None:
        self._codec = _Codec()
        self._system = self._make()
        if self._subscribe is None:
            events.synchronous()
        else:
            self._subscribe(self._system, Events(events, self._codec))

    def call(self, text: str) -> str:
        call = self._codec.decode(text)
        member = call["action"].rpartition(".")[2]
        result = _method(call.get("target", self._system), member)(*call["args"])
        reply = result if isinstance(result, Reply) else Reply(result)
        encode = self._codec.encode
        return json.dumps({"value": encode(reply.value), "outs": encode(reply.outs)})


def _method(target: object, member: str) -> Any:
    snake_case = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", member).lower()
    for name in (member, snake_case):
        if hasattr(target, name):
            return getattr(target, name)
    raise NotImplementedError(f"{type(target).__name__} has no method {member} or {snake_case}")
