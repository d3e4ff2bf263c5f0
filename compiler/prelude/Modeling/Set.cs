// The immutable set: its elements in content order.
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Mvm;

namespace Microsoft.Modeling
{
    [Shape("Set")]
    public sealed partial class Set<T> : ImmutableItems<T>
    {
        public extern Set();
        public extern Set(params T[] items);
        public extern Set(IEnumerable<T> items);

        internal static Set<T> New() => Vm.NewItems<Set<T>, T>(0);
        internal static Set<T> New(T[] items) => Arrange(Arrays.Slice<T>(items, 0, items.Length));
        internal static Set<T> New(IEnumerable<T> items) => Arrange(Arrays.From<T>(items));

        [Memoize, ByKey]
        public bool Contains(T item) => Find(item) >= 0;

        [Memoize, ByKey]
        public Set<T> Add(T item)
        {
            bool scans = ContentOrder<T>.MustScan(this, Count, item);
            if (scans && Scan(item, 0, Count) >= 0) return this;
            int index = UpperBound(item);
            return !scans && index > 0 && Vm.Equal<T>(Items[index - 1], item) ? this : Inserted<Set<T>>(index, item);
        }

        [Memoize, ByKey]
        public Set<T> Remove(T item)
        {
            int index = Find(item);
            return index < 0 ? this : Removed<Set<T>>(index);
        }

        [Memoize]
        public Set<T> Union(Set<T> other)
        {
            T[] mine = Items, theirs = other.Without(this).Items;
            Set<T> result = Vm.NewItems<Set<T>, T>(mine.Length + theirs.Length);
            T[] target = result.Items;
            for (int i = 0, j = 0; i + j < target.Length;)
            {
                int next = i + j;
                bool takeMine = j == theirs.Length || (i < mine.Length && ContentOrder<T>.Of(mine[i], theirs[j]) <= 0);
                target[next] = takeMine ? mine[i++] : theirs[j++];
            }
            return result;
        }

        [Memoize]
        public Set<T> Intersection(Set<T> other) => Keep(other, true);

        [Memoize]
        internal Set<T> Without(Set<T> other) => Keep(other, false);

        [Memoize]
        public bool SubsetOf(Set<T> other)
        {
            foreach (T item in Items)
                if (!other.Contains(item)) return false;
            return true;
        }

        public static Set<T> operator +(Set<T> a, Set<T> b) => a.Union(b);
        public static Set<T> operator *(Set<T> a, Set<T> b) => a.Intersection(b);
        public static bool operator <=(Set<T> a, Set<T> b) => a.SubsetOf(b);
        public static bool operator >=(Set<T> a, Set<T> b) => b.SubsetOf(a);
        public static bool operator <(Set<T> a, Set<T> b) => a.Count < b.Count && a.SubsetOf(b);
        public static bool operator >(Set<T> a, Set<T> b) => b < a;

        public override string ToString() => Print("{", "}");

        int Find(T item) => ContentOrder<T>.MustScan(this, Count, item) ? Scan(item, 0, Count) : Search(item);

        [MethodImpl(MethodImplOptions.NoInlining)]
        int Search(T item)
        {
            int last = UpperBound(item) - 1;
            return last >= 0 && Vm.Equal<T>(Items[last], item) ? last : -1;
        }

        int UpperBound(T item)
        {
            int low = 0, high = Count;
            while (low < high)
            {
                int middle = (low + high) >> 1;
                if (ContentOrder<T>.Of(Items[middle], item) <= 0) low = middle + 1;
                else high = middle;
            }
            return low;
        }

        Set<T> Keep(Set<T> other, bool contained)
        {
            T[] kept = new T[Count];
            int count = 0;
            foreach (T item in Items)
                if (other.Contains(item) == contained) kept[count++] = item;
            return count == Count ? this : Build<Set<T>>(kept, 0, count);
        }

        /// <summary>Sorts an array that nobody else holds and drops its repeats.</summary>
        [MethodImpl(MethodImplOptions.NoInlining)]
        static Set<T> Arrange(T[] items)
        {
            Sorting.Stable<T, ContentOrder<T>>(items, new ContentOrder<T>());
            int count = 0;
            foreach (T item in items)
            {
                // Distinct objects can tie, so a repeat may lie anywhere among the ties.
                int tie = count - 1;
                while (tie >= 0 && !Vm.Equal<T>(items[tie], item))
                    tie = ContentOrder<T>.MayEqual(items[tie], item) ? tie - 1 : -1;
                if (tie < 0) items[count++] = item;
            }
            return Build<Set<T>>(items, 0, count);
        }
    }
}
