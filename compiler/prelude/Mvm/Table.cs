// The core of Dictionary and HashSet, laid out so that equal tables are equal states.
//
// Where the program can see a table's order, entries lie as on .NET: a new one takes the slot freed
// last, else the next at the end. Elsewhere they lie in the content order of their keys, without
// holes, so the order of insertion is not state. The hash index is never state: it is built on demand.
using System;
using System.Collections.Generic;

namespace Mvm
{
    public abstract class Table<K, V>
    {
        internal struct Entry
        {
            internal K Key;
            internal V Value;
            /// <summary>Zero in a live entry. In a hole, the complement of what `free` was before it.</summary>
            internal int Hole;
        }

        [LivePrefix("used")] internal Entry[] entries = new Entry[2];
        internal int used;
        int holes;
        // Slots in links are numbered from 1, so that zero ends a chain.
        int free;
        internal readonly IEqualityComparer<K> comparer;

        [Transient] int[] buckets;
        [Transient] int[] chains;
        [Transient] int scans;
        [Transient] internal int version;

        internal Table(IEqualityComparer<K> comparer) { this.comparer = comparer; }

        public int Count => used - holes;
        public IEqualityComparer<K> Comparer => comparer ?? EqualityComparer<K>.Default;
        public int EnsureCapacity(int capacity) => Math.Max(capacity, Count);
        public void TrimExcess() { }

        public void Clear()
        {
            used = 0;
            holes = 0;
            free = 0;
            buckets = null;
        }

        /// <summary>The conversion of the argument is what tells Vm.IsUpcast that order can be seen.</summary>
        internal static void ObserveOrder(object collection) { }

        internal bool IsLive(int slot) => entries[slot].Hole == 0;

        internal int Find(K key)
        {
            if (buckets == null && !BuildIndex(key)) return Scan(key);
            if (Vm.MayBeState<Table<K, V>>() && Vm.IsOpen<K>(key)) return Scan(key);
            int slot = buckets[Bucket(key)] - 1;
            while (slot >= 0 && !Matches(entries[slot].Key, key)) slot = chains[slot] - 1;
            return slot;
        }

        /// <summary>Adds a key that is absent.</summary>
        internal void Insert(K key, V value, bool keepsOrder)
        {
            version++;
            int slot;
            if (free != 0)
            {
                slot = free - 1;
                free = ~entries[slot].Hole;
                holes--;
            }
            else slot = Extend(key, keepsOrder);
            entries[slot].Key = key;
            entries[slot].Value = value;
            entries[slot].Hole = 0;
            if (buckets != null) Link(slot);
        }

        internal void RemoveAt(int slot, bool keepsOrder)
        {
            if (buckets != null) Unlink(slot);
            // A hole at the end that would be filled last is the same as no hole.
            if (free == 0 && slot == used - 1) used--;
            else if (keepsOrder)
            {
                entries[slot].Key = default(K);
                entries[slot].Value = default(V);
                entries[slot].Hole = ~free;
                free = slot + 1;
                holes++;
            }
            else
            {
                used--;
                Arrays.Copy<Entry>(entries, slot + 1, entries, slot, used - slot);
                DropIndex();
            }
        }

        /// <summary>The first live slot from this one on, or `used`.</summary>
        internal int NextLive(int slot, int expectedVersion)
        {
            if (version != expectedVersion) throw Errors.Modified();
            while (slot < used && !IsLive(slot)) slot++;
            return slot;
        }

        int Extend(K key, bool keepsOrder)
        {
            if (used == entries.Length)
            {
                entries = Arrays.Grown<Entry>(entries, used, 0);
                buckets = null;
            }
            int end = used++;
            if (keepsOrder) return end;
            int low = 0, high = end;
            while (low < high)
            {
                int middle = (low + high) >> 1;
                if (Vm.Compare<K>(entries[middle].Key, key) <= 0) low = middle + 1;
                else high = middle;
            }
            if (low < end)
            {
                Arrays.Copy<Entry>(entries, low, entries, low + 1, end - low);
                DropIndex();
            }
            return low;
        }

        int Scan(K key)
        {
            for (int slot = 0; slot < used; slot++)
                if (IsLive(slot) && Matches(entries[slot].Key, key)) return slot;
            return -1;
        }

        bool Matches(K held, K key) => comparer == null ? Equality.Equal<K>(held, key) : comparer.Equals(held, key);

        void DropIndex()
        {
            buckets = null;
            scans = 0;
        }

        /// <summary>Most steps search a restored table only once or twice, which an index would not repay.</summary>
        bool BuildIndex(K key)
        {
            if (used <= Vm.ScanLimit || Vm.IsOpen<K>(key) || ++scans < 4) return false;
            int size = 16;
            while (size < 2 * entries.Length) size *= 2;
            buckets = new int[size];
            chains = new int[entries.Length];
            for (int slot = 0; slot < used; slot++)
                if (IsLive(slot)) Link(slot);
            return true;
        }

        void Link(int slot)
        {
            int bucket = Bucket(entries[slot].Key);
            chains[slot] = buckets[bucket];
            buckets[bucket] = slot + 1;
        }

        void Unlink(int slot)
        {
            int bucket = Bucket(entries[slot].Key), before = buckets[bucket] - 1;
            if (before == slot)
            {
                buckets[bucket] = chains[slot];
                return;
            }
            while (before >= 0 && chains[before] != slot + 1) before = chains[before] - 1;
            // The slot is missing from its chain if the key has changed since it was added.
            if (before < 0) DropIndex();
            else chains[before] = chains[slot];
        }

        int Bucket(K key)
        {
            int hash = key == null ? 0 : comparer == null ? key.GetHashCode() : comparer.GetHashCode(key);
            if (!Vm.IsValueType<K>() && !Vm.Is<K, string>() && key != null && hash == Identity.Hash(key))
                hash = Identity.Address(key);
            return (int)((hash * -7046029254386353131L) >> 32) & (buckets.Length - 1);
        }
    }
}
