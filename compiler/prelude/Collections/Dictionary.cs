// Dictionary<K, V>, on Mvm.Table.
using Mvm;

namespace System.Collections.Generic
{
    public class Dictionary<K, V> : Table<K, V>, IDictionary<K, V>, IReadOnlyDictionary<K, V>
    {
        public Dictionary() : base(null) { }
        public Dictionary(int capacity) : this(capacity, null) { }
        public Dictionary(IEqualityComparer<K> comparer) : base(comparer) { }

        public Dictionary(int capacity, IEqualityComparer<K> comparer) : base(comparer)
        {
            Errors.CheckNotNegative(capacity, "capacity");
        }

        public Dictionary(IEnumerable<KeyValuePair<K, V>> collection) : this(collection, null) { }

        public Dictionary(IEnumerable<KeyValuePair<K, V>> collection, IEqualityComparer<K> comparer) : base(comparer)
        {
            Errors.CheckNotNull(collection, "collection");
            foreach (KeyValuePair<K, V> pair in collection) Add(pair.Key, pair.Value);
        }

        // A copy shows the order only if it is itself enumerated.
        public Dictionary(Dictionary<K, V> dictionary) : base(null)
        {
            if (dictionary == null) throw new ArgumentNullException("dictionary");
            for (int slot = 0; slot < dictionary.used; slot++)
                if (dictionary.IsLive(slot)) Add(dictionary.entries[slot].Key, dictionary.entries[slot].Value);
        }

        public V this[K key]
        {
            get
            {
                int slot = FindKey(key);
                if (slot < 0) throw Errors.MissingKey<K>(key);
                return entries[slot].Value;
            }
            set
            {
                int slot = FindKey(key);
                if (slot < 0) Insert(key, value, KeepsOrder);
                else entries[slot].Value = value;
            }
        }

        public KeyCollection Keys => new KeyCollection(this);
        public ValueCollection Values => new ValueCollection(this);

        public bool ContainsKey(K key) => FindKey(key) >= 0;

        public bool ContainsValue(V value)
        {
            for (int slot = 0; slot < used; slot++)
                if (IsLive(slot) && Equality.Equal<V>(entries[slot].Value, value)) return true;
            return false;
        }

        public bool TryGetValue(K key, out V value)
        {
            int slot = FindKey(key);
            if (slot < 0)
            {
                value = default(V);
                return false;
            }
            value = entries[slot].Value;
            return true;
        }

        public V GetValueOrDefault(K key) => GetValueOrDefault(key, default(V));

        public V GetValueOrDefault(K key, V defaultValue)
        {
            int slot = FindKey(key);
            return slot < 0 ? defaultValue : entries[slot].Value;
        }

        public void Add(K key, V value)
        {
            if (!TryAdd(key, value)) throw Errors.RepeatedKey<K>(key);
        }

        public bool TryAdd(K key, V value)
        {
            if (ContainsKey(key)) return false;
            Insert(key, value, KeepsOrder);
            return true;
        }

        public bool Remove(K key)
        {
            int slot = FindKey(key);
            if (slot < 0) return false;
            RemoveAt(slot, key, KeepsOrder);
            return true;
        }

        public bool Remove(K key, out V value) => TryGetValue(key, out value) && Remove(key);

        public Enumerator GetEnumerator() => new Enumerator(this);

        int FindKey(K key)
        {
            Errors.CheckNotNull<K>(key, "key");
            return Find(key);
        }

        bool Holds(KeyValuePair<K, V> pair)
        {
            int slot = FindKey(pair.Key);
            return slot >= 0 && Equality.Equal<V>(entries[slot].Value, pair.Value);
        }

        bool ICollection<KeyValuePair<K, V>>.IsReadOnly => false;
        bool ICollection<KeyValuePair<K, V>>.Contains(KeyValuePair<K, V> pair) => Holds(pair);
        bool ICollection<KeyValuePair<K, V>>.Remove(KeyValuePair<K, V> pair) => Holds(pair) && Remove(pair.Key);
        void ICollection<KeyValuePair<K, V>>.Add(KeyValuePair<K, V> pair) { Add(pair.Key, pair.Value); }

        void ICollection<KeyValuePair<K, V>>.CopyTo(KeyValuePair<K, V>[] array, int index)
        {
            for (var pairs = new Enumerator(this); pairs.MoveNext();) array[index++] = pairs.Current;
        }

        ICollection<K> IDictionary<K, V>.Keys => Keys;
        ICollection<V> IDictionary<K, V>.Values => Values;
        IEnumerable<K> IReadOnlyDictionary<K, V>.Keys => Keys;
        IEnumerable<V> IReadOnlyDictionary<K, V>.Values => Values;
        IEnumerator<KeyValuePair<K, V>> IEnumerable<KeyValuePair<K, V>>.GetEnumerator() => new Enumerator(this);
        IEnumerator IEnumerable.GetEnumerator() => new Enumerator(this);

        public struct Enumerator : IEnumerator<KeyValuePair<K, V>>
        {
            readonly Dictionary<K, V> dictionary;
            [Transient] readonly int version;
            [Stamp] readonly object stamp;
            int next;
            KeyValuePair<K, V> current;

            internal Enumerator(Dictionary<K, V> dictionary)
            {
                Vm.ShowOrder<Entry>();
                this.dictionary = dictionary;
                version = dictionary.version;
                stamp = dictionary.stamp;
                next = 0;
                current = default(KeyValuePair<K, V>);
            }

            public KeyValuePair<K, V> Current => current;

            public bool MoveNext()
            {
                Stamps.Check(stamp, dictionary.stamp);
                next = dictionary.NextLive(next, version);
                if (next >= dictionary.used) return false;
                current = new KeyValuePair<K, V>(dictionary.entries[next].Key, dictionary.entries[next].Value);
                next++;
                return true;
            }

            public void Reset() { next = 0; }
            public void Dispose() { }
            object IEnumerator.Current => current;
        }

        public sealed class KeyCollection : View<K>, ICollection<K>, IReadOnlyCollection<K>
        {
            readonly Dictionary<K, V> dictionary;

            internal KeyCollection(Dictionary<K, V> dictionary) { this.dictionary = dictionary; }

            public int Count => dictionary.Count;
            public bool Contains(K key) => dictionary.ContainsKey(key);
            public void CopyTo(K[] array, int index) { foreach (K key in this) array[index++] = key; }

            public KeyEnumerator<K, V, Enumerator> GetEnumerator() =>
                new KeyEnumerator<K, V, Enumerator>(dictionary.GetEnumerator());
            IEnumerator<K> IEnumerable<K>.GetEnumerator() =>
                new KeyEnumerator<K, V, Enumerator>(new Enumerator(dictionary));
            IEnumerator IEnumerable.GetEnumerator() => new KeyEnumerator<K, V, Enumerator>(new Enumerator(dictionary));
        }

        public sealed class ValueCollection : View<V>, ICollection<V>, IReadOnlyCollection<V>
        {
            readonly Dictionary<K, V> dictionary;

            internal ValueCollection(Dictionary<K, V> dictionary) { this.dictionary = dictionary; }

            public int Count => dictionary.Count;
            public bool Contains(V value) => dictionary.ContainsValue(value);
            public void CopyTo(V[] array, int index) { foreach (V value in this) array[index++] = value; }

            public ValueEnumerator<K, V, Enumerator> GetEnumerator() =>
                new ValueEnumerator<K, V, Enumerator>(dictionary.GetEnumerator());
            IEnumerator<V> IEnumerable<V>.GetEnumerator() =>
                new ValueEnumerator<K, V, Enumerator>(new Enumerator(dictionary));
            IEnumerator IEnumerable.GetEnumerator() =>
                new ValueEnumerator<K, V, Enumerator>(new Enumerator(dictionary));
        }
    }

    public static class CollectionExtensions
    {
        public static V GetValueOrDefault<K, V>(this IReadOnlyDictionary<K, V> dictionary, K key) =>
            GetValueOrDefault<K, V>(dictionary, key, default(V));

        public static V GetValueOrDefault<K, V>(this IReadOnlyDictionary<K, V> dictionary, K key, V defaultValue)
        {
            V value;
            return dictionary.TryGetValue(key, out value) ? value : defaultValue;
        }

        public static bool TryAdd<K, V>(this IDictionary<K, V> dictionary, K key, V value)
        {
            if (dictionary.ContainsKey(key)) return false;
            dictionary.Add(key, value);
            return true;
        }
    }
}

namespace Mvm
{
    /// <summary>The members of ICollection that a read-only view refuses.</summary>
    public abstract class View<T>
    {
        public bool IsReadOnly => true;
        public void Add(T item) { throw Errors.ReadOnly(); }
        public bool Remove(T item) { throw Errors.ReadOnly(); }
        public void Clear() { throw Errors.ReadOnly(); }
    }
}
