// How LINQ walks a source: over an array, a list or an immutable collection, with no allocation and no virtual call.
using System;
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
            if (list != null && list.version != version) throw Errors.Modified();
            if (next < count)
            {
                current = items[next++];
                return true;
            }
            if (others == null || !others.MoveNext()) return false;
            current = others.Current;
            return true;
        }

        public void Dispose() { if (others != null) others.Dispose(); }
    }

    /// <summary>An iterator that serves as its own first enumerator.</summary>
    internal abstract class Stage<T, R> : Iterator<R>
    {
        internal IEnumerable<T> Source;
        internal Func<T, bool> Predicate;
        protected Cursor<T> cursor;
        bool opened;

        protected abstract Stage<T, R> Unopened();

        public sealed override IEnumerator<R> GetEnumerator()
        {
            Stage<T, R> stage = opened ? Unopened() : this;
            stage.opened = true;
            stage.cursor = new Cursor<T>(Source);
            return stage;
        }

        public sealed override void Dispose()
        {
            cursor.Dispose();
            cursor = default(Cursor<T>);
            current = default(R);
        }
    }

    internal sealed class Filter<T> : Stage<T, T>
    {
        internal Filter(IEnumerable<T> source, Func<T, bool> predicate)
        {
            Source = source;
            Predicate = predicate;
        }

        protected override Stage<T, T> Unopened() => new Filter<T>(Source, Predicate);

        public override bool MoveNext()
        {
            while (cursor.MoveNext())
            {
                current = cursor.Current;
                if (Predicate(current)) return true;
            }
            return false;
        }
    }

    /// <summary>Select, fused with the Where before it if there is one.</summary>
    internal sealed class Projection<T, R> : Stage<T, R>
    {
        readonly Func<T, R> selector;

        internal Projection(IEnumerable<T> source, Func<T, bool> predicate, Func<T, R> selector)
        {
            Source = source;
            Predicate = predicate;
            this.selector = selector;
        }

        protected override Stage<T, R> Unopened() => new Projection<T, R>(Source, Predicate, selector);

        public override bool MoveNext()
        {
            while (cursor.MoveNext())
            {
                T item = cursor.Current;
                if (Predicate != null && !Predicate(item)) continue;
                current = selector(item);
                return true;
            }
            return false;
        }
    }
}
