// The immutable map: its pairs in the content order of their keys.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Mvm;

namespace Microsoft.Modeling
{
    [Shape("Map")]
    public sealed class Map<K, V> : ImmutableItems<KeyValuePair<K, V>>, IDictionary<K, V>
    {
        public extern Map();
        public extern Map(IEnumerable<KeyValuePair<K, V>> pairs);

        internal static Map<K, V> New() => Vm.NewItems<Map<K, V>, KeyValuePair<K, V>>(0);

        internal static Map<K, V> New(IEnumerable<KeyValuePair<K, V>> pairs)
        {
            KeyValuePair<K, V>[] items = Arrays.From<KeyValuePair<K, V>>(pairs);
            Sorting.Stable<KeyValuePair<K, V>, KeyOrder>(items, new KeyOrder());
            for (int i = 1; i < items.Length; i++)
                for (int tie = i - 1; tie >= 0 && ContentOrder<K>.MayEqual(items[tie].Key, items[i].Key); tie--)
                    if (Vm.Equal<K>(items[tie].Key, items[i].Key)) throw KeyDefined();
            return Build<Map<K, V>>(items, 0, items.Length);
        }

        public V this[K key] => ValueOf(key);

        public KeyCollection Keys => new KeyCollection(this);
        public ValueCollection Values => new ValueCollection(this);

        [Memoize, ByKey]
        public bool ContainsKey(K key) => Find(key) >= 0;

        public bool Contains(KeyValuePair<K, V> pair) => ContainsKey(pair.Key) && Vm.Equal<V>(ValueOf(pair.Key), pair.Value);

        public bool TryGetValue(K key, out V value)
        {
            bool isFound = ContainsKey(key);
            value = isFound ? ValueOf(key) : default(V);
            return isFound;
        }

        public Map<K, V> Add(KeyValuePair<K, V> pair) => Add(pair.Key, pair.Value);

        [Memoize, ByKey]
        public Map<K, V> Add(K key, V value)
        {
            if (ContainsKey(key)) throw KeyDefined();
            return Inserted<Map<K, V>>(UpperBound(key), new KeyValuePair<K, V>(key, value));
        }

        [Memoize, ByKey]
        public Map<K, V> Override(K key, V value)
        {
            int index = Find(key);
            var pair = new KeyValuePair<K, V>(key, value);
            return index < 0 ? Inserted<Map<K, V>>(UpperBound(key), pair) : Replaced<Map<K, V>>(index, pair);
        }

        [Memoize]
        public Map<K, V> Override(Map<K, V> other)
        {
            var pairs = new List<KeyValuePair<K, V>>(other.ToArray());
            foreach (KeyValuePair<K, V> pair in Items)
                if (!other.ContainsKey(pair.Key)) pairs.Add(pair);
            return New(pairs);
        }

        [Memoize, ByKey]
        public Map<K, V> Remove(K key)
        {
            int index = Find(key);
            return index < 0 ? this : Removed<Map<K, V>>(index);
        }

        public Map<K, V> Where(Func<KeyValuePair<K, V>, bool> predicate) => Filtered<Map<K, V>>(predicate);
        public Sequence<R> Select<R>(Func<KeyValuePair<K, V>, R> selector) => Pairs.Select<R>(selector);

        public Sequence<R> SelectMany<R>(Func<KeyValuePair<K, V>, IEnumerable<R>> selector) =>
            Pairs.SelectMany<R>(selector);

        public Sequence<R> SelectMany<C, R>(
            Func<KeyValuePair<K, V>, IEnumerable<C>> selector, Func<KeyValuePair<K, V>, C, R> result) =>
            Pairs.SelectMany<C, R>(selector, result);

        public Sequence<R> Join<U, J, R>(
            IEnumerable<U> inner, Func<KeyValuePair<K, V>, J> key, Func<U, J> innerKey, Func<KeyValuePair<K, V>, U, R> result) =>
            Pairs.Join<U, J, R>(inner, key, innerKey, result);

        public Sequence<R> GroupJoin<U, J, R>(
            IEnumerable<U> inner, Func<KeyValuePair<K, V>, J> key, Func<U, J> innerKey,
            Func<KeyValuePair<K, V>, IEnumerable<U>, R> result) =>
            Pairs.GroupJoin<U, J, R>(inner, key, innerKey, result);

        public Sequence<SequenceGroup<J, KeyValuePair<K, V>>> GroupBy<J>(Func<KeyValuePair<K, V>, J> key) =>
            Pairs.GroupBy<J>(key);

        public Sequence<SequenceGroup<J, E>> GroupBy<J, E>(
            Func<KeyValuePair<K, V>, J> key, Func<KeyValuePair<K, V>, E> element) =>
            Pairs.GroupBy<J, E>(key, element);

        public override string ToString()
        {
            string[] parts = new string[Count];
            for (int i = 0; i < parts.Length; i++)
                parts[i] = Text.Element<K>(Items[i].Key) + "->" + Text.Element<V>(Items[i].Value);
            return "{" + string.Join(",", parts) + "}";
        }

        V IDictionary<K, V>.this[K key]
        {
            get { return this[key]; }
            set { throw Errors.ReadOnly(); }
        }

        ICollection<K> IDictionary<K, V>.Keys => Keys;
        ICollection<V> IDictionary<K, V>.Values => Values;
        void IDictionary<K, V>.Add(K key, V value) { throw Errors.ReadOnly(); }
        bool IDictionary<K, V>.Remove(K key) { throw Errors.ReadOnly(); }

        Sequence<KeyValuePair<K, V>> Pairs => Build<Sequence<KeyValuePair<K, V>>>(Items, 0, Count);

        static Exception KeyDefined() => new InvalidOperationException("key already defined in map");

        [Memoize, ByKey]
        V ValueOf(K key)
        {
            int index = Find(key);
            if (index < 0) throw new KeyNotFoundException();
            return Items[index].Value;
        }

        [Memoize]
        int Find(K key)
        {
            KeyValuePair<K, V>[] items = Items;
            if (!ContentOrder<K>.MustScan(this, items.Length, key)) return Search(key);
            for (int i = 0; i < items.Length; i++)
                if (Vm.Equal<K>(items[i].Key, key)) return i;
            return -1;
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        int Search(K key)
        {
            int last = UpperBound(key) - 1;
            return last >= 0 && Vm.Equal<K>(Items[last].Key, key) ? last : -1;
        }

        int UpperBound(K key)
        {
            int low = 0, high = Count;
            while (low < high)
            {
                int middle = (low + high) >> 1;
                if (ContentOrder<K>.Of(Items[middle].Key, key) <= 0) low = middle + 1;
                else high = middle;
            }
            return low;
        }

        struct KeyOrder : IComparer<KeyValuePair<K, V>>
        {
            public int Compare(KeyValuePair<K, V> a, KeyValuePair<K, V> b) => ContentOrder<K>.Of(a.Key, b.Key);
        }

        // The views are structs, so that a loop or a test over Keys or Values allocates nothing.
        public struct KeyCollection : ICollection<K>
        {
            readonly Map<K, V> map;

            internal KeyCollection(Map<K, V> map) { this.map = map; }

            public int Count => map.Count;
            public bool IsReadOnly => true;
            public bool Contains(K key) => map.ContainsKey(key);
            public void CopyTo(K[] array, int index) { foreach (K key in this) array[index++] = key; }

            public KeyEnumerator<K, V, ItemEnumerator<KeyValuePair<K, V>>> GetEnumerator() =>
                new KeyEnumerator<K, V, ItemEnumerator<KeyValuePair<K, V>>>(map.GetEnumerator());

            public void Add(K key) { throw Errors.ReadOnly(); }
            public bool Remove(K key) { throw Errors.ReadOnly(); }
            public void Clear() { throw Errors.ReadOnly(); }
            IEnumerator<K> IEnumerable<K>.GetEnumerator() => GetEnumerator();
            IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
        }

        public struct ValueCollection : ICollection<V>
        {
            readonly Map<K, V> map;

            internal ValueCollection(Map<K, V> map) { this.map = map; }

            public int Count => map.Count;
            public bool IsReadOnly => true;
            public void CopyTo(V[] array, int index) { foreach (V value in this) array[index++] = value; }

            public bool Contains(V value)
            {
                foreach (V held in this)
                    if (Vm.Equal<V>(held, value)) return true;
                return false;
            }

            public ValueEnumerator<K, V, ItemEnumerator<KeyValuePair<K, V>>> GetEnumerator() =>
                new ValueEnumerator<K, V, ItemEnumerator<KeyValuePair<K, V>>>(map.GetEnumerator());

            public void Add(V value) { throw Errors.ReadOnly(); }
            public bool Remove(V value) { throw Errors.ReadOnly(); }
            public void Clear() { throw Errors.ReadOnly(); }
            IEnumerator<V> IEnumerable<V>.GetEnumerator() => GetEnumerator();
            IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
        }
    }
}
