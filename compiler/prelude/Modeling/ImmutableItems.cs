// What Sequence, Set and Map share: each is one array-shaped object that never changes once built.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using Microsoft.Modeling;

namespace Mvm
{
    public abstract class ImmutableItems<T> : CompoundValue, ICollection<T>
    {
        internal T[] Items => Vm.Items<T>(this);

        public int Count => Items.Length;
        public bool IsReadOnly => true;

        public ItemEnumerator<T> GetEnumerator() => new ItemEnumerator<T>(Items);
        public void CopyTo(T[] array, int index) { Arrays.CopyChecked<T>(Items, 0, array, index, Count); }
        public T[] ToArray() => Arrays.Slice<T>(Items, 0, Count);

        public Sequence<T> OrderBy<K>(Func<T, K> key) => Sequence<T>.New(Enumerable.OrderBy<T, K>(ToArray(), key));

        public Sequence<T> OrderByDescending<K>(Func<T, K> key) =>
            Sequence<T>.New(Enumerable.OrderByDescending<T, K>(ToArray(), key));

        internal int Scan(T item, int start, int end)
        {
            T[] items = Items;
            for (int i = start; i < end; i++)
                if (Vm.Equal<T>(items[i], item)) return i;
            return -1;
        }

        internal C Inserted<C>(int index, T item)
        {
            T[] items = Items;
            C result = Vm.NewItems<C, T>(items.Length + 1);
            T[] target = Vm.Items<T>(result);
            for (int i = 0; i < index; i++) target[i] = items[i];
            target[index] = item;
            for (int i = index; i < items.Length; i++) target[i + 1] = items[i];
            return result;
        }

        internal C Removed<C>(int index)
        {
            T[] items = Items;
            C result = Vm.NewItems<C, T>(items.Length - 1);
            T[] target = Vm.Items<T>(result);
            for (int i = 0; i < index; i++) target[i] = items[i];
            for (int i = index; i < target.Length; i++) target[i] = items[i + 1];
            return result;
        }

        internal C Replaced<C>(int index, T item)
        {
            C result = Build<C>(Items, 0, Count);
            Vm.Items<T>(result)[index] = item;
            return result;
        }

        internal C Filtered<C>(Func<T, bool> predicate)
        {
            T[] kept = new T[Count];
            int count = 0;
            foreach (T item in Items)
                if (predicate(item)) kept[count++] = item;
            return Build<C>(kept, 0, count);
        }

        internal static C Build<C>(T[] items, int start, int count)
        {
            C result = Vm.NewItems<C, T>(count);
            T[] target = Vm.Items<T>(result);
            for (int i = 0; i < count; i++) target[i] = items[start + i];
            return result;
        }

        internal string Print(string open, string close)
        {
            string[] parts = new string[Count];
            for (int i = 0; i < parts.Length; i++) parts[i] = Text.Element<T>(Items[i]);
            return open + string.Join(",", parts) + close;
        }

        bool ICollection<T>.Contains(T item) => Scan(item, 0, Count) >= 0;
        void ICollection<T>.Add(T item) { throw Errors.ReadOnly(); }
        bool ICollection<T>.Remove(T item) { throw Errors.ReadOnly(); }
        void ICollection<T>.Clear() { throw Errors.ReadOnly(); }
        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    }

    /// <summary>The order in which sets keep their elements and maps their keys.</summary>
    internal struct ContentOrder<T> : IComparer<T>
    {
        public int Compare(T a, T b) => Of(a, b);

        /// <summary>Values that only the system under test knows come last, as they were added.</summary>
        internal static int Of(T a, T b) =>
            IsUnknown(a) ? (IsUnknown(b) ? 0 : 1) : IsUnknown(b) ? -1 : Vm.Compare<T>(a, b);

        internal static bool MayEqual(T earlier, T later) => IsUnknown(later) || Of(earlier, later) == 0;

        static bool IsUnknown(T value) => Vm.IsOpen<T>(value) && Vm.StaysOpen<T>(value);

        /// <summary>
        /// A scan pins an open key with one branch per element, and finds an object whose fields,
        /// and with them its place in the order, have changed since it was added.
        /// </summary>
        internal static bool MustScan(object collection, int count, T key) =>
            Vm.MayHoldObjects<T>() || count <= Vm.ScanLimit || Vm.IsOpen<T>(key) || Vm.IsOpen<object>(collection);
    }
}
