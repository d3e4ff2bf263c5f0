// ValueTuple and its generic forms.
using Mvm;

namespace System
{
    public struct ValueTuple : IEquatable<ValueTuple>
    {
        public bool Equals(ValueTuple other) => true;
        public override bool Equals(object obj) => obj is ValueTuple;
        public override int GetHashCode() => 0;
        public override string ToString() => "()";

        public static ValueTuple<T1> Create<T1>(T1 item1) =>
            new ValueTuple<T1>(item1);

        public static ValueTuple<T1, T2> Create<T1, T2>(T1 item1, T2 item2) =>
            new ValueTuple<T1, T2>(item1, item2);

        public static ValueTuple<T1, T2, T3> Create<T1, T2, T3>(T1 item1, T2 item2, T3 item3) =>
            new ValueTuple<T1, T2, T3>(item1, item2, item3);

        public static ValueTuple<T1, T2, T3, T4> Create<T1, T2, T3, T4>(T1 item1, T2 item2, T3 item3, T4 item4) =>
            new ValueTuple<T1, T2, T3, T4>(item1, item2, item3, item4);

        public static ValueTuple<T1, T2, T3, T4, T5> Create<T1, T2, T3, T4, T5>(
            T1 item1, T2 item2, T3 item3, T4 item4, T5 item5) =>
            new ValueTuple<T1, T2, T3, T4, T5>(item1, item2, item3, item4, item5);

        public static ValueTuple<T1, T2, T3, T4, T5, T6> Create<T1, T2, T3, T4, T5, T6>(
            T1 item1, T2 item2, T3 item3, T4 item4, T5 item5, T6 item6) =>
            new ValueTuple<T1, T2, T3, T4, T5, T6>(item1, item2, item3, item4, item5, item6);

        public static ValueTuple<T1, T2, T3, T4, T5, T6, T7> Create<T1, T2, T3, T4, T5, T6, T7>(
            T1 item1, T2 item2, T3 item3, T4 item4, T5 item5, T6 item6, T7 item7) =>
            new ValueTuple<T1, T2, T3, T4, T5, T6, T7>(item1, item2, item3, item4, item5, item6, item7);
    }

    public struct ValueTuple<T1> : IComparable, IComparable<ValueTuple<T1>>, IEquatable<ValueTuple<T1>>
    {
        public T1 Item1;

        public ValueTuple(T1 item1)
        {
            Item1 = item1;
        }

        public bool Equals(ValueTuple<T1> other) =>
            Equality.Equal(Item1, other.Item1);

        public int CompareTo(ValueTuple<T1> other)
        {
            int order = Equality.Order(Item1, other.Item1);
            return order;
        }

        public override bool Equals(object obj) => obj is ValueTuple<T1> && Equals((ValueTuple<T1>)obj);
        int IComparable.CompareTo(object obj) => obj == null ? 1 : CompareTo((ValueTuple<T1>)obj);
        public override int GetHashCode() => HashCode.Combine(Item1);
        public override string ToString() => "(" + Item1 + ")";
    }

    public struct ValueTuple<T1, T2> : IComparable, IComparable<ValueTuple<T1, T2>>, IEquatable<ValueTuple<T1, T2>>
    {
        public T1 Item1;
        public T2 Item2;

        public ValueTuple(T1 item1, T2 item2)
        {
            Item1 = item1;
            Item2 = item2;
        }

        public bool Equals(ValueTuple<T1, T2> other) =>
            Equality.Equal(Item1, other.Item1)
            && Equality.Equal(Item2, other.Item2);

        public int CompareTo(ValueTuple<T1, T2> other)
        {
            int order = Equality.Order(Item1, other.Item1);
            if (order == 0) order = Equality.Order(Item2, other.Item2);
            return order;
        }

        public override bool Equals(object obj) => obj is ValueTuple<T1, T2> && Equals((ValueTuple<T1, T2>)obj);
        int IComparable.CompareTo(object obj) => obj == null ? 1 : CompareTo((ValueTuple<T1, T2>)obj);
        public override int GetHashCode() => HashCode.Combine(Item1, Item2);
        public override string ToString() => "(" + Item1 + ", " + Item2 + ")";
    }

    public struct ValueTuple<T1, T2, T3>
        : IComparable, IComparable<ValueTuple<T1, T2, T3>>,
          IEquatable<ValueTuple<T1, T2, T3>>
    {
        public T1 Item1;
        public T2 Item2;
        public T3 Item3;

        public ValueTuple(T1 item1, T2 item2, T3 item3)
        {
            Item1 = item1;
            Item2 = item2;
            Item3 = item3;
        }

        public bool Equals(ValueTuple<T1, T2, T3> other) =>
            Equality.Equal(Item1, other.Item1)
            && Equality.Equal(Item2, other.Item2)
            && Equality.Equal(Item3, other.Item3);

        public int CompareTo(ValueTuple<T1, T2, T3> other)
        {
            int order = Equality.Order(Item1, other.Item1);
            if (order == 0) order = Equality.Order(Item2, other.Item2);
            if (order == 0) order = Equality.Order(Item3, other.Item3);
            return order;
        }

        public override bool Equals(object obj) => obj is ValueTuple<T1, T2, T3> && Equals((ValueTuple<T1, T2, T3>)obj);
        int IComparable.CompareTo(object obj) => obj == null ? 1 : CompareTo((ValueTuple<T1, T2, T3>)obj);
        public override int GetHashCode() => HashCode.Combine(Item1, Item2, Item3);
        public override string ToString() => "(" + Item1 + ", " + Item2 + ", " + Item3 + ")";
    }

    public struct ValueTuple<T1, T2, T3, T4>
        : IComparable, IComparable<ValueTuple<T1, T2, T3, T4>>,
          IEquatable<ValueTuple<T1, T2, T3, T4>>
    {
        public T1 Item1;
        public T2 Item2;
        public T3 Item3;
        public T4 Item4;

        public ValueTuple(T1 item1, T2 item2, T3 item3, T4 item4)
        {
            Item1 = item1;
            Item2 = item2;
            Item3 = item3;
            Item4 = item4;
        }

        public bool Equals(ValueTuple<T1, T2, T3, T4> other) =>
            Equality.Equal(Item1, other.Item1)
            && Equality.Equal(Item2, other.Item2)
            && Equality.Equal(Item3, other.Item3)
            && Equality.Equal(Item4, other.Item4);

        public int CompareTo(ValueTuple<T1, T2, T3, T4> other)
        {
            int order = Equality.Order(Item1, other.Item1);
            if (order == 0) order = Equality.Order(Item2, other.Item2);
            if (order == 0) order = Equality.Order(Item3, other.Item3);
            if (order == 0) order = Equality.Order(Item4, other.Item4);
            return order;
        }

        public override bool Equals(object obj) =>
            obj is ValueTuple<T1, T2, T3, T4> && Equals((ValueTuple<T1, T2, T3, T4>)obj);

        int IComparable.CompareTo(object obj) => obj == null ? 1 : CompareTo((ValueTuple<T1, T2, T3, T4>)obj);
        public override int GetHashCode() => HashCode.Combine(Item1, Item2, Item3, Item4);
        public override string ToString() => "(" + Item1 + ", " + Item2 + ", " + Item3 + ", " + Item4 + ")";
    }

    public struct ValueTuple<T1, T2, T3, T4, T5>
        : IComparable, IComparable<ValueTuple<T1, T2, T3, T4, T5>>,
          IEquatable<ValueTuple<T1, T2, T3, T4, T5>>
    {
        public T1 Item1;
        public T2 Item2;
        public T3 Item3;
        public T4 Item4;
        public T5 Item5;

        public ValueTuple(T1 item1, T2 item2, T3 item3, T4 item4, T5 item5)
        {
            Item1 = item1;
            Item2 = item2;
            Item3 = item3;
            Item4 = item4;
            Item5 = item5;
        }

        public bool Equals(ValueTuple<T1, T2, T3, T4, T5> other) =>
            Equality.Equal(Item1, other.Item1)
            && Equality.Equal(Item2, other.Item2)
            && Equality.Equal(Item3, other.Item3)
            && Equality.Equal(Item4, other.Item4)
            && Equality.Equal(Item5, other.Item5);

        public int CompareTo(ValueTuple<T1, T2, T3, T4, T5> other)
        {
            int order = Equality.Order(Item1, other.Item1);
            if (order == 0) order = Equality.Order(Item2, other.Item2);
            if (order == 0) order = Equality.Order(Item3, other.Item3);
            if (order == 0) order = Equality.Order(Item4, other.Item4);
            if (order == 0) order = Equality.Order(Item5, other.Item5);
            return order;
        }

        public override bool Equals(object obj) =>
            obj is ValueTuple<T1, T2, T3, T4, T5> && Equals((ValueTuple<T1, T2, T3, T4, T5>)obj);

        int IComparable.CompareTo(object obj) => obj == null ? 1 : CompareTo((ValueTuple<T1, T2, T3, T4, T5>)obj);
        public override int GetHashCode() => HashCode.Combine(Item1, Item2, Item3, Item4, Item5);

        public override string ToString() =>
            "(" + Item1 + ", " + Item2 + ", " + Item3 + ", " + Item4 + ", " + Item5 + ")";
    }

    public struct ValueTuple<T1, T2, T3, T4, T5, T6>
        : IComparable, IComparable<ValueTuple<T1, T2, T3, T4, T5, T6>>,
          IEquatable<ValueTuple<T1, T2, T3, T4, T5, T6>>
    {
        public T1 Item1;
        public T2 Item2;
        public T3 Item3;
        public T4 Item4;
        public T5 Item5;
        public T6 Item6;

        public ValueTuple(T1 item1, T2 item2, T3 item3, T4 item4, T5 item5, T6 item6)
        {
            Item1 = item1;
            Item2 = item2;
            Item3 = item3;
            Item4 = item4;
            Item5 = item5;
            Item6 = item6;
        }

        public bool Equals(ValueTuple<T1, T2, T3, T4, T5, T6> other) =>
            Equality.Equal(Item1, other.Item1)
            && Equality.Equal(Item2, other.Item2)
            && Equality.Equal(Item3, other.Item3)
            && Equality.Equal(Item4, other.Item4)
            && Equality.Equal(Item5, other.Item5)
            && Equality.Equal(Item6, other.Item6);

        public int CompareTo(ValueTuple<T1, T2, T3, T4, T5, T6> other)
        {
            int order = Equality.Order(Item1, other.Item1);
            if (order == 0) order = Equality.Order(Item2, other.Item2);
            if (order == 0) order = Equality.Order(Item3, other.Item3);
            if (order == 0) order = Equality.Order(Item4, other.Item4);
            if (order == 0) order = Equality.Order(Item5, other.Item5);
            if (order == 0) order = Equality.Order(Item6, other.Item6);
            return order;
        }

        public override bool Equals(object obj) =>
            obj is ValueTuple<T1, T2, T3, T4, T5, T6> && Equals((ValueTuple<T1, T2, T3, T4, T5, T6>)obj);

        int IComparable.CompareTo(object obj) => obj == null ? 1 : CompareTo((ValueTuple<T1, T2, T3, T4, T5, T6>)obj);
        public override int GetHashCode() => HashCode.Combine(Item1, Item2, Item3, Item4, Item5, Item6);

        public override string ToString() =>
            "(" + Item1 + ", " + Item2 + ", " + Item3 + ", " + Item4 + ", " + Item5 + ", " + Item6 + ")";
    }

    public struct ValueTuple<T1, T2, T3, T4, T5, T6, T7>
        : IComparable, IComparable<ValueTuple<T1, T2, T3, T4, T5, T6, T7>>,
          IEquatable<ValueTuple<T1, T2, T3, T4, T5, T6, T7>>
    {
        public T1 Item1;
        public T2 Item2;
        public T3 Item3;
        public T4 Item4;
        public T5 Item5;
        public T6 Item6;
        public T7 Item7;

        public ValueTuple(T1 item1, T2 item2, T3 item3, T4 item4, T5 item5, T6 item6, T7 item7)
        {
            Item1 = item1;
            Item2 = item2;
            Item3 = item3;
            Item4 = item4;
            Item5 = item5;
            Item6 = item6;
            Item7 = item7;
        }

        public bool Equals(ValueTuple<T1, T2, T3, T4, T5, T6, T7> other) =>
            Equality.Equal(Item1, other.Item1)
            && Equality.Equal(Item2, other.Item2)
            && Equality.Equal(Item3, other.Item3)
            && Equality.Equal(Item4, other.Item4)
            && Equality.Equal(Item5, other.Item5)
            && Equality.Equal(Item6, other.Item6)
            && Equality.Equal(Item7, other.Item7);

        public int CompareTo(ValueTuple<T1, T2, T3, T4, T5, T6, T7> other)
        {
            int order = Equality.Order(Item1, other.Item1);
            if (order == 0) order = Equality.Order(Item2, other.Item2);
            if (order == 0) order = Equality.Order(Item3, other.Item3);
            if (order == 0) order = Equality.Order(Item4, other.Item4);
            if (order == 0) order = Equality.Order(Item5, other.Item5);
            if (order == 0) order = Equality.Order(Item6, other.Item6);
            if (order == 0) order = Equality.Order(Item7, other.Item7);
            return order;
        }

        public override bool Equals(object obj) =>
            obj is ValueTuple<T1, T2, T3, T4, T5, T6, T7> && Equals((ValueTuple<T1, T2, T3, T4, T5, T6, T7>)obj);

        int IComparable.CompareTo(object obj) =>
            obj == null ? 1 : CompareTo((ValueTuple<T1, T2, T3, T4, T5, T6, T7>)obj);

        public override int GetHashCode() => HashCode.Combine(Item1, Item2, Item3, Item4, Item5, Item6, Item7);

        public override string ToString() =>
            "(" + Item1 + ", " + Item2 + ", " + Item3 + ", " + Item4 + ", " + Item5 + ", " + Item6 + ", " + Item7 + ")";
    }
}
