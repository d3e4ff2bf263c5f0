// The containers: mutable objects that each hold one immutable collection.
using System;
using System.Collections;
using System.Collections.Generic;
using Mvm;

namespace Mvm
{
    public abstract class Container<C, T> : IEnumerable<T> where C : ImmutableItems<T>
    {
        internal C content;

        public int Count => content.Count;
        public bool IsReadOnly => false;
        public void Transform(Func<C, C> transform) { content = transform(content); }
        public T[] ToArray() => content.ToArray();
        public void CopyTo(T[] array, int index) { content.CopyTo(array, index); }
        public override string ToString() => content.ToString();

        public ItemEnumerator<T> GetEnumerator() => content.GetEnumerator();
        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>Takes what is left after a removal, and tells whether there was anything to remove.</summary>
        internal bool ShrinkTo(bool wasThere, C rest)
        {
            content = rest;
            return wasThere;
        }
    }
}

namespace Microsoft.Modeling
{
    public class SetContainer<T> : Container<Set<T>, T>, ICollection<T>
    {
        public SetContainer() { content = Set<T>.New(); }
        public SetContainer(Set<T> set) { content = set; }
        public SetContainer(params T[] items) { content = Set<T>.New(items); }
        public SetContainer(IEnumerable<T> items) { content = Set<T>.New(items); }

        public bool Contains(T item) => content.Contains(item);

        public void Add(T item) { content = content.Add(item); }
        public void AddRange(IEnumerable<T> items) { content = content.Union(Set<T>.New(items)); }
        public void RemoveRange(IEnumerable<T> items) { content = content.Without(Set<T>.New(items)); }
        public void IntersectionWith(IEnumerable<T> items) { content = content.Intersection(Set<T>.New(items)); }
        public void Clear() { content = Set<T>.New(); }
        public bool Remove(T item) => ShrinkTo(Contains(item), content.Remove(item));

        public Set<T> ToSet() => content;
    }

    public class SequenceContainer<T> : Container<Sequence<T>, T>, IList<T>
    {
        public SequenceContainer() { content = Sequence<T>.New(); }
        public SequenceContainer(Sequence<T> sequence) { content = sequence; }
        public SequenceContainer(params T[] items) { content = Sequence<T>.New(items); }
        public SequenceContainer(IEnumerable<T> items) { content = Sequence<T>.New(items); }

        public T this[int index]
        {
            get { return content[index]; }
            set { Update(index, value); }
        }

        public bool Contains(T item) => content.Contains(item);
        public int IndexOf(T item) => content.IndexOf(item);
        public int IndexOf(T item, int start) => content.IndexOf(item, start);
        public int IndexOf(T item, int start, int count) => content.IndexOf(item, start, count);
        public int LastIndexOf(T item) => content.LastIndexOf(item);
        public int LastIndexOf(T item, int start) => content.LastIndexOf(item, start);
        public int LastIndexOf(T item, int start, int count) => content.LastIndexOf(item, start, count);

        public void Add(T item) { content = content.Add(item); }
        public void AddRange(IEnumerable<T> items) { content = content.AddRange(items); }
        public void Append(IEnumerable<T> items) { AddRange(items); }
        public void Insert(int index, T item) { content = content.Insert(index, item); }
        public void InsertRange(int index, IEnumerable<T> items) { content = content.InsertRange(index, items); }
        public void Update(int index, T item) { content = content.Update(index, item); }
        public void RemoveAt(int index) { content = content.RemoveAt(index); }
        public void Clear() { content = Sequence<T>.New(); }
        public bool Remove(T item) => ShrinkTo(Contains(item), content.Remove(item));

        public Sequence<T> ToSequence() => content;
    }

    public class MapContainer<K, V> : Container<Map<K, V>, KeyValuePair<K, V>>, IDictionary<K, V>
    {
        public MapContainer() { content = Map<K, V>.New(); }
        public MapContainer(Map<K, V> map) { content = map; }
        public MapContainer(IEnumerable<KeyValuePair<K, V>> pairs) { content = Map<K, V>.New(pairs); }

        public V this[K key]
        {
            get { return content[key]; }
            set { Override(key, value); }
        }

        public Map<K, V>.KeyCollection Keys => content.Keys;
        public Map<K, V>.ValueCollection Values => content.Values;
        public bool ContainsKey(K key) => content.ContainsKey(key);
        public bool Contains(KeyValuePair<K, V> pair) => content.Contains(pair);
        public bool TryGetValue(K key, out V value) => content.TryGetValue(key, out value);

        public void Add(K key, V value) { content = content.Add(key, value); }
        public void Add(KeyValuePair<K, V> pair) { content = content.Add(pair); }
        public void Override(K key, V value) { content = content.Override(key, value); }
        public void Override(Map<K, V> map) { content = content.Override(map); }
        public void Clear() { content = Map<K, V>.New(); }
        public bool Remove(KeyValuePair<K, V> pair) => Contains(pair) && Remove(pair.Key);
        public bool Remove(K key) => ShrinkTo(ContainsKey(key), content.Remove(key));

        public Map<K, V> ToMap() => content;

        ICollection<K> IDictionary<K, V>.Keys => Keys;
        ICollection<V> IDictionary<K, V>.Values => Values;
    }
}
