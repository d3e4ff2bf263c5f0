// OrderBy and ThenBy: a stable sort that computes each key once.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using Mvm;

namespace System.Linq
{
    public interface IOrderedEnumerable<out T> : IEnumerable<T> { }

    public static partial class Enumerable
    {
        public static IOrderedEnumerable<T> Order<T>(this IEnumerable<T> source, IComparer<T> comparer = null) =>
            OrderBy<T, T>(source, item => item, comparer);

        public static IOrderedEnumerable<T> OrderDescending<T>(
            this IEnumerable<T> source, IComparer<T> comparer = null) =>
            OrderByDescending<T, T>(source, item => item, comparer);

        public static IOrderedEnumerable<T> OrderBy<T, K>(
            this IEnumerable<T> source, Func<T, K> keySelector, IComparer<K> comparer = null) =>
            new Ordered<T>(source, null, ByKey<T, K>(keySelector, comparer, false));

        public static IOrderedEnumerable<T> OrderByDescending<T, K>(
            this IEnumerable<T> source, Func<T, K> keySelector, IComparer<K> comparer = null) =>
            new Ordered<T>(source, null, ByKey<T, K>(keySelector, comparer, true));

        public static IOrderedEnumerable<T> ThenBy<T, K>(
            this IOrderedEnumerable<T> source, Func<T, K> keySelector, IComparer<K> comparer = null) =>
            ((Ordered<T>)source).Then(ByKey<T, K>(keySelector, comparer, false));

        public static IOrderedEnumerable<T> ThenByDescending<T, K>(
            this IOrderedEnumerable<T> source, Func<T, K> keySelector, IComparer<K> comparer = null) =>
            ((Ordered<T>)source).Then(ByKey<T, K>(keySelector, comparer, true));

        /// <summary>Given the items, the function computes their keys and compares items by position.</summary>
        static Func<T[], Comparison<int>> ByKey<T, K>(Func<T, K> keySelector, IComparer<K> comparer, bool descending) =>
            items =>
        {
            K[] keys = new K[items.Length];
            for (int i = 0; i < keys.Length; i++) keys[i] = keySelector(items[i]);
            var order = new OrderOf<K>(comparer);
            return (a, b) => descending ? order.Compare(keys[b], keys[a]) : order.Compare(keys[a], keys[b]);
        };
    }
}

namespace Mvm
{
    internal sealed class Ordered<T> : IOrderedEnumerable<T>
    {
        readonly IEnumerable<T> source;
        readonly Ordered<T> major;
        readonly Func<T[], Comparison<int>> criterion;

        internal Ordered(IEnumerable<T> source, Ordered<T> major, Func<T[], Comparison<int>> criterion)
        {
            Errors.CheckNotNull(source, "source");
            this.source = source;
            this.major = major;
            this.criterion = criterion;
        }

        internal Ordered<T> Then(Func<T[], Comparison<int>> minor) => new Ordered<T>(source, this, minor);

        public IEnumerator<T> GetEnumerator()
        {
            T[] items = Arrays.From<T>(source);
            int[] positions = new int[items.Length];
            for (int i = 0; i < positions.Length; i++) positions[i] = i;
            Sorting.Stable<int, ComparisonOrder<int>>(positions, new ComparisonOrder<int>(Comparison(items)));
            foreach (int position in positions) yield return items[position];
        }

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        Comparison<int> Comparison(T[] items)
        {
            if (major == null) return criterion(items);
            Comparison<int> first = major.Comparison(items), second = criterion(items);
            return (a, b) =>
            {
                int order = first(a, b);
                return order != 0 ? order : second(a, b);
            };
        }
    }
}
