// List<T>. Its state is its first Count elements.
using System.Collections.ObjectModel;
using Mvm;

namespace System.Collections.Generic
{
    public class List<T> : IList<T>, IReadOnlyList<T>, ICollection
    {
        [LivePrefix("count")] internal T[] items;
        internal int count;
        [Transient] internal int version;
        [Stamp] internal object stamp = Stamps.New();

        public List() { items = new T[4]; }
        public List(IEnumerable<T> collection) { Adopt(Arrays.From<T>(collection)); }

        public List(int capacity)
        {
            Errors.CheckNotNegative(capacity, "capacity");
            items = new T[capacity];
        }

        public int Count => count;

        // Spare room is no part of the state, so it must not show.
        public int Capacity
        {
            get { return count; }
            set { if (value < count) throw new ArgumentOutOfRangeException("value"); }
        }

        public T this[int index]
        {
            get
            {
                Errors.CheckIndex(index, count);
                return items[index];
            }
            set
            {
                Errors.CheckIndex(index, count);
                items[index] = value;
                version++;
                Restamp();
            }
        }

        public void Add(T item)
        {
            if (count == items.Length) items = Arrays.Grown<T>(items, count, 0);
            items[count++] = item;
            version++;
            Restamp();
        }

        public void AddRange(IEnumerable<T> collection) { InsertRange(count, collection); }

        public void Insert(int index, T item)
        {
            MakeRoom(index, 1);
            items[index] = item;
        }

        public void InsertRange(int index, IEnumerable<T> collection)
        {
            T[] added = Arrays.From<T>(collection);
            MakeRoom(index, added.Length);
            Arrays.Copy<T>(added, 0, items, index, added.Length);
        }

        public void Clear() { Truncate(0); }

        public bool Remove(T item)
        {
            int index = IndexOf(item);
            if (index >= 0) RemoveAt(index);
            return index >= 0;
        }

        public void RemoveAt(int index)
        {
            Errors.CheckIndex(index, count);
            Arrays.Copy<T>(items, index + 1, items, index, count - index - 1);
            Truncate(count - 1);
        }

        public void RemoveRange(int index, int count)
        {
            Errors.CheckSlice(index, count, this.count);
            Arrays.Copy<T>(items, index + count, items, index, this.count - index - count);
            if (count > 0) Truncate(this.count - count);
        }

        public int RemoveAll(Predicate<T> match)
        {
            int kept = 0;
            for (int i = 0; i < count; i++)
                if (!match(items[i])) items[kept++] = items[i];
            int removed = count - kept;
            if (removed > 0) Truncate(kept);
            return removed;
        }

        public bool Contains(T item) => IndexOf(item) >= 0;
        public int IndexOf(T item) => Arrays.IndexOf<T>(items, item, 0, count);
        public int IndexOf(T item, int index) => IndexOf(item, index, count - index);

        public int IndexOf(T item, int index, int count)
        {
            Errors.CheckRange(index, count, this.count);
            return Arrays.IndexOf<T>(items, item, index, index + count);
        }

        public int LastIndexOf(T item) => Arrays.LastIndexOf<T>(items, item, count - 1);

        public int LastIndexOf(T item, int index)
        {
            Errors.CheckIndex(index, count);
            return Arrays.LastIndexOf<T>(items, item, index);
        }

        public bool Exists(Predicate<T> match) => FindIndex(match) >= 0;
        public T Find(Predicate<T> match) => OrDefault(FindIndex(match));
        public T FindLast(Predicate<T> match) => OrDefault(FindLastIndex(match));
        public int FindIndex(Predicate<T> match) => Arrays.FindIndex<T>(items, match, 0, count);
        public int FindIndex(int startIndex, Predicate<T> match) => FindIndex(startIndex, count - startIndex, match);
        public int FindLastIndex(Predicate<T> match) => Arrays.FindLastIndex<T>(items, match, count - 1);

        public int FindLastIndex(int startIndex, Predicate<T> match)
        {
            Errors.CheckIndex(startIndex, count);
            return Arrays.FindLastIndex<T>(items, match, startIndex);
        }

        public int FindIndex(int startIndex, int count, Predicate<T> match)
        {
            Errors.CheckRange(startIndex, count, this.count);
            return Arrays.FindIndex<T>(items, match, startIndex, startIndex + count);
        }

        public List<T> FindAll(Predicate<T> match)
        {
            var found = new List<T>();
            for (int i = 0; i < count; i++)
                if (match(items[i])) found.Add(items[i]);
            return found;
        }

        public bool TrueForAll(Predicate<T> match)
        {
            for (int i = 0; i < count; i++)
                if (!match(items[i])) return false;
            return true;
        }

        public void ForEach(Action<T> action) { foreach (T item in this) action(item); }

        public List<R> ConvertAll<R>(Converter<T, R> converter)
        {
            var converted = new List<R>(count);
            for (int i = 0; i < count; i++) converted.Add(converter(items[i]));
            return converted;
        }

        public List<T> GetRange(int index, int count)
        {
            Errors.CheckSlice(index, count, this.count);
            return new List<T>(0).Adopt(Arrays.Slice<T>(items, index, count));
        }

        public List<T> Slice(int start, int length) => GetRange(start, length);
        public T[] ToArray() => Arrays.Slice<T>(items, 0, count);
        public void CopyTo(T[] array) { CopyTo(array, 0); }
        public void CopyTo(T[] array, int arrayIndex) { CopyTo(0, array, arrayIndex, count); }

        public void CopyTo(int index, T[] array, int arrayIndex, int count)
        {
            Errors.CheckSlice(index, count, this.count);
            Arrays.CopyChecked<T>(items, index, array, arrayIndex, count);
        }

        public void Reverse() { Reverse(0, count); }

        public void Reverse(int index, int count)
        {
            Errors.CheckSlice(index, count, this.count);
            Arrays.Reverse<T>(items, index, count);
            version++;
            Restamp();
        }

        public void Sort() { Sort(0, count, null); }
        public void Sort(IComparer<T> comparer) { Sort(0, count, comparer); }
        public void Sort(Comparison<T> comparison) { Sort(0, count, new ComparisonOrder<T>(comparison)); }

        public void Sort(int index, int count, IComparer<T> comparer)
        {
            Errors.CheckSlice(index, count, this.count);
            Sorting.Unstable<T>(items, index, count, comparer);
            version++;
            Restamp();
        }

        public int BinarySearch(T item) => BinarySearch(item, null);

        public int BinarySearch(T item, IComparer<T> comparer) =>
            Arrays.BinarySearch<T>(items, 0, count, item, comparer);

        public ReadOnlyCollection<T> AsReadOnly() => new ReadOnlyCollection<T>(this);
        public int EnsureCapacity(int capacity) => Math.Max(capacity, count);
        public void TrimExcess() { }

        public Enumerator GetEnumerator() => new Enumerator(this);
        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
        bool ICollection<T>.IsReadOnly => false;

        internal List<T> Adopt(T[] unshared)
        {
            items = unshared;
            count = unshared.Length;
            return this;
        }

        T OrDefault(int index) => index < 0 ? default(T) : items[index];

        void Truncate(int length)
        {
            count = length;
            version++;
            Restamp();
        }

        void MakeRoom(int index, int room)
        {
            Errors.CheckIndex(index, count + 1);
            if (count + room > items.Length) items = Arrays.Grown<T>(items, count, count + room);
            Arrays.Copy<T>(items, index, items, index + room, count - index);
            count += room;
            if (room == 0) return;
            version++;
            Restamp();
        }

        [Stamp]
        void Restamp() { stamp = Stamps.New(); }

        public struct Enumerator : IEnumerator<T>
        {
            readonly List<T> list;
            [Transient] readonly int version;
            [Stamp] readonly object stamp;
            int next;
            T current;

            internal Enumerator(List<T> list)
            {
                this.list = list;
                version = list.version;
                stamp = list.stamp;
                next = 0;
                current = default(T);
            }

            public T Current => current;

            public bool MoveNext()
            {
                if (version != list.version) throw Errors.Modified();
                Stamps.Check(stamp, list.stamp);
                if (next >= list.count)
                {
                    current = default(T);
                    return false;
                }
                current = list.items[next];
                next++;
                return true;
            }

            public void Reset() { next = 0; }
            public void Dispose() { }
            object IEnumerator.Current => current;
        }
    }
}
