// Enumerators that several collections share, and the base of all iterators.
using System;
using System.Collections;
using System.Collections.Generic;

namespace Mvm
{
    public struct ItemEnumerator<T> : IEnumerator<T>
    {
        readonly T[] items;
        int index;

        internal ItemEnumerator(T[] items)
        {
            this.items = items;
            index = -1;
        }

        public T Current => items[index];
        public bool MoveNext() => ++index < items.Length;
        public void Reset() { index = -1; }
        public void Dispose() { }
        object IEnumerator.Current => Current;
    }

    public struct KeyEnumerator<K, V, E> : IEnumerator<K> where E : IEnumerator<KeyValuePair<K, V>>
    {
        E pairs;

        internal KeyEnumerator(E pairs) { this.pairs = pairs; }

        public K Current => pairs.Current.Key;
        public bool MoveNext() => pairs.MoveNext();
        public void Reset() { pairs.Reset(); }
        public void Dispose() { }
        object IEnumerator.Current => Current;
    }

    public struct ValueEnumerator<K, V, E> : IEnumerator<V> where E : IEnumerator<KeyValuePair<K, V>>
    {
        E pairs;

        internal ValueEnumerator(E pairs) { this.pairs = pairs; }

        public V Current => pairs.Current.Value;
        public bool MoveNext() => pairs.MoveNext();
        public void Reset() { pairs.Reset(); }
        public void Dispose() { }
        object IEnumerator.Current => Current;
    }

    /// <summary>The compiler derives the class of each method with `yield` from this one.</summary>
    internal abstract class Iterator<T> : IEnumerable<T>, IEnumerator<T>
    {
        protected T current;

        public T Current => current;
        public abstract bool MoveNext();
        public abstract IEnumerator<T> GetEnumerator();
        public virtual void Dispose() { }
        public void Reset() { throw new NotSupportedException(); }
        object IEnumerator.Current => current;
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    }
}
