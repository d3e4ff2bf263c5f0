// Two sorts: a stable one for LINQ and sets, and one that leaves ties where .NET's Sort leaves them.
using System;
using System.Collections.Generic;

namespace Mvm
{
    internal static class Sorting
    {
        const int ShortRun = 16;

        internal static void Stable<T, O>(T[] items, O order) where O : IComparer<T>
        {
            int count = items.Length;
            for (int start = 0; start < count; start += ShortRun)
                InsertionSort<T, O>(items, start, Math.Min(start + ShortRun, count) - 1, order);
            if (count <= ShortRun) return;
            T[] left = new T[count];
            for (int width = ShortRun; width < count; width *= 2)
            {
                for (int start = 0; start + width < count; start += 2 * width)
                {
                    Arrays.Copy<T>(items, start, left, 0, width);
                    int right = start + width, end = Math.Min(right + width, count);
                    for (int i = 0, next = start; i < width; next++)
                        items[next] = right < end && order.Compare(items[right], left[i]) < 0
                            ? items[right++]
                            : left[i++];
                }
            }
        }

        /// <summary>Introsort. Its pivots and thresholds decide the order of ties, which a model can see.</summary>
        internal static void Unstable<T>(T[] items, int start, int count, IComparer<T> comparer)
        {
            int depth = 0;
            for (int rest = count; rest > 0; rest >>= 1) depth += 2;
            Introsort<T>(items, start, start + count - 1, depth, new OrderOf<T>(comparer));
        }

        static void Introsort<T>(T[] items, int low, int high, int depth, OrderOf<T> order)
        {
            while (high - low >= ShortRun)
            {
                if (depth-- == 0)
                {
                    Heapsort<T>(items, low, high - low + 1, order);
                    return;
                }
                int pivot = Partition<T>(items, low, high, order);
                Introsort<T>(items, pivot + 1, high, depth, order);
                high = pivot - 1;
            }
            if (high - low == 1) OrderPair<T>(items, low, high, order);
            else if (high - low == 2) OrderThree<T>(items, low, low + 1, high, order);
            else InsertionSort<T, OrderOf<T>>(items, low, high, order);
        }

        static int Partition<T>(T[] items, int low, int high, OrderOf<T> order)
        {
            int middle = low + ((high - low) >> 1), left = low, right = high - 1;
            OrderThree<T>(items, low, middle, high, order);
            T pivot = items[middle];
            Arrays.Swap<T>(items, middle, right);
            while (true)
            {
                do left++; while (order.Compare(items[left], pivot) < 0);
                do right--; while (order.Compare(pivot, items[right]) < 0);
                if (left >= right) break;
                Arrays.Swap<T>(items, left, right);
            }
            Arrays.Swap<T>(items, left, high - 1);
            return left;
        }

        static void OrderThree<T>(T[] items, int a, int b, int c, OrderOf<T> order)
        {
            OrderPair<T>(items, a, b, order);
            OrderPair<T>(items, a, c, order);
            OrderPair<T>(items, b, c, order);
        }

        static void OrderPair<T>(T[] items, int a, int b, OrderOf<T> order)
        {
            if (order.Compare(items[a], items[b]) > 0) Arrays.Swap<T>(items, a, b);
        }

        static void InsertionSort<T, O>(T[] items, int low, int high, O order) where O : IComparer<T>
        {
            for (int next = low + 1; next <= high; next++)
            {
                T item = items[next];
                int place = next;
                for (; place > low && order.Compare(item, items[place - 1]) < 0; place--)
                    items[place] = items[place - 1];
                items[place] = item;
            }
        }

        static void Heapsort<T>(T[] items, int start, int count, OrderOf<T> order)
        {
            for (int root = count / 2 - 1; root >= 0; root--) SiftDown<T>(items, start, root, count, order);
            while (--count > 0)
            {
                Arrays.Swap<T>(items, start, start + count);
                SiftDown<T>(items, start, 0, count, order);
            }
        }

        static void SiftDown<T>(T[] items, int start, int parent, int count, OrderOf<T> order)
        {
            for (int child = 2 * parent + 1; child < count; parent = child, child = 2 * parent + 1)
            {
                if (child + 1 < count && order.Compare(items[start + child], items[start + child + 1]) < 0) child++;
                if (order.Compare(items[start + parent], items[start + child]) >= 0) return;
                Arrays.Swap<T>(items, start + parent, start + child);
            }
        }
    }
}
