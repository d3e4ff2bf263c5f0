// Choices that the model makes itself: every alternative, or one at random.
using System;
using System.Collections.Generic;
using System.Linq;
using Mvm;

namespace Microsoft.Modeling
{
    public static class Choice
    {
        [Native("choice.some")]
        public static extern T Some<T>();

        public static T Some<T>(params T[] alternatives)
        {
            int index = Among(alternatives.Length);
            if (index >= 0) return alternatives[index];
            if (index == NoAlternative) Vm.Disable();
            // An open value would be a copy, and a record may be changed or compared by reference.
            if (Vm.IsRecordClass<T>()) return alternatives[Some<int>(Enumerable.Range(0, alternatives.Length))];
            T value = Some<T>();
            Condition.In<T>(value, alternatives);
            return value;
        }

        public static T Some<T>(IEnumerable<T> alternatives) => Some<T>(alternatives.ToArray());

        public static T Some<T>(Predicate<T> test)
        {
            T value = Some<T>();
            Condition.IsTrue(test(value));
            return value;
        }

        // The alternative that this run takes. Any other negative number leaves the value open.
        [Native("choice.among")]
        static extern int Among(int count);

        const int NoAlternative = -2;
    }

    // The outcome depends on the RandomSeed switch and on the state, and on nothing else.
    public static class Probability
    {
        public static bool IsTrue(double probability) => Draw() < probability;
        public static T Choose<T>(IEnumerable<T> values) => Choose<T>(values.ToArray());

        public static T Choose<T>(params T[] values)
        {
            Condition.IsTrue(values.Length > 0);
            return values[(int)(Draw() * values.Length)];
        }

        public static T Select<T>(IEnumerable<T> values, IEnumerable<int> weights) =>
            Select<T>(values, weights.Select(weight => (double)weight));

        public static T Select<T>(IEnumerable<T> values, IEnumerable<double> weights)
        {
            T[] items = values.ToArray();
            double[] shares = weights.ToArray();
            if (items.Length != shares.Length) throw new ArgumentException("each value needs one weight");
            Condition.IsTrue(items.Length > 0);
            double rest = Draw() * shares.Sum();
            int at = 0;
            while (at + 1 < items.Length && rest >= shares[at]) rest -= shares[at++];
            return items[at];
        }

        [Native("probability.draw")]
        static extern double Draw();
    }
}
