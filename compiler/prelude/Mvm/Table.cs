// The core of Dictionary and HashSet, laid out so that equal tables are equal states.
//
// Where the program can see a table's order, entries lie as on .NET: a new one takes the slot freed
// last, else the next at the end. Elsewhere they lie in the content order of their keys, without
// holes, and snapshots order the objects that tie, so the order of insertion is not state. The index
// is never state: it is built on demand.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Mvm
{
    public abstract class Table<K, V>
    {
        internal struct Entry
        {
            internal K Key;
            internal V Value;
            /// <summary>In a hole, one more than what `free` was before it. Else the key's `MarkOf` when it was added.</summary>
            internal int Mark;
        }

        /// <summary>The mark of a key that has the default hash, which on .NET no other object shares.</summary>
        const int ByIdentity = -1;

        [LivePrefix("used")] internal Entry[] entries = new Entry[2];
        internal int used;
        int holes;
        /// <summary>One more than the slot freed last, or zero.</summary>
        int free;
        internal readonly IEqualityComparer<K> comparer;

        // While all keys are integers below `span`, `index` has the slot of each. Otherwise it has a
        // chain's next slot for each slot, and then the first slot of each of the `buckets`. None is -1.
        [Transient] int[] index;
        [Transient] ulong span;
        [Transient] uint buckets;
        [Transient] int scans;
        [Transient] internal int version;
        [Stamp] internal object stamp = Stamps.New();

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
            DropIndex();
        }

        internal static bool KeepsOrder => !Vm.MayBeState<Entry>() || Vm.IsOrderSeen<Entry>();

        internal bool IsLive(int slot) => entries[slot].Mark <= 0;

        /// <summary>The key's slot, or -1.</summary>
        internal int Find(K key) => InSpan(key) ? index[Vm.As<K, int>(key)] : Search(key);

        /// <summary>Adds a key that is absent.</summary>
        internal void Insert(K key, V value, bool keepsOrder)
        {
            Vm.Grow<Entry>();
            version++;
            Restamp();
            int slot = free - 1;
            if (keepsOrder && slot >= 0)
            {
                free = entries[slot].Mark - 1;
                holes--;
            }
            else slot = Extend(key, keepsOrder);
            entries[slot] = new Entry { Key = key, Value = value };
            if (Vm.MayHoldObjects<K>()) entries[slot].Mark = MarkOf(key);
            if (InSpan(key)) index[Vm.As<K, int>(key)] = slot;
            else if (span != 0 || Vm.IsOpen<K>(key)) DropIndex();
            else if (buckets != 0) Link(slot);
        }

        /// <summary>Removes the key, which is in the slot.</summary>
        internal void RemoveAt(int slot, K key, bool keepsOrder)
        {
            if (Vm.IsInteger<K>() && span != 0) index[Vm.As<K, int>(key)] = -1;
            else if (buckets != 0) Unlink(slot);
            // A hole at the end that would be filled last is the same as no hole.
            if (free == 0 && slot == used - 1) used--;
            else if (!keepsOrder) CloseGap(slot);
            else
            {
                if (Vm.MayBeState<Table<K, V>>()) entries[slot] = default(Entry);
                entries[slot].Mark = free + 1;
                free = slot + 1;
                holes++;
            }
        }

        /// <summary>The first live slot from this one on, or `used`.</summary>
        internal int NextLive(int slot, int expectedVersion)
        {
            if (version != expectedVersion) throw Errors.Modified();
            while (slot < used && !IsLive(slot)) slot++;
            return slot;
        }

        [Stamp]
        void Restamp() { stamp = Stamps.New(); }

        [MethodImpl(MethodImplOptions.NoInlining)]
        void CloseGap(int slot)
        {
            used--;
            Arrays.Copy<Entry>(entries, slot + 1, entries, slot, used - slot);
            DropIndex();
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        int Extend(K key, bool keepsOrder)
        {
            if (used == entries.Length)
            {
                entries = Arrays.Grown<Entry>(entries, used, 0);
                DropIndex();
            }
            int end = used++;
            if (keepsOrder) return end;
            int low = 0, high = end;
            while (low < high)
            {
                int middle = (low + high) >> 1;
                if (ContentOrder<K>.Of(entries[middle].Key, key) <= 0) low = middle + 1;
                else high = middle;
            }
            if (low < end)
            {
                Arrays.Copy<Entry>(entries, low, entries, low + 1, end - low);
                DropIndex();
            }
            return low;
        }

        [MethodImpl(MethodImplOptions.NoInlining), Scratch]
        int Search(K key)
        {
            int mark = Vm.MayHoldObjects<K>() ? MarkOf(key) : 0;
            if (!Vm.IsOpen<K>(key))
            {
                if (buckets != 0)
                {
                    int link = index[Bucket(key, mark)];
                    while (link >= 0 && !Matches(link, key, mark)) link = index[link];
                    return link;
                }
                if (span != 0) return -1;
                // Most steps search a restored table only a few times, which an index would not repay.
                if ((used > Vm.ScanLimit || !Vm.MayBeState<Table<K, V>>()) && ++scans > Vm.ScanLimit) BuildIndex();
            }
            for (int slot = 0; slot < used; slot++)
                if (IsLive(slot) && Matches(slot, key, mark)) return slot;
            return -1;
        }

        bool Matches(int slot, K key, int mark)
        {
            K held = entries[slot].Key;
            if (Vm.MayHoldObjects<K>())
            {
                if (entries[slot].Mark != mark) return false;
                if (!Vm.IsValueType<K>() && mark == ByIdentity && (object)held != (object)key) return false;
            }
            return comparer == null ? Equality.Equal<K>(held, key) : comparer.Equals(held, key);
        }

        /// <summary>
        /// As on .NET, an entry remembers its hash, so a key that has changed is no longer found. The mark
        /// is negative, or zero where no hash can change.
        /// </summary>
        int MarkOf(K key)
        {
            if (comparer == null && !Vm.HashMayChange<K>()) return 0;
            int hash = Hash(key);
            return IsIdentity(key, hash) ? ByIdentity : -2 - (int)((uint)hash % int.MaxValue);
        }

        int Hash(K key) => key == null ? 0 : comparer == null ? key.GetHashCode() : comparer.GetHashCode(key);

        static bool IsIdentity(K key, int hash) =>
            !Vm.IsValueType<K>() && !Vm.Is<K, string>() && key != null && hash == Identity.Hash(key);

        bool InSpan(K key) => Vm.IsInteger<K>() && !Vm.IsOpen<K>(key) && Vm.As<K, ulong>(key) < span;

        void DropIndex()
        {
            span = 0;
            buckets = 0;
            scans = 0;
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        void BuildIndex()
        {
            ulong greatest = 0, limit = 8 * (ulong)used + 64;
            for (int slot = 0; slot < used; slot++)
            {
                K key = entries[slot].Key;
                if (Vm.IsOpen<K>(key)) return;
                if (Vm.IsInteger<K>() && IsLive(slot)) greatest = Math.Max(greatest, Vm.As<K, ulong>(key));
            }
            if (Vm.IsInteger<K>() && comparer == null && greatest < limit) span = 2 * greatest + 16;
            else buckets = 2 * (uint)entries.Length;
            index = new int[span != 0 ? (int)span : 3 * entries.Length];
            Array.Fill<int>(index, -1);
            for (int slot = 0; slot < used; slot++)
            {
                if (!IsLive(slot)) continue;
                if (Vm.IsInteger<K>() && span != 0) index[Vm.As<K, int>(entries[slot].Key)] = slot;
                else Link(slot);
            }
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        void Link(int slot)
        {
            int bucket = Bucket(entries[slot].Key, entries[slot].Mark);
            index[slot] = index[bucket];
            index[bucket] = slot;
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        void Unlink(int slot)
        {
            int link = Bucket(entries[slot].Key, entries[slot].Mark);
            while (link >= 0 && index[link] != slot) link = index[link];
            // The slot is missing from its chain if a comparer has changed its mind since the key was added.
            if (link < 0) DropIndex();
            else index[link] = index[slot];
        }

        /// <summary>The place in the index of the key's bucket.</summary>
        int Bucket(K key, int mark)
        {
            int hash = Vm.MayHoldObjects<K>() && mark < ByIdentity ? mark : Hash(key);
            if (IsIdentity(key, hash)) hash = Identity.Address(key);
            // The high bits of a product depend on all bits of the hash.
            return entries.Length + (int)((ulong)((uint)hash * 2654435769u) * buckets >> 32);
        }
    }
}
