// The collection interfaces, and the pair that dictionaries and maps hold.
using Mvm;

namespace System.Collections
{
    public interface IEnumerable { IEnumerator GetEnumerator(); }

    public interface IEnumerator
    {
        object Current { get; }
        bool MoveNext();
        void Reset();
    }

    public interface ICollection : IEnumerable { int Count { get; } }

    public interface IComparer { int Compare(object x, object y); }

    public interface IEqualityComparer
    {
        bool Equals(object x, object y);
        int GetHashCode(object obj);
    }
}

namespace System.Collections.Generic
{
    public interface IEnumerable<out T> : IEnumerable { new IEnumerator<T> GetEnumerator(); }

    public interface IEnumerator<out T> : IEnumerator, IDisposable { new T Current { get; } }

    public interface IComparer<in T> { int Compare(T x, T y); }

    public interface IEqualityComparer<in T>
    {
        bool Equals(T x, T y);
        int GetHashCode(T obj);
    }

    public interface ICollection<T> : IEnumerable<T>
    {
        int Count { get; }
        bool IsReadOnly { get; }
        void Add(T item);
        void Clear();
        bool Contains(T item);
        void CopyTo(T[] array, int arrayIndex);
        bool Remove(T item);
    }

    public interface IList<T> : ICollection<T>
    {
        T this[int index] { get; set; }
        int IndexOf(T item);
        void Insert(int index, T item);
        void RemoveAt(int index);
    }

    public interface IDictionary<K, V> : ICollection<KeyValuePair<K, V>>
    {
        V this[K key] { get; set; }
        ICollection<K> Keys { get; }
        ICollection<V> Values { get; }
        void Add(K key, V value);
        bool ContainsKey(K key);
        bool Remove(K key);
        bool TryGetValue(K key, out V value);
    }

    public interface ISet<T> : ICollection<T>
    {
        new bool Add(T item);
        void UnionWith(IEnumerable<T> other);
        void IntersectWith(IEnumerable<T> other);
        void ExceptWith(IEnumerable<T> other);
        void SymmetricExceptWith(IEnumerable<T> other);
        bool IsSubsetOf(IEnumerable<T> other);
        bool IsSupersetOf(IEnumerable<T> other);
        bool IsProperSubsetOf(IEnumerable<T> other);
        bool IsProperSupersetOf(IEnumerable<T> other);
        bool Overlaps(IEnumerable<T> other);
        bool SetEquals(IEnumerable<T> other);
    }

    public interface IReadOnlyCollection<out T> : IEnumerable<T> { int Count { get; } }

    public interface IReadOnlyList<out T> : IReadOnlyCollection<T> { T this[int index] { get; } }

    public interface IReadOnlySet<T> : IReadOnlyCollection<T>
    {
        bool Contains(T item);
        bool IsSubsetOf(IEnumerable<T> other);
        bool IsSupersetOf(IEnumerable<T> other);
        bool IsProperSubsetOf(IEnumerable<T> other);
        bool IsProperSupersetOf(IEnumerable<T> other);
        bool Overlaps(IEnumerable<T> other);
        bool SetEquals(IEnumerable<T> other);
    }

    public interface IReadOnlyDictionary<K, V> : IReadOnlyCollection<KeyValuePair<K, V>>
    {
        V this[K key] { get; }
        IEnumerable<K> Keys { get; }
        IEnumerable<V> Values { get; }
        bool ContainsKey(K key);
        bool TryGetValue(K key, out V value);
    }

    public struct KeyValuePair<K, V>
    {
        readonly K key;
        readonly V value;

        public KeyValuePair(K key, V value)
        {
            this.key = key;
            this.value = value;
        }

        public K Key => key;
        public V Value => value;

        public void Deconstruct(out K key, out V value)
        {
            key = Key;
            value = Value;
        }

        public override string ToString() => "[" + Mvm.Text.Of<K>(key) + ", " + Mvm.Text.Of<V>(value) + "]";
    }

    public static class KeyValuePair
    {
        public static KeyValuePair<K, V> Create<K, V>(K key, V value) => new KeyValuePair<K, V>(key, value);
    }
}
