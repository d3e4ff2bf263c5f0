// How LINQ walks a source: over an array, a list or an immutable collection, with no allocation and no virtual call.
using System;
using System.Collections;
using System.Collections.Generic;

namespace Mvm
{
    internal struct Cursor<T> : IDisposable
    {
        // Either `items` or `others` is set.
        readonly T[] items;
        readonly int count;
        readonly List<T> list;
        [Transient] readonly int version;
        [Stamp] readonly object stamp;
        readonly IEnumerator<T> others;
        int next;
        T current;

        internal Cursor(IEnumerable<T> source)
        {
            this = default(Cursor<T>);
            list = source as List<T>;
            if (list != null)
            {
                items = list.items;
                count = list.count;
                version = list.version;
                stamp = list.stamp;
                return;
            }
            items = source is ImmutableItems<T> ? Vm.Items<T>(source) : source as T[];
            if (items != null) count = items.Length;
            else others = (source ?? throw new ArgumentNullException("source")).GetEnumerator();
        }

        public T Current => current;
        public Cursor<T> GetEnumerator() => this;

        public bool MoveNext()
        {
            if (list != null)
            {
                if (list.version != version) throw Errors.Modified();
                Stamps.Check(stamp, list.stamp);
            }
            if (next < count)
            {
                current = items[next];
                next++;
                return true;
            }
            if (others == null || !others.MoveNext()) return false;
            current = others.Current;
            return true;
        }

        public void Dispose() { if (others != null) others.Dispose(); }
    }

    /// <summary>What consumes a whole source. Each is a struct, so that the loop that feeds it has no calls.</summary>
    internal interface ISink<T> { void Take(T item); }

    /// <summary>A source that can push its elements, which needs no enumerator.</summary>
    internal abstract class Stage<T> : IEnumerable<T>
    {
        internal static S Feed<S>(IEnumerable<T> source, S sink) where S : ISink<T>
        {
            if (source is Stage<T> stage) return stage.Push<S>(sink);
            foreach (T item in new Cursor<T>(source)) sink.Take(item);
            return sink;
        }

        internal abstract S Push<S>(S sink) where S : ISink<T>;
        public abstract IEnumerator<T> GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    }

    internal sealed class Filter<T> : Stage<T>
    {
        internal readonly IEnumerable<T> Source;
        internal readonly Func<T, bool> Predicate;

        internal Filter(IEnumerable<T> source, Func<T, bool> predicate)
        {
            Source = source;
            Predicate = predicate;
        }

        internal override S Push<S>(S sink)
        {
            Func<T, bool> predicate = Predicate;
            foreach (T item in new Cursor<T>(Source))
                if (predicate(item)) sink.Take(item);
            return sink;
        }

        public override IEnumerator<T> GetEnumerator()
        {
            foreach (T item in new Cursor<T>(Source))
                if (Predicate(item)) yield return item;
        }
    }

    /// <summary>Select, fused with the Where before it if there is one.</summary>
    internal sealed class Projection<T, R> : Stage<R>
    {
        readonly IEnumerable<T> source;
        readonly Func<T, bool> predicate;
        readonly Func<T, R> selector;

        internal Projection(IEnumerable<T> source, Func<T, R> selector)
        {
            var filter = source as Filter<T>;
            this.source = filter == null ? source : filter.Source;
            predicate = filter == null ? null : filter.Predicate;
            this.selector = selector;
        }

        internal override S Push<S>(S sink)
        {
            Func<T, bool> keep = predicate;
            Func<T, R> map = selector;
            foreach (T item in new Cursor<T>(source))
                if (keep == null || keep(item)) sink.Take(map(item));
            return sink;
        }

        public override IEnumerator<R> GetEnumerator()
        {
            foreach (T item in new Cursor<T>(source))
                if (predicate == null || predicate(item)) yield return selector(item);
        }
    }

    internal struct Counter<T> : ISink<T>
    {
        internal int Count;

        public void Take(T item) { Count++; }
    }

    internal struct Collector<T> : ISink<T>
    {
        internal T[] Items;
        internal int Count;

        public void Take(T item)
        {
            if (Count == Items.Length) Items = Arrays.Grown<T>(Items, Count, 0);
            Items[Count++] = item;
        }
    }

    internal struct IntSum : ISink<int>
    {
        internal int Sum;

        public void Take(int item) { Sum = checked(Sum + item); }
    }
}
