// Array, and the class that gives T[] its members and interfaces.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Collections.ObjectModel;
using Mvm;

namespace System
{
    public abstract class Array : ICollection, ICloneable
    {
        public abstract int Length { get; }
        public long LongLength => Length;
        public virtual int Rank => 1;
        public abstract int GetLength(int dimension);
        public int GetLowerBound(int dimension) => 0;
        public int GetUpperBound(int dimension) => GetLength(dimension) - 1;
        public abstract object GetValue(int index);
        public abstract void SetValue(object value, int index);
        public abstract object Clone();
        public abstract IEnumerator GetEnumerator();
        int ICollection.Count => Length;

        public void CopyTo(Array array, int index) { Copy(this, 0, array, index, Length); }

        public static void Copy(Array sourceArray, Array destinationArray, int length)
        {
            Copy(sourceArray, 0, destinationArray, 0, length);
        }

        public static void Copy<T>(T[] sourceArray, T[] destinationArray, int length)
        {
            Copy<T>(sourceArray, 0, destinationArray, 0, length);
        }

        public static void Copy<T>(
            T[] sourceArray, int sourceIndex, T[] destinationArray, int destinationIndex, int length)
        {
            Arrays.CopyChecked<T>(sourceArray, sourceIndex, destinationArray, destinationIndex, length);
        }

        public static void Copy(
            Array sourceArray, int sourceIndex, Array destinationArray, int destinationIndex, int length)
        {
            Errors.CheckSlice(sourceIndex, length, sourceArray.Length);
            Errors.CheckSlice(destinationIndex, length, destinationArray.Length);
            object[] moved = new object[length];
            for (int i = 0; i < length; i++) moved[i] = sourceArray.GetValue(sourceIndex + i);
            for (int i = 0; i < length; i++) destinationArray.SetValue(moved[i], destinationIndex + i);
        }

        public static void Copy(Array sourceArray, Array destinationArray, long length)
        {
            Copy(sourceArray, 0L, destinationArray, 0L, length);
        }

        public static void Copy(
            Array sourceArray, long sourceIndex, Array destinationArray, long destinationIndex, long length)
        {
            checked { Copy(sourceArray, (int)sourceIndex, destinationArray, (int)destinationIndex, (int)length); }
        }

        public static void Clear(Array array) { Clear(array, 0, array.Length); }
        public static void Clear<T>(T[] array) { Fill<T>(array, default(T)); }

        public static void Clear(Array array, int index, int length)
        {
            for (int i = 0; i < length; i++) array.SetValue(null, index + i);
        }

        public static void Clear<T>(T[] array, int index, int length)
        {
            for (int i = 0; i < length; i++) array[index + i] = default(T);
        }

        public static void Fill<T>(T[] array, T value) { for (int i = 0; i < array.Length; i++) array[i] = value; }

        public static void Fill<T>(T[] array, T value, int startIndex, int count)
        {
            Errors.CheckRange(startIndex, count, array.Length);
            for (int i = 0; i < count; i++) array[startIndex + i] = value;
        }

        public static T[] Empty<T>() => new T[0];
        public static ReadOnlyCollection<T> AsReadOnly<T>(T[] array) => new ReadOnlyCollection<T>(array);

        public static void Resize<T>(ref T[] array, int newSize)
        {
            Errors.CheckNotNegative(newSize, "newSize");
            if (array != null && array.Length == newSize) return;
            T[] resized = new T[newSize];
            if (array != null) Arrays.Copy<T>(array, 0, resized, 0, Math.Min(newSize, array.Length));
            array = resized;
        }

        public static int IndexOf<T>(T[] array, T value) => Arrays.IndexOf<T>(array, value, 0, array.Length);

        public static int IndexOf<T>(T[] array, T value, int startIndex) =>
            IndexOf<T>(array, value, startIndex, array.Length - startIndex);

        public static int IndexOf<T>(T[] array, T value, int startIndex, int count)
        {
            Errors.CheckRange(startIndex, count, array.Length);
            return Arrays.IndexOf<T>(array, value, startIndex, startIndex + count);
        }

        public static int IndexOf(Array array, object value)
        {
            for (int i = 0; i < array.Length; i++)
                if (Equals(array.GetValue(i), value)) return i;
            return -1;
        }

        public static int LastIndexOf<T>(T[] array, T value) => Arrays.LastIndexOf<T>(array, value, array.Length - 1);
        public static int LastIndexOf<T>(T[] array, T value, int startIndex) => AsList<T>(array).LastIndexOf(value, startIndex);
        public static bool Exists<T>(T[] array, Predicate<T> match) => FindIndex<T>(array, match) >= 0;

        public static int FindIndex<T>(T[] array, Predicate<T> match) =>
            Arrays.FindIndex<T>(array, match, 0, array.Length);

        public static int FindIndex<T>(T[] array, int startIndex, Predicate<T> match) =>
            Arrays.FindIndex<T>(array, match, startIndex, array.Length);

        public static int FindIndex<T>(T[] array, int startIndex, int count, Predicate<T> match) =>
            AsList<T>(array).FindIndex(startIndex, count, match);

        public static int FindLastIndex<T>(T[] array, Predicate<T> match) =>
            Arrays.FindLastIndex<T>(array, match, array.Length - 1);

        public static T Find<T>(T[] array, Predicate<T> match) => AsList<T>(array).Find(match);
        public static T FindLast<T>(T[] array, Predicate<T> match) => AsList<T>(array).FindLast(match);
        public static T[] FindAll<T>(T[] array, Predicate<T> match) => AsList<T>(array).FindAll(match).ToArray();
        public static bool TrueForAll<T>(T[] array, Predicate<T> match) => AsList<T>(array).TrueForAll(match);

        public static R[] ConvertAll<T, R>(T[] array, Converter<T, R> converter) =>
            AsList<T>(array).ConvertAll<R>(converter).ToArray();

        public static void ForEach<T>(T[] array, Action<T> action) { foreach (T item in array) action(item); }

        public static void Reverse<T>(T[] array) { Arrays.Reverse<T>(array, 0, array.Length); }
        public static void Reverse<T>(T[] array, int index, int length) { AsList<T>(array).Reverse(index, length); }

        public static void Sort<T>(T[] array, IComparer<T> comparer = null)
        {
            Sorting.Unstable<T>(array, 0, array.Length, comparer);
        }

        public static void Sort<T>(T[] array, Comparison<T> comparison)
        {
            Sort<T>(array, new ComparisonOrder<T>(comparison));
        }

        public static void Sort<T>(T[] array, int index, int length, IComparer<T> comparer = null)
        {
            AsList<T>(array).Sort(index, length, comparer);
        }

        public static void Sort<K, V>(K[] keys, V[] items)
        {
            var pairs = new KeyValuePair<K, V>[keys.Length];
            for (int i = 0; i < keys.Length; i++) pairs[i] = new KeyValuePair<K, V>(keys[i], items[i]);
            Sort<KeyValuePair<K, V>>(pairs, (a, b) => Equality.Order<K>(a.Key, b.Key));
            for (int i = 0; i < keys.Length; i++) pairs[i].Deconstruct(out keys[i], out items[i]);
        }

        public static int BinarySearch<T>(T[] array, T value, IComparer<T> comparer = null) =>
            BinarySearch<T>(array, 0, array.Length, value, comparer);

        public static int BinarySearch<T>(T[] array, int index, int length, T value, IComparer<T> comparer = null)
        {
            Errors.CheckSlice(index, length, array.Length);
            return Arrays.BinarySearch<T>(array, index, length, value, comparer);
        }

        /// <summary>A list that works on the array in place, and must not outlive the call.</summary>
        static List<T> AsList<T>(T[] array) => new List<T>(0).Adopt(array);
    }
}

namespace Mvm
{
    internal sealed class ArrayOf<T> : Array, IList<T>, IReadOnlyList<T>
    {
        T[] Items => Vm.As<ArrayOf<T>, T[]>(this);

        public override int Length => Items.Length;

        public override int GetLength(int dimension) =>
            dimension == 0 ? Items.Length : throw new IndexOutOfRangeException();

        public override object GetValue(int index) => Items[index];
        public override void SetValue(object value, int index) { Items[index] = value == null ? default(T) : (T)value; }
        public override object Clone() => Arrays.Slice<T>(Items, 0, Items.Length);
        public override IEnumerator GetEnumerator() => new ItemEnumerator<T>(Items);

        T IList<T>.this[int index]
        {
            get { return At(index); }
            set
            {
                Errors.CheckIndex(index, Items.Length);
                Items[index] = Fits(value) ? value : throw new ArrayTypeMismatchException();
            }
        }

        T IReadOnlyList<T>.this[int index] => At(index);
        int ICollection<T>.Count => Items.Length;
        int IReadOnlyCollection<T>.Count => Items.Length;
        bool ICollection<T>.IsReadOnly => true;
        bool ICollection<T>.Contains(T item) => Find(item) >= 0;
        int IList<T>.IndexOf(T item) => Find(item);
        void ICollection<T>.CopyTo(T[] array, int index) { Copy<T>(Items, 0, array, index, Items.Length); }
        void ICollection<T>.Add(T item) { throw Errors.FixedSize(); }
        bool ICollection<T>.Remove(T item) { throw Errors.FixedSize(); }
        void ICollection<T>.Clear() { throw Errors.ReadOnly(); }
        void IList<T>.Insert(int index, T item) { throw Errors.FixedSize(); }
        void IList<T>.RemoveAt(int index) { throw Errors.FixedSize(); }
        IEnumerator<T> IEnumerable<T>.GetEnumerator() => new ItemEnumerator<T>(Items);

        /// <summary>A string[] is also an IList of object, through which any object can arrive as a T.</summary>
        static bool Fits(T item) => Vm.IsValueType<T>() || item == null || Vm.As<T, object>(item) is T;

        int Find(T item) => Fits(item) ? IndexOf<T>(Items, item) : -1;

        T At(int index)
        {
            Errors.CheckIndex(index, Items.Length);
            return Items[index];
        }
    }
}
