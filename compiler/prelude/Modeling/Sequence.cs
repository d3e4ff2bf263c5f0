// The immutable sequence.
using System.Collections.Generic;
using Mvm;

namespace Microsoft.Modeling
{
    [Shape("Sequence")]
    public sealed partial class Sequence<T> : ImmutableItems<T>
    {
        public extern Sequence();
        public extern Sequence(params T[] items);
        public extern Sequence(IEnumerable<T> items);

        internal static Sequence<T> New() => Vm.NewItems<Sequence<T>, T>(0);
        internal static Sequence<T> New(T[] items) => Build<Sequence<T>>(items, 0, items.Length);
        internal static Sequence<T> New(IEnumerable<T> items) => New(Arrays.From<T>(items));

        public T this[int index]
        {
            get
            {
                Errors.CheckIndex(index, Count);
                return Items[index];
            }
        }

        public bool Contains(T item) => IndexOf(item) >= 0;
        public int IndexOf(T item, int start) => IndexOf(item, start, Count - start);

        public int IndexOf(T item, int start, int count)
        {
            Errors.CheckRange(start, count, Count);
            return Scan(item, start, start + count);
        }

        [Memoize]
        public int IndexOf(T item) => Scan(item, 0, Count);

        public int LastIndexOf(T item) => LastIndexOf(item, Count - 1, Count);
        public int LastIndexOf(T item, int start) => LastIndexOf(item, start, start + 1);

        public int LastIndexOf(T item, int start, int count)
        {
            Errors.CheckRange(start + 1 - count, count, Count);
            for (int i = start; i > start - count; i--)
                if (Vm.Equal<T>(Items[i], item)) return i;
            return -1;
        }

        [Memoize]
        public Sequence<T> Add(T item) => Inserted<Sequence<T>>(Count, item);

        [Memoize]
        public Sequence<T> Insert(int index, T item)
        {
            Errors.CheckIndex(index, Count + 1);
            return Inserted<Sequence<T>>(index, item);
        }

        [Memoize]
        public Sequence<T> Update(int index, T item)
        {
            Errors.CheckIndex(index, Count);
            return Replaced<Sequence<T>>(index, item);
        }

        [Memoize]
        public Sequence<T> Remove(T item)
        {
            int index = IndexOf(item);
            return index < 0 ? this : Removed<Sequence<T>>(index);
        }

        [Memoize]
        public Sequence<T> RemoveAt(int index)
        {
            Errors.CheckIndex(index, Count);
            return Removed<Sequence<T>>(index);
        }

        [Memoize]
        public Sequence<T> Append(Sequence<T> other) => Spliced(Count, other.Items);

        public Sequence<T> AddRange(IEnumerable<T> items) => InsertRange(Count, items);

        public Sequence<T> InsertRange(int index, IEnumerable<T> items)
        {
            Errors.CheckIndex(index, Count + 1);
            return Spliced(index, Arrays.From<T>(items));
        }

        public Sequence<T> SubSeq(int start) => SubSeq(start, Count - start);

        [Memoize]
        public Sequence<T> SubSeq(int start, int count)
        {
            Errors.CheckRange(start, count, Count);
            return Build<Sequence<T>>(Items, start, count);
        }

        [Memoize]
        public Sequence<T> Revert()
        {
            Sequence<T> result = Vm.NewItems<Sequence<T>, T>(Count);
            for (int i = 0; i < Count; i++) result.Items[i] = Items[Count - 1 - i];
            return result;
        }

        public static Sequence<T> operator +(Sequence<T> a, Sequence<T> b) => a.Append(b);

        public override string ToString() => Print("[", "]");

        Sequence<T> Spliced(int index, T[] added)
        {
            Sequence<T> result = Vm.NewItems<Sequence<T>, T>(Count + added.Length);
            T[] target = result.Items;
            for (int i = 0; i < index; i++) target[i] = Items[i];
            for (int i = 0; i < added.Length; i++) target[index + i] = added[i];
            for (int i = index; i < Count; i++) target[added.Length + i] = Items[i];
            return result;
        }
    }
}
