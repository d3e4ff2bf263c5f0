// The LINQ operators that look elements up by key: groups, joins and set operations.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using Mvm;

namespace System.Linq
{
    public interface IGrouping<out K, out T> : IEnumerable<T> { K Key { get; } }

    public interface ILookup<K, T> : IEnumerable<IGrouping<K, T>>
    {
        int Count { get; }
        IEnumerable<T> this[K key] { get; }
        bool Contains(K key);
    }

    public static partial class Enumerable
    {
        public static ILookup<K, T> ToLookup<T, K>(
            this IEnumerable<T> source, Func<T, K> keySelector, IEqualityComparer<K> comparer = null) =>
            ToLookup<T, K, T>(source, keySelector, item => item, comparer);

        public static ILookup<K, E> ToLookup<T, K, E>(
            this IEnumerable<T> source, Func<T, K> keySelector, Func<T, E> elementSelector, IEqualityComparer<K> comparer = null)
        {
            var lookup = new Lookup<K, E>(comparer);
            foreach (T item in Over(source)) lookup.Add(keySelector(item), elementSelector(item));
            return lookup;
        }

        public static IEnumerable<IGrouping<K, T>> GroupBy<T, K>(
            this IEnumerable<T> source, Func<T, K> keySelector, IEqualityComparer<K> comparer = null) =>
            GroupBy<T, K, T>(source, keySelector, item => item, comparer);

        public static IEnumerable<IGrouping<K, E>> GroupBy<T, K, E>(
            this IEnumerable<T> source, Func<T, K> keySelector, Func<T, E> elementSelector, IEqualityComparer<K> comparer = null)
        {
            foreach (IGrouping<K, E> members in ToLookup<T, K, E>(source, keySelector, elementSelector, comparer))
                yield return members;
        }

        public static IEnumerable<R> GroupBy<T, K, R>(
            this IEnumerable<T> source, Func<T, K> keySelector, Func<K, IEnumerable<T>, R> resultSelector) =>
            GroupBy<T, K, T, R>(source, keySelector, item => item, resultSelector);

        public static IEnumerable<R> GroupBy<T, K, E, R>(
            this IEnumerable<T> source, Func<T, K> keySelector, Func<T, E> elementSelector,
            Func<K, IEnumerable<E>, R> resultSelector) =>
            Select<IGrouping<K, E>, R>(
                GroupBy<T, K, E>(source, keySelector, elementSelector),
                members => resultSelector(members.Key, members));

        public static IEnumerable<KeyValuePair<K, int>> CountBy<T, K>(
            this IEnumerable<T> source, Func<T, K> keySelector) =>
            GroupBy<T, K, KeyValuePair<K, int>>(
                source, keySelector, (key, members) => new KeyValuePair<K, int>(key, Count<T>(members)));

        public static IEnumerable<R> GroupJoin<T, U, K, R>(
            this IEnumerable<T> outer, IEnumerable<U> inner, Func<T, K> outerKeySelector, Func<U, K> innerKeySelector,
            Func<T, IEnumerable<U>, R> resultSelector, IEqualityComparer<K> comparer = null)
        {
            ILookup<K, U> lookup = ToLookup<U, K>(inner, innerKeySelector, comparer);
            foreach (T item in outer)
            {
                K key = outerKeySelector(item);
                yield return resultSelector(item, key == null ? Empty<U>() : lookup[key]);
            }
        }

        public static IEnumerable<R> Join<T, U, K, R>(
            this IEnumerable<T> outer, IEnumerable<U> inner, Func<T, K> outerKeySelector, Func<U, K> innerKeySelector,
            Func<T, U, R> resultSelector, IEqualityComparer<K> comparer = null)
        {
            ILookup<K, U> lookup = ToLookup<U, K>(inner, innerKeySelector, comparer);
            foreach (T item in outer)
            {
                K key = outerKeySelector(item);
                if (key == null) continue;
                foreach (U match in lookup[key]) yield return resultSelector(item, match);
            }
        }

        public static IEnumerable<T> Distinct<T>(this IEnumerable<T> source, IEqualityComparer<T> comparer = null) =>
            Except<T>(source, Empty<T>(), comparer);

        public static IEnumerable<T> DistinctBy<T, K>(
            this IEnumerable<T> source, Func<T, K> keySelector, IEqualityComparer<K> comparer = null) =>
            ExceptBy<T, K>(source, Empty<K>(), keySelector, comparer);

        public static IEnumerable<T> Union<T>(
            this IEnumerable<T> first, IEnumerable<T> second, IEqualityComparer<T> comparer = null) =>
            Distinct<T>(Concat<T>(first, second), comparer);

        public static IEnumerable<T> UnionBy<T, K>(
            this IEnumerable<T> first, IEnumerable<T> second, Func<T, K> keySelector) =>
            DistinctBy<T, K>(Concat<T>(first, second), keySelector);

        public static IEnumerable<T> Except<T>(
            this IEnumerable<T> first, IEnumerable<T> second, IEqualityComparer<T> comparer = null) =>
            ExceptBy<T, T>(first, second, item => item, comparer);

        public static IEnumerable<T> Intersect<T>(
            this IEnumerable<T> first, IEnumerable<T> second, IEqualityComparer<T> comparer = null) =>
            IntersectBy<T, T>(first, second, item => item, comparer);

        public static IEnumerable<T> ExceptBy<T, K>(
            this IEnumerable<T> first, IEnumerable<K> second, Func<T, K> keySelector, IEqualityComparer<K> comparer = null)
        {
            var seen = new KeySet<K>(second, comparer);
            foreach (T item in first)
                if (seen.Add(keySelector(item))) yield return item;
        }

        public static IEnumerable<T> IntersectBy<T, K>(
            this IEnumerable<T> first, IEnumerable<K> second, Func<T, K> keySelector, IEqualityComparer<K> comparer = null)
        {
            var wanted = new KeySet<K>(second, comparer);
            foreach (T item in first)
                if (wanted.Remove(keySelector(item))) yield return item;
        }
    }
}

namespace Mvm
{
    /// <summary>Not a HashSet, so that queries have no bearing on how a model's own sets are kept.</summary>
    internal sealed class KeySet<K> : Table<K, KeySet<K>.Nothing>
    {
        internal struct Nothing { }

        internal KeySet(IEnumerable<K> keys, IEqualityComparer<K> comparer) : base(comparer)
        {
            foreach (K key in keys) Add(key);
        }

        internal bool Add(K key)
        {
            if (Find(key) >= 0) return false;
            Insert(key, default(Nothing), true);
            return true;
        }

        internal bool Remove(K key)
        {
            int slot = Find(key);
            if (slot >= 0) RemoveAt(slot, key, true);
            return slot >= 0;
        }
    }

    internal sealed class Grouping<K, T> : List<T>, IGrouping<K, T>
    {
        readonly K key;

        internal Grouping(K key) { this.key = key; }

        public K Key => key;
    }

    internal sealed class Lookup<K, T> : Table<K, Grouping<K, T>>, ILookup<K, T>
    {
        internal Lookup(IEqualityComparer<K> comparer) : base(comparer) { }

        public bool Contains(K key) => Find(key) >= 0;

        public IEnumerable<T> this[K key]
        {
            get
            {
                int slot = Find(key);
                if (slot < 0) return new T[0];
                return entries[slot].Value;
            }
        }

        internal void Add(K key, T item)
        {
            int slot = Find(key);
            if (slot < 0)
            {
                slot = used;
                Insert(key, new Grouping<K, T>(key), true);
            }
            entries[slot].Value.Add(item);
        }

        public IEnumerator<IGrouping<K, T>> GetEnumerator()
        {
            for (int slot = 0; slot < used; slot++) yield return entries[slot].Value;
        }

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    }
}
