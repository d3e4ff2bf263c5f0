// Read-only wrappers of a list and of a dictionary.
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
