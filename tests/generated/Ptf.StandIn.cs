// Stand-ins for as much of Protocol Test Framework 2 as generated suites use.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Threading;
using Microsoft.Protocols.TestTools.Messages.Runtime;
using Microsoft.VisualStudio.TestTools.UnitTesting;

namespace Microsoft.Protocols.TestTools.Messages.Runtime
{
    public class TransactionFailedException : Exception
    {
        public TransactionFailedException(string message) : base(message) { }
    }

    public struct ExpectedEvent
    {
        internal EventInfo Event;
        internal Delegate Checker;

        public ExpectedEvent(EventInfo info, object target, Delegate checker) { Event = info; Checker = checker; }
    }

    public struct ExpectedPreConstraint
    {
        internal Delegate Checker;

        public ExpectedPreConstraint(Delegate checker) { Checker = checker; }
    }
}

namespace Microsoft.Protocols.TestTools
{
    public static class TestManagerHelpers
    {
        public static EventInfo GetEventInfo(Type type, string name) => type.GetEvent(name);
    }

    /// An interface in the framework.
    public class IProtocolTestsManager
    {
        readonly System.Collections.Concurrent.ConcurrentQueue<Tuple<EventInfo, object[]>> events =
            new System.Collections.Concurrent.ConcurrentQueue<Tuple<EventInfo, object[]>>();

        public void BeginTest(string name) { }
        public void EndTest() { }
        public void Comment(string text) { }
        public void Checkpoint(string text) { }
        public void Assume(bool holds, string text) => Assert(holds, text);

        public void Assert(bool holds, string text)
        {
            if (!holds) throw new TransactionFailedException(text);
        }

        public void AddEvent(EventInfo info, object target, params object[] args) => events.Enqueue(Tuple.Create(info, args));

        public int ExpectEvent(TimeSpan timeout, bool failIfNone, params ExpectedEvent[] expected)
        {
            Tuple<EventInfo, object[]> head = null;
            int index = SpinWait.SpinUntil(() => events.TryPeek(out head), timeout)
                ? Array.FindIndex(expected, it => it.Event == head.Item1 && Passes(it.Checker, head.Item2))
                : -1;
            Assert(index >= 0 || !failIfNone, "expected a matching event");
            if (index >= 0) events.TryDequeue(out head);
            return index;
        }

        public int SelectSatisfiedPreConstraint(bool explain, params ExpectedPreConstraint[] expected) =>
            Array.FindIndex(expected, it => Passes(it.Checker, null));

        static bool Passes(Delegate checker, object[] args)
        {
            try
            {
                checker.DynamicInvoke(args);
                return true;
            }
            catch (TargetInvocationException error) when (error.InnerException is TransactionFailedException)
            {
                return false;
            }
        }
    }

    public class PtfTestClassBase
    {
        readonly Dictionary<string, string> switches = new Dictionary<string, string>();

        public IProtocolTestsManager Manager { get; private set; }
        public TimeSpan ProceedControlTimeout => Timeout(nameof(ProceedControlTimeout));
        public TimeSpan QuiescenceTimeout => Timeout(nameof(QuiescenceTimeout));

        public static void Initialize(TestContext context) { }
        public static void Cleanup() { }
        public void SetSwitch(string name, string value) => switches[name] = value;
        public void InitializeTestManager() => Manager = new IProtocolTestsManager();
        public void CleanupTestManager() => Manager = null;

        public object GetAdapter(Type type) =>
            Activator.CreateInstance(type.Assembly.GetTypes().Single(it => it.IsClass && type.IsAssignableFrom(it)));

        [TestInitialize]
        public void Start() => TestInitialize();

        [TestCleanup]
        public void Stop() => TestCleanup();

        protected virtual void TestInitialize() { }
        protected virtual void TestCleanup() { }

        TimeSpan Timeout(string name) => TimeSpan.FromMilliseconds(double.Parse(switches[name]));
    }
}
