// Coverage goals for the values of a rule's parameters. They take effect when those are expanded.
using System;
using System.Collections.Generic;
using Mvm;

namespace Microsoft.Modeling
{
    public enum ParameterExpansionStrategy
    {
        None,
        Coverage,
        Pairwise,
        Product,
    }

    public static class Combination
    {
        public static void Interaction(params object[] values) => Interact(values, values.Length, false);
        public static void Pairwise(params object[] values) => NWise(2, values);
        public static void PairwiseDeep(params object[] values) => NWiseDeep(2, values);

        public static void NWise(int n, params object[] values)
        {
            if (n < 1 || values.Length < n)
            {
                throw new ArgumentException("cannot combine " + values.Length + " values " + n + " at a time");
            }
            Interact(values, n, false);
        }

        public static void NWiseDeep(int n, params object[] values)
        {
            if (n < 1) throw new ArgumentException("cannot combine values " + n + " at a time");
            Interact(values, n, true);
        }

        // Where these stood before Spec Explorer 3.5.
        public static void In<T>(T value, params T[] members) => Condition.In<T>(value, members);
        public static void In<T>(T value, IEnumerable<T> members) => Condition.In<T>(value, members);

        [Native("combination.isolate")]
        public static extern void Isolated(params bool[] conditions);

        [Native("combination.seed")]
        public static extern void Seeded(params bool[] conditions);

        [Native("combination.expand")]
        public static extern void Expand(params object[] values);

        [Native("combination.keep")]
        public static extern void KeepUnexpanded(params object[] values);

        public static void ExcludeFromExpansion(params object[] values) => KeepUnexpanded(values);

        [Native("combination.strategy")]
        public static extern void Strategy(ParameterExpansionStrategy strategy);

        [Native("combination.limit")]
        public static extern void SetLimit(int limit);

        [Native("combination.interact")]
        static extern void Interact(object[] values, int strength, bool deep);
    }
}
