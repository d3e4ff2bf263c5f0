// The LINQ operators that pass elements on one at a time.
using System.Collections;
using System.Collections.Generic;
using Mvm;

namespace System.Linq
{
    public static partial class Enumerable
    {
        static Cursor<T> Over<T>(IEnumerable<T> source) => new Cursor<T>(source);

        public static IEnumerable<T> Where<T>(this IEnumerable<T> source, Func<T, bool> predicate)
        {
            Errors.CheckNotNull(source, "source");
            return new Filter<T>(source, predicate);
        }

        public static IEnumerable<R> Select<T, R>(this IEnumerable<T> source, Func<T, R> selector)
        {
            Errors.CheckNotNull(source, "source");
            return new Projection<T, R>(source, selector);
        }

        public static IEnumerable<T> Where<T>(this IEnumerable<T> source, Func<T, int, bool> predicate)
        {
            int index = 0;
            foreach (T item in source)
                if (predicate(item, index++)) yield return item;
        }

        public static IEnumerable<R> Select<T, R>(this IEnumerable<T> source, Func<T, int, R> selector)
        {
            int index = 0;
            foreach (T item in source) yield return selector(item, index++);
        }

        public static IEnumerable<R> SelectMany<T, R>(this IEnumerable<T> source, Func<T, IEnumerable<R>> selector) =>
            SelectMany<T, R>(source, (item, index) => selector(item));

        public static IEnumerable<R> SelectMany<T, R>(this IEnumerable<T> source, Func<T, int, IEnumerable<R>> selector)
        {
            int index = 0;
            foreach (T item in source)
                foreach (R inner in selector(item, index++)) yield return inner;
        }

        public static IEnumerable<R> SelectMany<T, C, R>(
            this IEnumerable<T> source, Func<T, IEnumerable<C>> collectionSelector, Func<T, C, R> resultSelector)
        {
            foreach (T item in source)
                foreach (C inner in collectionSelector(item)) yield return resultSelector(item, inner);
        }

        public static IEnumerable<T> AsEnumerable<T>(this IEnumerable<T> source) => source;
        public static IEnumerable<T> Empty<T>() => new T[0];

        public static IEnumerable<T> Cast<T>(this IEnumerable source) =>
            source as IEnumerable<T> ?? CastEach<T>(source);

        static IEnumerable<T> CastEach<T>(IEnumerable source)
        {
            foreach (object item in source) yield return (T)item;
        }

        public static IEnumerable<T> OfType<T>(this IEnumerable source)
        {
            foreach (object item in source)
                if (item is T) yield return (T)item;
        }

        public static IEnumerable<int> Range(int start, int count)
        {
            if (count < 0 || (long)start + count - 1 > int.MaxValue) throw new ArgumentOutOfRangeException("count");
            return CountFrom(start, count);
        }

        static IEnumerable<int> CountFrom(int start, int count)
        {
            for (int i = 0; i < count; i++) yield return start + i;
        }

        public static IEnumerable<T> Repeat<T>(T element, int count) =>
            Select<int, T>(Range(0, count), index => element);

        public static IEnumerable<T> Take<T>(this IEnumerable<T> source, int count)
        {
            if (count <= 0) yield break;
            foreach (T item in source)
            {
                yield return item;
                if (--count == 0) yield break;
            }
        }

        public static IEnumerable<T> Skip<T>(this IEnumerable<T> source, int count) =>
            Where<T>(source, (item, index) => index >= count);

        public static IEnumerable<T> TakeWhile<T>(this IEnumerable<T> source, Func<T, bool> predicate) =>
            TakeWhile<T>(source, (item, index) => predicate(item));

        public static IEnumerable<T> SkipWhile<T>(this IEnumerable<T> source, Func<T, bool> predicate) =>
            SkipWhile<T>(source, (item, index) => predicate(item));

        public static IEnumerable<T> TakeWhile<T>(this IEnumerable<T> source, Func<T, int, bool> predicate)
        {
            int index = 0;
            foreach (T item in source)
            {
                if (!predicate(item, index++)) yield break;
                yield return item;
            }
        }

        public static IEnumerable<T> SkipWhile<T>(this IEnumerable<T> source, Func<T, int, bool> predicate)
        {
            int index = 0;
            bool skipping = true;
            foreach (T item in source)
            {
                skipping = skipping && predicate(item, index++);
                if (!skipping) yield return item;
            }
        }

        public static IEnumerable<T> TakeLast<T>(this IEnumerable<T> source, int count)
        {
            T[] items = Arrays.From<T>(source);
            for (int i = items.Length - Math.Clamp(count, 0, items.Length); i < items.Length; i++)
                yield return items[i];
        }

        public static IEnumerable<T> SkipLast<T>(this IEnumerable<T> source, int count)
        {
            T[] items = Arrays.From<T>(source);
            for (int i = 0; i < items.Length - Math.Max(count, 0); i++) yield return items[i];
        }

        public static IEnumerable<T> Reverse<T>(this IEnumerable<T> source)
        {
            T[] items = Arrays.From<T>(source);
            for (int i = items.Length - 1; i >= 0; i--) yield return items[i];
        }

        public static IEnumerable<T> Concat<T>(this IEnumerable<T> first, IEnumerable<T> second)
        {
            foreach (T item in first) yield return item;
            foreach (T item in second) yield return item;
        }

        public static IEnumerable<T> Append<T>(this IEnumerable<T> source, T element) =>
            Concat<T>(source, new T[] { element });

        public static IEnumerable<T> Prepend<T>(this IEnumerable<T> source, T element) =>
            Concat<T>(new T[] { element }, source);

        public static IEnumerable<T> DefaultIfEmpty<T>(this IEnumerable<T> source) =>
            DefaultIfEmpty<T>(source, default(T));

        public static IEnumerable<T> DefaultIfEmpty<T>(this IEnumerable<T> source, T defaultValue)
        {
            bool empty = true;
            foreach (T item in source)
            {
                empty = false;
                yield return item;
            }
            if (empty) yield return defaultValue;
        }

        public static IEnumerable<(int Index, T Item)> Index<T>(this IEnumerable<T> source) =>
            Select<T, (int, T)>(source, (item, index) => (index, item));

        public static IEnumerable<(A First, B Second)> Zip<A, B>(this IEnumerable<A> first, IEnumerable<B> second) =>
            Zip<A, B, (A, B)>(first, second, (a, b) => (a, b));

        public static IEnumerable<R> Zip<A, B, R>(
            this IEnumerable<A> first, IEnumerable<B> second, Func<A, B, R> resultSelector)
        {
            using (IEnumerator<A> a = first.GetEnumerator())
            using (IEnumerator<B> b = second.GetEnumerator())
                while (a.MoveNext() && b.MoveNext()) yield return resultSelector(a.Current, b.Current);
        }

        public static IEnumerable<T[]> Chunk<T>(this IEnumerable<T> source, int size)
        {
            if (size < 1) throw new ArgumentOutOfRangeException("size");
            var chunk = new List<T>();
            foreach (T item in source)
            {
                chunk.Add(item);
                if (chunk.Count < size) continue;
                yield return chunk.ToArray();
                chunk.Clear();
            }
            if (chunk.Count > 0) yield return chunk.ToArray();
        }
    }
}
