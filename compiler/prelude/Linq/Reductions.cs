// The LINQ operators that reduce a source to one value or one collection.
using System.Collections.Generic;
using Mvm;

namespace System.Linq
{
    public static partial class Enumerable
    {
        public static bool Any<T>(this IEnumerable<T> source)
        {
            using (Cursor<T> cursor = Over(source)) return cursor.MoveNext();
        }

        public static bool Any<T>(this IEnumerable<T> source, Func<T, bool> predicate)
        {
            foreach (T item in Over(source))
                if (predicate(item)) return true;
            return false;
        }

        public static bool All<T>(this IEnumerable<T> source, Func<T, bool> predicate)
        {
            foreach (T item in Over(source))
                if (!predicate(item)) return false;
            return true;
        }

        public static bool Contains<T>(this IEnumerable<T> source, T value) =>
            source is ICollection<T> collection
                ? collection.Contains(value)
                : Any<T>(source, item => Equality.Equal<T>(item, value));

        public static bool Contains<T>(this IEnumerable<T> source, T value, IEqualityComparer<T> comparer) =>
            Any<T>(source, item => (comparer ?? EqualityComparer<T>.Default).Equals(item, value));

        public static int Count<T>(this IEnumerable<T> source) =>
            source is ICollection<T> collection ? collection.Count : Stage<T>.Feed(source, new Counter<T>()).Count;

        public static int Count<T>(this IEnumerable<T> source, Func<T, bool> predicate)
        {
            int count = 0;
            foreach (T item in Over(source))
                if (predicate(item)) count++;
            return count;
        }

        public static long LongCount<T>(this IEnumerable<T> source) => Count<T>(source);

        public static long LongCount<T>(this IEnumerable<T> source, Func<T, bool> predicate) =>
            Count<T>(source, predicate);

        public static bool SequenceEqual<T>(
            this IEnumerable<T> first, IEnumerable<T> second, IEqualityComparer<T> comparer = null)
        {
            using (Cursor<T> other = Over(second))
            {
                foreach (T item in Over(first))
                {
                    if (!other.MoveNext()) return false;
                    T next = other.Current;
                    if (comparer == null ? !Equality.Equal<T>(item, next) : !comparer.Equals(item, next)) return false;
                }
                return !other.MoveNext();
            }
        }

        // Single elements. Each Find method takes a null predicate as true.
        public static T First<T>(this IEnumerable<T> source, Func<T, bool> predicate = null) =>
            FindFirst<T>(source, predicate).OrThrow(predicate);

        public static T FirstOrDefault<T>(this IEnumerable<T> source, Func<T, bool> predicate = null) =>
            FindFirst<T>(source, predicate).Item;

        public static T FirstOrDefault<T>(this IEnumerable<T> source, T defaultValue) =>
            FindFirst<T>(source, null).Or(defaultValue);

        public static T FirstOrDefault<T>(this IEnumerable<T> source, Func<T, bool> predicate, T defaultValue) =>
            FindFirst<T>(source, predicate).Or(defaultValue);

        public static T Last<T>(this IEnumerable<T> source, Func<T, bool> predicate = null) =>
            FindLast<T>(source, predicate).OrThrow(predicate);

        public static T LastOrDefault<T>(this IEnumerable<T> source, Func<T, bool> predicate = null) =>
            FindLast<T>(source, predicate).Item;

        public static T LastOrDefault<T>(this IEnumerable<T> source, T defaultValue) =>
            FindLast<T>(source, null).Or(defaultValue);

        public static T LastOrDefault<T>(this IEnumerable<T> source, Func<T, bool> predicate, T defaultValue) =>
            FindLast<T>(source, predicate).Or(defaultValue);

        public static T Single<T>(this IEnumerable<T> source, Func<T, bool> predicate = null) =>
            FindSingle<T>(source, predicate).OrThrow(predicate);

        public static T SingleOrDefault<T>(this IEnumerable<T> source, Func<T, bool> predicate = null) =>
            FindSingle<T>(source, predicate).Item;

        public static T SingleOrDefault<T>(this IEnumerable<T> source, T defaultValue) =>
            FindSingle<T>(source, null).Or(defaultValue);

        public static T SingleOrDefault<T>(this IEnumerable<T> source, Func<T, bool> predicate, T defaultValue) =>
            FindSingle<T>(source, predicate).Or(defaultValue);

        public static T ElementAtOrDefault<T>(this IEnumerable<T> source, int index) => FindAt<T>(source, index).Item;

        public static T ElementAt<T>(this IEnumerable<T> source, int index)
        {
            Found<T> found = FindAt<T>(source, index);
            return found.Exists ? found.Item : throw Errors.BadIndex();
        }

        struct Found<T>
        {
            internal readonly bool Exists;
            internal readonly T Item;

            internal Found(T item)
            {
                Exists = true;
                Item = item;
            }

            internal T Or(T fallback) => Exists ? Item : fallback;

            internal T OrThrow(Func<T, bool> predicate)
            {
                if (Exists) return Item;
                throw predicate == null
                    ? Errors.NoElements()
                    : new InvalidOperationException("Sequence contains no matching element");
            }
        }

        static Found<T> FindFirst<T>(IEnumerable<T> source, Func<T, bool> predicate)
        {
            foreach (T item in Over(source))
                if (predicate == null || predicate(item)) return new Found<T>(item);
            return default(Found<T>);
        }

        static Found<T> FindLast<T>(IEnumerable<T> source, Func<T, bool> predicate)
        {
            var last = default(Found<T>);
            if (source is IList<T> list)
            {
                for (int i = list.Count - 1; i >= 0; i--)
                    if (predicate == null || predicate(list[i])) return new Found<T>(list[i]);
                return last;
            }
            foreach (T item in Over(source))
                if (predicate == null || predicate(item)) last = new Found<T>(item);
            return last;
        }

        static Found<T> FindSingle<T>(IEnumerable<T> source, Func<T, bool> predicate)
        {
            var single = default(Found<T>);
            foreach (T item in Over(source))
            {
                if (predicate != null && !predicate(item)) continue;
                if (single.Exists)
                    throw new InvalidOperationException(
                        "Sequence contains more than one " + (predicate == null ? "element" : "matching element"));
                single = new Found<T>(item);
            }
            return single;
        }

        static Found<T> FindAt<T>(IEnumerable<T> source, int index)
        {
            if (index < 0) return default(Found<T>);
            if (source is IList<T> list) return index < list.Count ? new Found<T>(list[index]) : default(Found<T>);
            return FindFirst<T>(source, item => index-- == 0);
        }

        // Extremes. Nulls are passed over, and an empty source gives null where the type has one.
        public static T Min<T>(this IEnumerable<T> source, IComparer<T> comparer = null) =>
            Extreme<T>(source, comparer, -1);

        public static T Max<T>(this IEnumerable<T> source, IComparer<T> comparer = null) =>
            Extreme<T>(source, comparer, 1);

        public static R Min<T, R>(this IEnumerable<T> source, Func<T, R> selector) =>
            Min<R>(Select<T, R>(source, selector));

        public static R Max<T, R>(this IEnumerable<T> source, Func<T, R> selector) =>
            Max<R>(Select<T, R>(source, selector));

        public static T MinBy<T, K>(this IEnumerable<T> source, Func<T, K> keySelector, IComparer<K> comparer = null) =>
            ExtremeBy<T, K>(source, keySelector, comparer, -1);

        public static T MaxBy<T, K>(this IEnumerable<T> source, Func<T, K> keySelector, IComparer<K> comparer = null) =>
            ExtremeBy<T, K>(source, keySelector, comparer, 1);

        static T Extreme<T>(IEnumerable<T> source, IComparer<T> comparer, int direction) =>
            ExtremeBy<T, T>(source, item => item, comparer, direction);

        static T ExtremeBy<T, K>(IEnumerable<T> source, Func<T, K> keySelector, IComparer<K> comparer, int direction)
        {
            var order = new OrderOf<K>(comparer);
            var best = default(Found<T>);
            K bestKey = default(K);
            foreach (T item in Over(source))
            {
                K key = keySelector(item);
                if (best.Exists && key == null) continue;
                if (best.Exists && bestKey != null && Math.Sign(order.Compare(key, bestKey)) != direction) continue;
                best = new Found<T>(item);
                bestKey = key;
            }
            return best.Item == null ? best.Item : best.OrThrow(null);
        }

        public static T Aggregate<T>(this IEnumerable<T> source, Func<T, T, T> func)
        {
            var total = default(Found<T>);
            foreach (T item in Over(source)) total = new Found<T>(total.Exists ? func(total.Item, item) : item);
            return total.OrThrow(null);
        }

        public static A Aggregate<T, A>(this IEnumerable<T> source, A seed, Func<A, T, A> func)
        {
            foreach (T item in Over(source)) seed = func(seed, item);
            return seed;
        }

        public static R Aggregate<T, A, R>(
            this IEnumerable<T> source, A seed, Func<A, T, A> func, Func<A, R> resultSelector) =>
            resultSelector(Aggregate<T, A>(source, seed, func));

        public static T[] ToArray<T>(this IEnumerable<T> source) => Arrays.From<T>(source);
        public static List<T> ToList<T>(this IEnumerable<T> source) => new List<T>(source);

        public static HashSet<T> ToHashSet<T>(this IEnumerable<T> source, IEqualityComparer<T> comparer = null) =>
            new HashSet<T>(source, comparer);

        public static Dictionary<K, V> ToDictionary<K, V>(this IEnumerable<KeyValuePair<K, V>> source) =>
            new Dictionary<K, V>(source);

        public static Dictionary<K, T> ToDictionary<T, K>(
            this IEnumerable<T> source, Func<T, K> keySelector, IEqualityComparer<K> comparer = null) =>
            ToDictionary<T, K, T>(source, keySelector, item => item, comparer);

        public static Dictionary<K, V> ToDictionary<T, K, V>(
            this IEnumerable<T> source, Func<T, K> keySelector, Func<T, V> elementSelector, IEqualityComparer<K> comparer = null)
        {
            var dictionary = new Dictionary<K, V>(comparer);
            foreach (T item in Over(source)) dictionary.Add(keySelector(item), elementSelector(item));
            return dictionary;
        }
    }
}
