// Array routines that the collections share.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Mvm
{
    internal static class Arrays
    {
        /// <summary>The ranges may overlap.</summary>
        internal static void Copy<T>(T[] source, int from, T[] target, int to, int count)
        {
            if (count > 16) Move<T>(source, from, target, to, count);
            else if (to <= from) for (int i = 0; i < count; i++) target[to + i] = source[from + i];
            else for (int i = count - 1; i >= 0; i--) target[to + i] = source[from + i];
        }

        [Native("array.copy")]
        static extern void Move<T>(T[] source, int from, T[] target, int to, int count);

        internal static void CopyChecked<T>(T[] source, int from, T[] target, int to, int count)
        {
            Errors.CheckNotNull(source, "sourceArray");
            Errors.CheckNotNull(target, "destinationArray");
            Errors.CheckSlice(from, count, source.Length);
            Errors.CheckSlice(to, count, target.Length);
            Copy<T>(source, from, target, to, count);
        }

        internal static T[] Slice<T>(T[] source, int start, int count)
        {
            T[] result = new T[count];
            Copy<T>(source, start, result, 0, count);
            return result;
        }

        /// <summary>A larger array with the same first `count` elements.</summary>
        [MethodImpl(MethodImplOptions.NoInlining)]
        internal static T[] Grown<T>(T[] source, int count, int needed)
        {
            T[] result = new T[Math.Max(needed, count * 2 + 2)];
            Copy<T>(source, 0, result, 0, count);
            return result;
        }

        /// <summary>Always a new array.</summary>
        internal static T[] From<T>(IEnumerable<T> source)
        {
            Collector<T> all = Stage<T>.Feed(source, new Collector<T> { Items = new T[4] });
            return all.Count == all.Items.Length ? all.Items : Slice<T>(all.Items, 0, all.Count);
        }

        internal static int IndexOf<T>(T[] items, T item, int start, int end)
        {
            for (int i = start; i < end; i++)
                if (Equality.Equal<T>(items[i], item)) return i;
            return -1;
        }

        internal static int LastIndexOf<T>(T[] items, T item, int last)
        {
            while (last >= 0 && !Equality.Equal<T>(items[last], item)) last--;
            return last;
        }

        internal static int FindIndex<T>(T[] items, Predicate<T> match, int start, int end)
        {
            Errors.CheckNotNull(match, "match");
            for (int i = start; i < end; i++)
                if (match(items[i])) return i;
            return -1;
        }

        internal static int FindLastIndex<T>(T[] items, Predicate<T> match, int last)
        {
            while (last >= 0 && !match(items[last])) last--;
            return last;
        }

        internal static void Reverse<T>(T[] items, int start, int count)
        {
            for (int i = start, j = start + count - 1; i < j; i++, j--) Swap<T>(items, i, j);
        }

        internal static void Swap<T>(T[] items, int i, int j)
        {
            T item = items[i];
            items[i] = items[j];
            items[j] = item;
        }

        /// <summary>An index of the item, or the complement of the place where it belongs.</summary>
        internal static int BinarySearch<T>(T[] items, int start, int count, T item, IComparer<T> comparer)
        {
            var order = new OrderOf<T>(comparer);
            int low = start, high = start + count - 1;
            while (low <= high)
            {
                int middle = low + ((high - low) >> 1);
                int sign = order.Compare(items[middle], item);
                if (sign == 0) return middle;
                if (sign < 0) low = middle + 1;
                else high = middle - 1;
            }
            return ~low;
        }
    }

    /// <summary>For code that the compiler generates.</summary>
    internal static class Lowering
    {
        internal static T[] Slice<T>(T[] items, Range range)
        {
            int start = range.Start.GetOffset(items.Length), count = range.End.GetOffset(items.Length) - start;
            Errors.CheckRange(start, count, items.Length);
            return Arrays.Slice<T>(items, start, count);
        }

        internal static string Slice(string text, Range range)
        {
            int start = range.Start.GetOffset(text.Length);
            return text.Substring(start, range.End.GetOffset(text.Length) - start);
        }
    }
}
