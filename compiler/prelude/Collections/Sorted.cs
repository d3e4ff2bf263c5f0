// The sorted collections. They are sorted lists and not trees, whose shape would split equal states.
using Mvm;

namespace System.Collections.Generic
{
    public class SortedList<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V>
    {
        readonly List<K> keys = new List<K>();
        readonly List<V> values = new List<V>();
        readonly IComparer<K> comparer;

        public SortedList(IComparer<K> comparer = null) { this.comparer = comparer; }
        public SortedList(int capacity, IComparer<K> comparer = null) : this(comparer) { }

        public SortedList(IDictionary<K, V> dictionary, IComparer<K> comparer = null) : this(comparer)
        {
            foreach (KeyValuePair<K, V> pair in dictionary) Add(pair.Key, pair.Value);
        }

        public V this[K key]
        {
            get { return TryGetValue(key, out V value) ? value : throw Errors.MissingKey<K>(key); }
            set
            {
                int index = Search(key);
                if (index >= 0) values[index] = value;
                else Add(key, value);
            }
        }

        public int Count => keys.Count;
        public IComparer<K> Comparer => comparer ?? Comparer<K>.Default;
        public IList<K> Keys => keys.AsReadOnly();
        public IList<V> Values => values.AsReadOnly();
        public bool ContainsKey(K key) => Search(key) >= 0;
        public bool ContainsValue(V value) => values.Contains(value);
        public int IndexOfKey(K key) => Math.Max(Search(key), -1);
        public int IndexOfValue(V value) => values.IndexOf(value);
        public K GetKeyAtIndex(int index) => keys[index];
        public V GetValueAtIndex(int index) => values[index];

        public bool TryGetValue(K key, out V value)
        {
            int index = Search(key);
            value = index < 0 ? default(V) : values[index];
            return index >= 0;
        }

        public void Add(K key, V value)
        {
            int index = Search(key);
            if (index >= 0) throw Errors.RepeatedKey<K>(key);
            keys.Insert(~index, key);
            values.Insert(~index, value);
        }

        public bool Remove(K key)
        {
            int index = Search(key);
            if (index >= 0) RemoveAt(index);
            return index >= 0;
        }

        public void RemoveAt(int index)
        {
            keys.RemoveAt(index);
            values.RemoveAt(index);
        }

        public void Clear()
        {
            keys.Clear();
            values.Clear();
        }

        public void CopyTo(KeyValuePair<K, V>[] array, int index)
        {
            foreach (KeyValuePair<K, V> pair in this) array[index++] = pair;
        }

        public IEnumerator<KeyValuePair<K, V>> GetEnumerator()
        {
            int index = 0;
            foreach (K key in keys) yield return new KeyValuePair<K, V>(key, values[index++]);
        }

        int Search(K key)
        {
            Errors.CheckNotNull<K>(key, "key");
            return keys.BinarySearch(key, comparer);
        }

        bool Holds(KeyValuePair<K, V> pair) =>
            TryGetValue(pair.Key, out V value) && Equality.Equal<V>(value, pair.Value);

        bool ICollection<KeyValuePair<K, V>>.IsReadOnly => false;
        bool ICollection<KeyValuePair<K, V>>.Contains(KeyValuePair<K, V> pair) => Holds(pair);
        bool ICollection<KeyValuePair<K, V>>.Remove(KeyValuePair<K, V> pair) => Holds(pair) && Remove(pair.Key);
        void ICollection<KeyValuePair<K, V>>.Add(KeyValuePair<K, V> pair) { Add(pair.Key, pair.Value); }
        ICollection<K> IDictionary<K, V>.Keys => Keys;
        ICollection<V> IDictionary<K, V>.Values => Values;
        IEnumerable<K> IReadOnlyDictionary<K, V>.Keys => Keys;
        IEnumerable<V> IReadOnlyDictionary<K, V>.Values => Values;
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    }

    public class SortedDictionary<K, V> : SortedList<K, V>
    {
        public SortedDictionary(IComparer<K> comparer = null) : base(comparer) { }

        public SortedDictionary(
            IDictionary<K, V> dictionary, IComparer<K> comparer = null) : base(dictionary, comparer) { }
    }

    public class SortedSet<T> : ISet<T>, IReadOnlySet<T>
    {
        readonly List<T> items = new List<T>();
        readonly IComparer<T> comparer;

        public SortedSet(IComparer<T> comparer = null) { this.comparer = comparer; }

        public SortedSet(IEnumerable<T> collection, IComparer<T> comparer = null) : this(comparer)
        {
            UnionWith(collection);
        }

        public int Count => items.Count;
        public IComparer<T> Comparer => comparer ?? Comparer<T>.Default;
        public T Min => Count == 0 ? default(T) : items[0];
        public T Max => Count == 0 ? default(T) : items[Count - 1];
        public bool Contains(T item) => items.BinarySearch(item, comparer) >= 0;

        public bool Add(T item)
        {
            int index = items.BinarySearch(item, comparer);
            if (index < 0) items.Insert(~index, item);
            return index < 0;
        }

        public bool Remove(T item)
        {
            int index = items.BinarySearch(item, comparer);
            if (index >= 0) items.RemoveAt(index);
            return index >= 0;
        }

        public void Clear() { items.Clear(); }
        public int RemoveWhere(Predicate<T> match) => items.RemoveAll(match);
        public void UnionWith(IEnumerable<T> other) { foreach (T item in Sorted(other)) Add(item); }
        public void ExceptWith(IEnumerable<T> other) { RemoveWhere(Alike(other).Contains); }

        public void SymmetricExceptWith(IEnumerable<T> other)
        {
            foreach (T item in Alike(other)) if (!Remove(item)) Add(item);
        }

        public void IntersectWith(IEnumerable<T> other)
        {
            SortedSet<T> kept = Alike(other);
            RemoveWhere(item => !kept.Contains(item));
        }

        public bool IsSubsetOf(IEnumerable<T> other) => Within(Alike(other), 0);
        public bool IsProperSubsetOf(IEnumerable<T> other) => Within(Alike(other), 1);
        public bool IsSupersetOf(IEnumerable<T> other) => Alike(other).Within(this, 0);
        public bool IsProperSupersetOf(IEnumerable<T> other) => Alike(other).Within(this, 1);
        public bool Overlaps(IEnumerable<T> other) => Alike(other).items.Exists(Contains);

        public bool SetEquals(IEnumerable<T> other)
        {
            SortedSet<T> alike = Alike(other);
            return Count == alike.Count && Within(alike, 0);
        }

        public IEnumerable<T> Reverse() => Linq.Enumerable.Reverse<T>(items);
        public void CopyTo(T[] array, int index = 0) { items.CopyTo(array, index); }
        public List<T>.Enumerator GetEnumerator() => items.GetEnumerator();

        SortedSet<T> Alike(IEnumerable<T> other) => new SortedSet<T>(other, comparer);
        bool Within(SortedSet<T> other, int spare) => Count + spare <= other.Count && items.TrueForAll(other.Contains);

        /// <summary>Adding in order moves no element of a new set.</summary>
        T[] Sorted(IEnumerable<T> other)
        {
            T[] sorted = Arrays.From<T>(other);
            Sorting.Stable<T, OrderOf<T>>(sorted, new OrderOf<T>(comparer));
            return sorted;
        }

        bool ICollection<T>.IsReadOnly => false;
        void ICollection<T>.Add(T item) { Add(item); }
        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    }
}
