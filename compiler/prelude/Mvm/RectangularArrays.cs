// T[,] and its like. The compiler turns `a[i, j]` into `a.Items[a.Offset(i, j)]`.
using System;
using System.Collections;

namespace Mvm
{
    internal abstract class RectangularArray<T> : Array
    {
        internal T[] Items;

        public override int Length => Items.Length;
        public override object GetValue(int index) => Items[index];
        public override void SetValue(object value, int index) { Items[index] = value == null ? default(T) : (T)value; }
        public override IEnumerator GetEnumerator() => new ItemEnumerator<T>(Items);

        public override object Clone()
        {
            var clone = (RectangularArray<T>)MemberwiseClone();
            clone.Items = Arrays.Slice<T>(Items, 0, Items.Length);
            return clone;
        }

        internal static int Size(int rows, int columns) =>
            rows < 0 || columns < 0 ? throw new OverflowException() : checked(rows * columns);

        internal static int Within(int index, int length) =>
            (uint)index < (uint)length ? index : throw new IndexOutOfRangeException();
    }

    internal sealed class Array2<T> : RectangularArray<T>
    {
        readonly int n0, n1;

        internal Array2(int n0, int n1)
        {
            this.n0 = n0;
            this.n1 = n1;
            Items = new T[Size(n0, n1)];
        }

        public override int Rank => 2;
        public override int GetLength(int dimension) => Within(dimension, 2) == 0 ? n0 : n1;
        internal int Offset(int i, int j) => Within(i, n0) * n1 + Within(j, n1);
    }

    internal sealed class Array3<T> : RectangularArray<T>
    {
        readonly int n0, n1, n2;

        internal Array3(int n0, int n1, int n2)
        {
            this.n0 = n0;
            this.n1 = n1;
            this.n2 = n2;
            Items = new T[Size(Size(n0, n1), n2)];
        }

        public override int Rank => 3;
        public override int GetLength(int dimension) => Within(dimension, 3) == 0 ? n0 : dimension == 1 ? n1 : n2;
        internal int Offset(int i, int j, int k) => (Within(i, n0) * n1 + Within(j, n1)) * n2 + Within(k, n2);
    }

    internal sealed class Array4<T> : RectangularArray<T>
    {
        readonly int n0, n1, n2, n3;

        internal Array4(int n0, int n1, int n2, int n3)
        {
            this.n0 = n0;
            this.n1 = n1;
            this.n2 = n2;
            this.n3 = n3;
            Items = new T[Size(Size(n0, n1), Size(n2, n3))];
        }

        public override int Rank => 4;

        public override int GetLength(int dimension) =>
            Within(dimension, 4) == 0 ? n0 : dimension == 1 ? n1 : dimension == 2 ? n2 : n3;

        internal int Offset(int i, int j, int k, int l) =>
            ((Within(i, n0) * n1 + Within(j, n1)) * n2 + Within(k, n2)) * n3 + Within(l, n3);
    }
}
