// Sum and Average, for each type of number.
using System.Collections.Generic;
using Mvm;

namespace System.Linq
{
    public static partial class Enumerable
    {
        public static int Sum(this IEnumerable<int> source) => Stage<int>.Feed(source, new IntSum()).Sum;

        public static double Average(this IEnumerable<int> source)
        {
            long sum = 0;
            long count = 0;
            foreach (int item in Over(source))
            {
                sum = checked(sum + item);
                count++;
            }
            if (count == 0) throw Errors.NoElements();
            return (double)sum / count;
        }

        public static int? Sum(this IEnumerable<int?> source) => Sum(Present(source));
        public static int Sum<T>(this IEnumerable<T> source, Func<T, int> selector) => Sum(Select(source, selector));
        public static int? Sum<T>(this IEnumerable<T> source, Func<T, int?> selector) => Sum(Select(source, selector));

        public static double Average<T>(this IEnumerable<T> source, Func<T, int> selector) =>
            Average(Select(source, selector));

        public static double? Average<T>(this IEnumerable<T> source, Func<T, int?> selector) =>
            Average(Select(source, selector));

        public static double? Average(this IEnumerable<int?> source)
        {
            int[] present = Present(source);
            return present.Length == 0 ? default(double?) : Average(present);
        }

        public static long Sum(this IEnumerable<long> source)
        {
            long sum = 0;
            foreach (long item in Over(source)) sum = checked(sum + item);
            return sum;
        }

        public static double Average(this IEnumerable<long> source)
        {
            long sum = 0;
            long count = 0;
            foreach (long item in Over(source))
            {
                sum = checked(sum + item);
                count++;
            }
            if (count == 0) throw Errors.NoElements();
            return (double)sum / count;
        }

        public static long? Sum(this IEnumerable<long?> source) => Sum(Present(source));
        public static long Sum<T>(this IEnumerable<T> source, Func<T, long> selector) => Sum(Select(source, selector));

        public static long? Sum<T>(this IEnumerable<T> source, Func<T, long?> selector) =>
            Sum(Select(source, selector));

        public static double Average<T>(this IEnumerable<T> source, Func<T, long> selector) =>
            Average(Select(source, selector));

        public static double? Average<T>(this IEnumerable<T> source, Func<T, long?> selector) =>
            Average(Select(source, selector));

        public static double? Average(this IEnumerable<long?> source)
        {
            long[] present = Present(source);
            return present.Length == 0 ? default(double?) : Average(present);
        }

        public static float Sum(this IEnumerable<float> source)
        {
            double sum = 0;
            foreach (float item in Over(source)) sum += item;
            return (float)sum;
        }

        public static float Average(this IEnumerable<float> source)
        {
            double sum = 0;
            long count = 0;
            foreach (float item in Over(source))
            {
                sum += item;
                count++;
            }
            if (count == 0) throw Errors.NoElements();
            return (float)(sum / count);
        }

        public static float? Sum(this IEnumerable<float?> source) => Sum(Present(source));

        public static float Sum<T>(this IEnumerable<T> source, Func<T, float> selector) =>
            Sum(Select(source, selector));

        public static float? Sum<T>(this IEnumerable<T> source, Func<T, float?> selector) =>
            Sum(Select(source, selector));

        public static float Average<T>(this IEnumerable<T> source, Func<T, float> selector) =>
            Average(Select(source, selector));

        public static float? Average<T>(this IEnumerable<T> source, Func<T, float?> selector) =>
            Average(Select(source, selector));

        public static float? Average(this IEnumerable<float?> source)
        {
            float[] present = Present(source);
            return present.Length == 0 ? default(float?) : Average(present);
        }

        public static double Sum(this IEnumerable<double> source)
        {
            double sum = 0;
            foreach (double item in Over(source)) sum += item;
            return sum;
        }

        public static double Average(this IEnumerable<double> source)
        {
            double sum = 0;
            long count = 0;
            foreach (double item in Over(source))
            {
                sum += item;
                count++;
            }
            if (count == 0) throw Errors.NoElements();
            return sum / count;
        }

        public static double? Sum(this IEnumerable<double?> source) => Sum(Present(source));

        public static double Sum<T>(this IEnumerable<T> source, Func<T, double> selector) =>
            Sum(Select(source, selector));

        public static double? Sum<T>(this IEnumerable<T> source, Func<T, double?> selector) =>
            Sum(Select(source, selector));

        public static double Average<T>(this IEnumerable<T> source, Func<T, double> selector) =>
            Average(Select(source, selector));

        public static double? Average<T>(this IEnumerable<T> source, Func<T, double?> selector) =>
            Average(Select(source, selector));

        public static double? Average(this IEnumerable<double?> source)
        {
            double[] present = Present(source);
            return present.Length == 0 ? default(double?) : Average(present);
        }

        public static decimal Sum(this IEnumerable<decimal> source)
        {
            decimal sum = 0;
            foreach (decimal item in Over(source)) sum += item;
            return sum;
        }

        public static decimal Average(this IEnumerable<decimal> source)
        {
            decimal sum = 0;
            long count = 0;
            foreach (decimal item in Over(source))
            {
                sum += item;
                count++;
            }
            if (count == 0) throw Errors.NoElements();
            return sum / count;
        }

        public static decimal? Sum(this IEnumerable<decimal?> source) => Sum(Present(source));

        public static decimal Sum<T>(this IEnumerable<T> source, Func<T, decimal> selector) =>
            Sum(Select(source, selector));

        public static decimal? Sum<T>(this IEnumerable<T> source, Func<T, decimal?> selector) =>
            Sum(Select(source, selector));

        public static decimal Average<T>(this IEnumerable<T> source, Func<T, decimal> selector) =>
            Average(Select(source, selector));

        public static decimal? Average<T>(this IEnumerable<T> source, Func<T, decimal?> selector) =>
            Average(Select(source, selector));

        public static decimal? Average(this IEnumerable<decimal?> source)
        {
            decimal[] present = Present(source);
            return present.Length == 0 ? default(decimal?) : Average(present);
        }

        static T[] Present<T>(IEnumerable<T?> source) where T : struct
        {
            var present = new List<T>();
            foreach (T? item in Over(source))
                if (item.HasValue) present.Add(item.Value);
            return present.ToArray();
        }
    }
}
