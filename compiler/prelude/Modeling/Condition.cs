// Enabling conditions. One that fails discards the step.
using System;
using System.Collections.Generic;
using System.Linq;
using Mvm;

namespace Microsoft.Modeling
{
    public static class Condition
    {
        public static void IsTrue(bool condition)
        {
            if (!AssumeIfOpen(condition) && !condition) Vm.Disable();
        }

        public static void IsTrue(bool condition, string requirementId)
        {
            IsTrue(condition);
            Requirement.Capture(requirementId);
        }

        public static void IsFalse(bool condition) => IsTrue(!condition);
        public static void IsFalse(bool condition, string requirementId) => IsTrue(!condition, requirementId);
        public static void IsNull(object value) => IsTrue(value == null);
        public static void IsNull(object value, string requirementId) => IsTrue(value == null, requirementId);
        public static void IsNotNull(object value) => IsTrue(value != null);
        public static void IsNotNull(object value, string requirementId) => IsTrue(value != null, requirementId);
        public static void IfThen(bool premise, bool conclusion) => IsTrue(!premise | conclusion);

        public static void IfThen(bool premise, bool conclusion, string requirementId) =>
            IsTrue(!premise | conclusion, requirementId);

        public static void In<T>(T value, params T[] members)
        {
            // An open value takes the members as its domain, without a fork for each.
            if (Vm.IsOpen<T>(value))
            {
                IsTrue(Restrict<T>(members, value));
                return;
            }
            for (int i = 0; i < members.Length; i++)
            {
                if (Vm.Equal<T>(value, members[i])) return;
            }
            Vm.Disable();
        }

        public static void In<T>(T value, IEnumerable<T> members) => In<T>(value, members.ToArray());
        public static void All<T>(IEnumerable<T> items, Predicate<T> test) => IsTrue(items.Forall(test));

        public static void Exists<T>(IEnumerable<T> items, Predicate<T> test) =>
            IsTrue(LogicalOperations.Exists<T>(items, test));

        public static void AssertIsTrue(bool condition) => AssertIsTrue(condition, "an assertion failed");

        public static void AssertIsTrue(bool condition, string message)
        {
            if (!condition) Fail(message);
        }

        public static void Fail() => Fail("`Condition.Fail` was reached");

        [Native("condition.fail")]
        public static extern void Fail(string message);

        // These two narrow open values, and need no run for the side that would be discarded.
        [Native("condition.assume")]
        static extern bool AssumeIfOpen(bool condition);

        [Native("condition.restrict")]
        static extern bool Restrict<T>(T[] members, T value);
    }

    // The name of Condition.IsTrue before Spec Explorer 3.5.
    public static class Contracts
    {
        public static void Requires(bool condition) => Condition.IsTrue(condition);
        public static void Requires(bool condition, string requirementId) => Condition.IsTrue(condition, requirementId);
    }

    // Logic that does not branch, and so does not split a step over open values.
    public static class LogicalOperations
    {
        public static bool And(this bool a, bool b) => a & b;
        public static bool Or(this bool a, bool b) => a | b;
        public static bool Not(this bool a) => !a;
        public static bool Implies(this bool a, bool b) => !a | b;
        public static bool Iff(this bool a, bool b) => a == b;

        public static bool Forall<T>(this IEnumerable<T> items, Predicate<T> test)
        {
            bool all = true;
            foreach (T item in items) all &= test(item);
            return all;
        }

        public static bool Exists<T>(this IEnumerable<T> items, Predicate<T> test)
        {
            bool any = false;
            foreach (T item in items) any |= test(item);
            return any;
        }
    }
}
