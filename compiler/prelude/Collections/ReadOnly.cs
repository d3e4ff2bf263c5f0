// Wrappers of a list or a dictionary: read-only ones, and one to derive from.
using System.Collections.Generic;
using Mvm;

namespace System.Collections.ObjectModel
{
    public class ReadOnlyCollection<T> : View<T>, IList<T>, IReadOnlyList<T>
    {
        readonly IList<T> list;

        public ReadOnlyCollection(IList<T> list) { this.list = list; }

        public int Count => list.Count;
        public T this[int index] => list[index];
        public bool Contains(T item) => list.Contains(item);
        public int IndexOf(T item) => list.IndexOf(item);
        public void CopyTo(T[] array, int index) { list.CopyTo(array, index); }
        public IEnumerator<T> GetEnumerator() => list.GetEnumerator();

        T IList<T>.this[int index]
        {
            get { return list[index]; }
            set { throw Errors.ReadOnly(); }
        }

        void IList<T>.Insert(int index, T item) { throw Errors.ReadOnly(); }
        void IList<T>.RemoveAt(int index) { throw Errors.ReadOnly(); }
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    }

    public class Collection<T> : IList<T>, IReadOnlyList<T>
    {
        public Collection() : this(new List<T>()) { }
        public Collection(IList<T> list) { Items = list; }

        protected IList<T> Items { get; }

        public T this[int index]
        {
            get { return Items[index]; }
            set { SetItem(index, value); }
        }

        public int Count => Items.Count;
        public bool Contains(T item) => Items.Contains(item);
        public int IndexOf(T item) => Items.IndexOf(item);
        public void CopyTo(T[] array, int index) { Items.CopyTo(array, index); }
        public void Add(T item) { InsertItem(Count, item); }
        public void Insert(int index, T item) { InsertItem(index, item); }
        public void RemoveAt(int index) { RemoveItem(index); }
        public void Clear() { ClearItems(); }

        public bool Remove(T item)
        {
            if (!Contains(item)) return false;
            RemoveItem(IndexOf(item));
            return true;
        }

        protected virtual void InsertItem(int index, T item) { Items.Insert(index, item); }
        protected virtual void SetItem(int index, T item) { Items[index] = item; }
        protected virtual void RemoveItem(int index) { Items.RemoveAt(index); }
        protected virtual void ClearItems() { Items.Clear(); }

        public IEnumerator<T> GetEnumerator() => Items.GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
        bool ICollection<T>.IsReadOnly => Items.IsReadOnly;
    }

    public class ReadOnlyDictionary<K, V> : IReadOnlyDictionary<K, V>
    {
        readonly IDictionary<K, V> dictionary;

        public ReadOnlyDictionary(IDictionary<K, V> dictionary) { this.dictionary = dictionary; }

        public int Count => dictionary.Count;
        public V this[K key] => dictionary[key];
        public IEnumerable<K> Keys => dictionary.Keys;
        public IEnumerable<V> Values => dictionary.Values;
        public bool ContainsKey(K key) => dictionary.ContainsKey(key);
        public bool TryGetValue(K key, out V value) => dictionary.TryGetValue(key, out value);
        public IEnumerator<KeyValuePair<K, V>> GetEnumerator() => dictionary.GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    }
}
