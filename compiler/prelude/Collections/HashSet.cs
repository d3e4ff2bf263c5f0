// HashSet<T>, on Mvm.Table.
using Mvm;

namespace System.Collections.Generic
{
    public class HashSet<T> : Table<T, ValueTuple>, ISet<T>, IReadOnlySet<T>
    {
        public HashSet() : base(null) { }
        public HashSet(int capacity) : base(null) { }
        public HashSet(IEqualityComparer<T> comparer) : base(comparer) { }
        public HashSet(int capacity, IEqualityComparer<T> comparer) : base(comparer) { }
        public HashSet(IEnumerable<T> collection) : this(collection, null) { }

        public HashSet(IEnumerable<T> collection, IEqualityComparer<T> comparer) : base(comparer)
        {
            UnionWith(collection);
        }

        // The overloads on HashSet<T> spare the enumeration that would make the order part of the state.
        public HashSet(HashSet<T> collection) : base(null) { UnionWith(collection); }

        public bool Contains(T item) => Find(item) >= 0;

        public bool TryGetValue(T equalValue, out T actualValue)
        {
            int slot = Find(equalValue);
            actualValue = slot < 0 ? default(T) : entries[slot].Key;
            return slot >= 0;
        }

        public bool Add(T item)
        {
            if (Contains(item)) return false;
            Insert(item, default(ValueTuple), KeepsOrder);
            return true;
        }

        public bool Remove(T item)
        {
            int slot = Find(item);
            if (slot >= 0) RemoveAt(slot, item, KeepsOrder);
            return slot >= 0;
        }

        public int RemoveWhere(Predicate<T> match)
        {
            Vm.Sweep<Entry>();
            int before = Count;
            foreach (T item in Members())
                if (match(item)) Remove(item);
            return before - Count;
        }

        public void UnionWith(IEnumerable<T> other) { AddAll(Arrays.From<T>(other)); }
        public void UnionWith(HashSet<T> other) { AddAll(other.Members()); }
        public void ExceptWith(IEnumerable<T> other) { foreach (T item in Arrays.From<T>(other)) Remove(item); }
        public void ExceptWith(HashSet<T> other) { RemoveAll(other); }
        public void IntersectWith(IEnumerable<T> other) { IntersectWith(Alike(other)); }
        public void SymmetricExceptWith(IEnumerable<T> other) { Toggle(Alike(other), other is HashSet<T>); }
        public void SymmetricExceptWith(HashSet<T> other) { Toggle(Alike(other), true); }

        public void IntersectWith(HashSet<T> other)
        {
            other = Alike(other);
            if (Count > 0 && other.Count == 0) Clear();
            foreach (T item in Members())
                if (!other.Contains(item)) Remove(item);
        }

        public bool IsSubsetOf(HashSet<T> other) => CountShared(other) == Count;
        public bool IsSupersetOf(HashSet<T> other) => CountShared(other) == Alike(other).Count;
        public bool IsProperSubsetOf(HashSet<T> other) => Count < Alike(other).Count && IsSubsetOf(other);
        public bool IsProperSupersetOf(HashSet<T> other) => Count > Alike(other).Count && IsSupersetOf(other);
        public bool SetEquals(HashSet<T> other) => Count == Alike(other).Count && IsSubsetOf(other);
        public bool Overlaps(HashSet<T> other) => CountShared(other) > 0;

        public bool IsSubsetOf(IEnumerable<T> other) => IsSubsetOf(Alike(other));
        public bool IsSupersetOf(IEnumerable<T> other) => IsSupersetOf(Alike(other));
        public bool IsProperSubsetOf(IEnumerable<T> other) => IsProperSubsetOf(Alike(other));
        public bool IsProperSupersetOf(IEnumerable<T> other) => IsProperSupersetOf(Alike(other));
        public bool SetEquals(IEnumerable<T> other) => SetEquals(Alike(other));
        public bool Overlaps(IEnumerable<T> other) => Overlaps(Alike(other));

        public void CopyTo(T[] array) { CopyTo(array, 0); }

        public void CopyTo(T[] array, int index)
        {
            Vm.ShowOrder<Entry>();
            Arrays.CopyChecked<T>(Members(), 0, array, index, Count);
        }

        public Enumerator GetEnumerator() => new Enumerator(this);

        T[] Members()
        {
            T[] members = new T[Count];
            for (int slot = 0, count = 0; slot < used; slot++)
                if (IsLive(slot)) members[count++] = entries[slot].Key;
            return members;
        }

        void AddAll(T[] items) { foreach (T item in items) Add(item); }

        void RemoveAll(HashSet<T> other)
        {
            if (Count > 0 && other == this) Clear();
            foreach (T item in other.Members()) Remove(item);
        }

        /// <summary>Unless `other` came as a set, .NET adds first and removes afterwards.</summary>
        void Toggle(HashSet<T> other, bool inOnePass)
        {
            T[] before = Members();
            foreach (T item in other.Members())
                if (!Add(item) && inOnePass) Remove(item);
            if (inOnePass) return;
            foreach (T item in before)
                if (other.Contains(item)) Remove(item);
        }

        int CountShared(HashSet<T> other)
        {
            other = Alike(other);
            int shared = 0;
            for (int slot = 0; slot < used; slot++)
                if (IsLive(slot) && other.Contains(entries[slot].Key)) shared++;
            return shared;
        }

        // The same elements in a set that has this one's comparer.
        HashSet<T> Alike(IEnumerable<T> other) => new HashSet<T>(other, comparer);

        HashSet<T> Alike(HashSet<T> other)
        {
            if (other.comparer == comparer) return other;
            var alike = new HashSet<T>(comparer);
            alike.UnionWith(other);
            return alike;
        }

        bool ICollection<T>.IsReadOnly => false;
        void ICollection<T>.Add(T item) { Add(item); }
        IEnumerator<T> IEnumerable<T>.GetEnumerator() => new Enumerator(this);
        IEnumerator IEnumerable.GetEnumerator() => new Enumerator(this);

        public struct Enumerator : IEnumerator<T>
        {
            readonly HashSet<T> members;
            [Transient] readonly int version;
            [Stamp] readonly object stamp;
            int next;
            T current;

            internal Enumerator(HashSet<T> members)
            {
                Vm.ShowOrder<Entry>();
                this.members = members;
                version = members.version;
                stamp = members.stamp;
                next = 0;
                current = default(T);
            }

            public T Current => current;

            public bool MoveNext()
            {
                Stamps.Check(stamp, members.stamp);
                next = members.NextLive(next, version);
                if (next >= members.used) return false;
                current = members.entries[next++].Key;
                return true;
            }

            public void Reset() { next = 0; }
            public void Dispose() { }
            object IEnumerator.Current => current;
        }
    }
}
