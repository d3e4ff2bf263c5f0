"""Tests of the installed package."""

import signal
import tempfile
import threading
import time
import unittest
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from functools import partial
from pathlib import Path

import mvm

TEXTS = {
    "Model.cs": """
        using Microsoft.Modeling;
        static class Tank {
            static int level;
            static bool owesAlarm;
            [Rule] static int FillUp(int amount) {
                Condition.IsTrue(!owesAlarm && level + amount <= 3);
                level += amount;
                owesAlarm = level == 3;
                return level;
            }
            [Rule] static void Alarm(int at) {
                Condition.IsTrue(owesAlarm && at == level);
                owesAlarm = false;
            }
            [AcceptingStateCondition] static bool IsQuiet() => !owesAlarm;
        }""",
    "Config.cord": """
        config Actions {
            action abstract static int Pump.FillUp(int amount) where amount in {1, 2};
            action abstract event static void Pump.Alarm(int at);
            switch ProceedControlTimeout = 5;
        }
        machine Tank() : Actions { construct model program from Actions }""",
}


class Pump:
    def __init__(self) -> None:
        self.level = 0
        self.on_alarm: Callable[[int], None] = lambda _: None

    def fill_up(self, amount: int) -> int:
        self.level += amount
        if self.level == 3:
            threading.Timer(0.001, self.on_alarm, [self.level]).start()
        return self.level


def subscribe(pump: Pump, events: mvm.Events) -> None:
    pump.on_alarm = lambda level: events.emit("Pump.Alarm", level)


class PackageTest(unittest.TestCase):
    def setUp(self) -> None:
        self.model = mvm.Model(texts=TEXTS)
        self.machine = self.model.machine("Tank")

    def test_explores_under_overridden_switches(self) -> None:
        whole = self.machine.explore()
        self.assertEqual((whole.states, whole.transitions, whole.complete), (5, 6, True))
        cut = self.model.machine("Tank", StepBound=2, StateBound=None).explore()
        self.assertEqual(cut.stopped_by, "StepBound")

    def test_walks_and_comes_back(self) -> None:
        walker = self.machine.walker()
        start = walker.snapshot()
        self.assertEqual(walker.steps(), ["FillUp(1)/1", "FillUp(2)/2"])
        walker.take("FillUp(2)/2")
        self.assertEqual(walker.state(), {"Tank.level": 2, "Tank.owesAlarm": False})
        seen = {walker.snapshot()}
        walker.restore(start)
        walker.take(0)
        walker.take(0)
        self.assertIn(walker.snapshot(), seen)
        self.assertRaises(ValueError, walker.take, "FillUp(2)/4")

    def test_performs_only_what_is_enabled(self) -> None:
        walker = self.machine.walker()
        self.assertEqual(walker.perform("FillUp", 2), "FillUp(2)/2")
        self.assertIsNone(walker.perform("FillUp", 2))

    def test_writes_the_graph(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            self.machine.explore(out=Path(folder, "tank.dot"))
            self.assertIn("FillUp(2)/2", Path(folder, "tank.dot").read_text())

    def test_errors_have_their_own_classes(self) -> None:
        self.assertEqual(self.model.eval("6 * 7"), "42")
        self.assertRaises(mvm.ModelError, self.model.eval, "Missing()")
        self.assertRaises(mvm.Thrown, self.model.eval, 'int.Parse("x")')

    def test_a_correct_system_passes_with_events_from_another_thread(self) -> None:
        for on_the_fly in (False, True):
            report = self.machine.test(Pump, subscribe=subscribe, on_the_fly=on_the_fly)
            self.assertTrue(report, report)

    def test_a_wrong_result_fails(self) -> None:
        class Leaky(Pump):
            def fill_up(self, amount: int) -> int:
                return super().fill_up(1)

        report = self.machine.test(Leaky, subscribe=subscribe)
        self.assertEqual(report.verdict, "failed")
        self.assertIn("FillUp(2)", str(report))

    def test_a_missing_method_gives_no_verdict(self) -> None:
        self.assertEqual(self.machine.test(object).verdict, "inconclusive")

    def test_an_interrupt_is_raised_again(self) -> None:
        def interrupted() -> Pump:
            raise KeyboardInterrupt

        self.assertRaises(KeyboardInterrupt, self.machine.test, interrupted)

    def test_ctrl_c_ends_the_wait_for_an_event(self) -> None:
        machine, start = self.model.machine("Tank", QuiescenceTimeout=60_000), time.monotonic()
        with self.assertRaises(KeyboardInterrupt):
            threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
            machine.test(Pump, subscribe=lambda _pump, _events: None)
        self.assertLess(time.monotonic() - start, 30)

    def test_a_report_names_the_bound_that_cut_the_graph(self) -> None:
        report = self.model.machine("Tank", PathDepthBound=2).test(Pump, subscribe=subscribe)
        self.assertEqual(report.details["stopped_by"], "PathDepthBound")
        self.assertIn("PathDepthBound", str(report))


def machine_of(rule: str, action: str) -> mvm.Machine:
    texts = {
        "Model.cs": f"using System; using Microsoft.Modeling; static class M {{ [Rule] {rule} }}",
        "Config.cord": f"""using System; config A {{ action abstract static {action}; }}
            machine M() : A {{ construct model program from A }}""",
    }
    return mvm.Model(texts=texts).machine("M")


@dataclass
class Constant:
    value: object

    def get(self) -> object:
        return self.value


class ValueTest(unittest.TestCase):
    def test_values_that_json_lacks_are_converted(self) -> None:
        for kind, expression, value in [
            ("double", "double.NaN", float("nan")),
            ("decimal", "1m / 3", Decimal(1) / 3),
            ("TimeSpan", "TimeSpan.FromHours(-25.5)", timedelta(hours=-25.5)),
            ("string", r'"a\ud800"', "a\ud800"),
        ]:
            machine = machine_of(f"static {kind} Get() => {expression};", f"{kind} S.Get()")
            report = machine.test(partial(Constant, value))
            self.assertTrue(report, report)

    def test_the_seed_reaches_the_model(self) -> None:
        machine = machine_of("static int Get() => new Random().Next();", "int S.Get()")
        reports = [machine.test(lambda: Constant(-1), seed=seed) for seed in (1, 1, 2)]
        first, again, other = [it.details["cases"][0]["failure"]["expected"] for it in reports]
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)


COUNTER = {
    "Model.cs": """
        using Microsoft.Modeling;
        struct Span { public int Low, High; }
        static class Counter {
            static long left, right;
            [Rule] public static long Left() => ++left;
            [Rule] public static void Right() { right++; }
            public static Span[] Shift(Span span, Set<int> offsets) {
                span.Low += offsets.Count;
                return new[] { span };
            }
            public static int Spin(int turns) { while (turns > 0) turns--; return turns; }
        }""",
    "Config.cord": """
        config Actions {
            action abstract static long Sut.Left();
            action abstract static void Sut.Right();
        }
        machine Endless() : Actions
        where StateBound = none, StepBound = none, PathDepthBound = none
        { construct model program from Actions }""",
}


class HostingTest(unittest.TestCase):
    def test_calls_take_and_give_plain_values(self) -> None:
        @dataclass
        class Span:
            Low: int
            High: int

        instance = mvm.Model(texts=COUNTER).instance("Counter.Shift")
        self.assertEqual(instance.call("Shift", Span(1, 9), {4, 5}), [{"Low": 3, "High": 9}])
        self.assertRaises(ValueError, instance.call, "Shift", "span")

    def test_threads_take_turns_with_an_instance(self) -> None:
        instance = mvm.Model(texts=COUNTER).instance()
        with ThreadPoolExecutor(4) as pool:
            counts = pool.map(lambda _: instance.call("Left"), range(200))
        self.assertEqual(sorted(counts), list(range(1, 201)))

    def test_limits_hold_on_both_tiers(self) -> None:
        for jit in (False, True):
            model = mvm.Model(texts=COUNTER, limits=mvm.Limits(step_work=100_000), jit=jit)
            self.assertEqual(model.instance().call("Spin", 1000), 0)
            self.assertRaises(mvm.LimitError, model.instance().call, "Spin", 1_000_000)

    def test_an_exception_in_progress_ends_an_exploration(self) -> None:
        def enough(states: int, _transitions: int) -> None:
            if states > 100:
                raise TimeoutError

        with self.assertRaises(TimeoutError):
            mvm.Model(texts=COUNTER).machine("Endless").explore(progress=enough)

    def test_ctrl_c_ends_an_exploration_that_lets_other_threads_run(self) -> None:
        machine = mvm.Model(texts=COUNTER).machine("Endless")
        for threads in (1, 2):
            with self.assertRaises(KeyboardInterrupt):
                threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
                machine.explore(threads=threads)
