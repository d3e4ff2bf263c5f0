// Tuple and its generic forms.
using Mvm;

namespace System
{
    public static class Tuple
    {
        public static Tuple<T1> Create<T1>(T1 item1) =>
            new Tuple<T1>(item1);

        public static Tuple<T1, T2> Create<T1, T2>(T1 item1, T2 item2) =>
            new Tuple<T1, T2>(item1, item2);

        public static Tuple<T1, T2, T3> Create<T1, T2, T3>(T1 item1, T2 item2, T3 item3) =>
            new Tuple<T1, T2, T3>(item1, item2, item3);

        public static Tuple<T1, T2, T3, T4> Create<T1, T2, T3, T4>(T1 item1, T2 item2, T3 item3, T4 item4) =>
            new Tuple<T1, T2, T3, T4>(item1, item2, item3, item4);

        public static Tuple<T1, T2, T3, T4, T5> Create<T1, T2, T3, T4, T5>(
            T1 item1, T2 item2, T3 item3, T4 item4, T5 item5) =>
            new Tuple<T1, T2, T3, T4, T5>(item1, item2, item3, item4, item5);

        public static Tuple<T1, T2, T3, T4, T5, T6> Create<T1, T2, T3, T4, T5, T6>(
            T1 item1, T2 item2, T3 item3, T4 item4, T5 item5, T6 item6) =>
            new Tuple<T1, T2, T3, T4, T5, T6>(item1, item2, item3, item4, item5, item6);

        public static Tuple<T1, T2, T3, T4, T5, T6, T7> Create<T1, T2, T3, T4, T5, T6, T7>(
            T1 item1, T2 item2, T3 item3, T4 item4, T5 item5, T6 item6, T7 item7) =>
            new Tuple<T1, T2, T3, T4, T5, T6, T7>(item1, item2, item3, item4, item5, item6, item7);
    }

    public class Tuple<T1> : IComparable
    {
        public readonly T1 Item1;

        public Tuple(T1 item1)
        {
            Item1 = item1;
        }

        bool Equals(Tuple<T1> other) =>
            Equality.Equal(Item1, other.Item1);

        int CompareTo(Tuple<T1> other)
        {
            int order = Equality.Order(Item1, other.Item1);
            return order;
        }

        public override bool Equals(object obj) => obj is Tuple<T1> && Equals((Tuple<T1>)obj);
        int IComparable.CompareTo(object obj) => obj == null ? 1 : CompareTo((Tuple<T1>)obj);
        public override int GetHashCode() => HashCode.Combine(Item1);
        public override string ToString() => "(" + Item1 + ")";
    }

    public class Tuple<T1, T2> : IComparable
    {
        public readonly T1 Item1;
        public readonly T2 Item2;

        public Tuple(T1 item1, T2 item2)
        {
            Item1 = item1;
            Item2 = item2;
        }

        bool Equals(Tuple<T1, T2> other) =>
            Equality.Equal(Item1, other.Item1)
            && Equality.Equal(Item2, other.Item2);

        int CompareTo(Tuple<T1, T2> other)
        {
            int order = Equality.Order(Item1, other.Item1);
            if (order == 0) order = Equality.Order(Item2, other.Item2);
            return order;
        }

        public override bool Equals(object obj) => obj is Tuple<T1, T2> && Equals((Tuple<T1, T2>)obj);
        int IComparable.CompareTo(object obj) => obj == null ? 1 : CompareTo((Tuple<T1, T2>)obj);
        public override int GetHashCode() => HashCode.Combine(Item1, Item2);
        public override string ToString() => "(" + Item1 + ", " + Item2 + ")";

        public void Deconstruct(out T1 item1, out T2 item2)
        {
            item1 = Item1;
            item2 = Item2;
        }
    }

    public class Tuple<T1, T2, T3> : IComparable
    {
        public readonly T1 Item1;
        public readonly T2 Item2;
        public readonly T3 Item3;

        public Tuple(T1 item1, T2 item2, T3 item3)
        {
            Item1 = item1;
            Item2 = item2;
            Item3 = item3;
        }

        bool Equals(Tuple<T1, T2, T3> other) =>
            Equality.Equal(Item1, other.Item1)
            && Equality.Equal(Item2, other.Item2)
            && Equality.Equal(Item3, other.Item3);

        int CompareTo(Tuple<T1, T2, T3> other)
        {
            int order = Equality.Order(Item1, other.Item1);
            if (order == 0) order = Equality.Order(Item2, other.Item2);
            if (order == 0) order = Equality.Order(Item3, other.Item3);
            return order;
        }

        public override bool Equals(object obj) => obj is Tuple<T1, T2, T3> && Equals((Tuple<T1, T2, T3>)obj);
        int IComparable.CompareTo(object obj) => obj == null ? 1 : CompareTo((Tuple<T1, T2, T3>)obj);
        public override int GetHashCode() => HashCode.Combine(Item1, Item2, Item3);
        public override string ToString() => "(" + Item1 + ", " + Item2 + ", " + Item3 + ")";

        public void Deconstruct(out T1 item1, out T2 item2, out T3 item3)
        {
            item1 = Item1;
            item2 = Item2;
            item3 = Item3;
        }
    }

    public class Tuple<T1, T2, T3, T4> : IComparable
    {
        public readonly T1 Item1;
        public readonly T2 Item2;
        public readonly T3 Item3;
        public readonly T4 Item4;

        public Tuple(T1 item1, T2 item2, T3 item3, T4 item4)
        {
            Item1 = item1;
            Item2 = item2;
            Item3 = item3;
            Item4 = item4;
        }

        bool Equals(Tuple<T1, T2, T3, T4> other) =>
            Equality.Equal(Item1, other.Item1)
            && Equality.Equal(Item2, other.Item2)
            && Equality.Equal(Item3, other.Item3)
            && Equality.Equal(Item4, other.Item4);

        int CompareTo(Tuple<T1, T2, T3, T4> other)
        {
            int order = Equality.Order(Item1, other.Item1);
            if (order == 0) order = Equality.Order(Item2, other.Item2);
            if (order == 0) order = Equality.Order(Item3, other.Item3);
            if (order == 0) order = Equality.Order(Item4, other.Item4);
            return order;
        }

        public override bool Equals(object obj) => obj is Tuple<T1, T2, T3, T4> && Equals((Tuple<T1, T2, T3, T4>)obj);
        int IComparable.CompareTo(object obj) => obj == null ? 1 : CompareTo((Tuple<T1, T2, T3, T4>)obj);
        public override int GetHashCode() => HashCode.Combine(Item1, Item2, Item3, Item4);
        public override string ToString() => "(" + Item1 + ", " + Item2 + ", " + Item3 + ", " + Item4 + ")";

        public void Deconstruct(out T1 item1, out T2 item2, out T3 item3, out T4 item4)
        {
            item1 = Item1;
            item2 = Item2;
            item3 = Item3;
            item4 = Item4;
        }
    }

    public class Tuple<T1, T2, T3, T4, T5> : IComparable
    {
        public readonly T1 Item1;
        public readonly T2 Item2;
        public readonly T3 Item3;
        public readonly T4 Item4;
        public readonly T5 Item5;

        public Tuple(T1 item1, T2 item2, T3 item3, T4 item4, T5 item5)
        {
            Item1 = item1;
            Item2 = item2;
            Item3 = item3;
            Item4 = item4;
            Item5 = item5;
        }

        bool Equals(Tuple<T1, T2, T3, T4, T5> other) =>
            Equality.Equal(Item1, other.Item1)
            && Equality.Equal(Item2, other.Item2)
            && Equality.Equal(Item3, other.Item3)
            && Equality.Equal(Item4, other.Item4)
            && Equality.Equal(Item5, other.Item5);

        int CompareTo(Tuple<T1, T2, T3, T4, T5> other)
        {
            int order = Equality.Order(Item1, other.Item1);
            if (order == 0) order = Equality.Order(Item2, other.Item2);
            if (order == 0) order = Equality.Order(Item3, other.Item3);
            if (order == 0) order = Equality.Order(Item4, other.Item4);
            if (order == 0) order = Equality.Order(Item5, other.Item5);
            return order;
        }

        public override bool Equals(object obj) =>
            obj is Tuple<T1, T2, T3, T4, T5> && Equals((Tuple<T1, T2, T3, T4, T5>)obj);

        int IComparable.CompareTo(object obj) => obj == null ? 1 : CompareTo((Tuple<T1, T2, T3, T4, T5>)obj);
        public override int GetHashCode() => HashCode.Combine(Item1, Item2, Item3, Item4, Item5);

        public override string ToString() =>
            "(" + Item1 + ", " + Item2 + ", " + Item3 + ", " + Item4 + ", " + Item5 + ")";

        public void Deconstruct(out T1 item1, out T2 item2, out T3 item3, out T4 item4, out T5 item5)
        {
            item1 = Item1;
            item2 = Item2;
            item3 = Item3;
            item4 = Item4;
            item5 = Item5;
        }
    }

    public class Tuple<T1, T2, T3, T4, T5, T6> : IComparable
    {
        public readonly T1 Item1;
        public readonly T2 Item2;
        public readonly T3 Item3;
        public readonly T4 Item4;
        public readonly T5 Item5;
        public readonly T6 Item6;

        public Tuple(T1 item1, T2 item2, T3 item3, T4 item4, T5 item5, T6 item6)
        {
            Item1 = item1;
            Item2 = item2;
            Item3 = item3;
            Item4 = item4;
            Item5 = item5;
            Item6 = item6;
        }

        bool Equals(Tuple<T1, T2, T3, T4, T5, T6> other) =>
            Equality.Equal(Item1, other.Item1)
            && Equality.Equal(Item2, other.Item2)
            && Equality.Equal(Item3, other.Item3)
            && Equality.Equal(Item4, other.Item4)
            && Equality.Equal(Item5, other.Item5)
            && Equality.Equal(Item6, other.Item6);

        int CompareTo(Tuple<T1, T2, T3, T4, T5, T6> other)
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
            obj is Tuple<T1, T2, T3, T4, T5, T6> && Equals((Tuple<T1, T2, T3, T4, T5, T6>)obj);

        int IComparable.CompareTo(object obj) => obj == null ? 1 : CompareTo((Tuple<T1, T2, T3, T4, T5, T6>)obj);
        public override int GetHashCode() => HashCode.Combine(Item1, Item2, Item3, Item4, Item5, Item6);

        public override string ToString() =>
            "(" + Item1 + ", " + Item2 + ", " + Item3 + ", " + Item4 + ", " + Item5 + ", " + Item6 + ")";

        public void Deconstruct(out T1 item1, out T2 item2, out T3 item3, out T4 item4, out T5 item5, out T6 item6)
        {
            item1 = Item1;
            item2 = Item2;
            item3 = Item3;
            item4 = Item4;
            item5 = Item5;
            item6 = Item6;
        }
    }

    public class Tuple<T1, T2, T3, T4, T5, T6, T7> : IComparable
    {
        public readonly T1 Item1;
        public readonly T2 Item2;
        public readonly T3 Item3;
        public readonly T4 Item4;
        public readonly T5 Item5;
        public readonly T6 Item6;
        public readonly T7 Item7;

        public Tuple(T1 item1, T2 item2, T3 item3, T4 item4, T5 item5, T6 item6, T7 item7)
        {
            Item1 = item1;
            Item2 = item2;
            Item3 = item3;
            Item4 = item4;
            Item5 = item5;
            Item6 = item6;
            Item7 = item7;
        }

        bool Equals(Tuple<T1, T2, T3, T4, T5, T6, T7> other) =>
            Equality.Equal(Item1, other.Item1)
            && Equality.Equal(Item2, other.Item2)
            && Equality.Equal(Item3, other.Item3)
            && Equality.Equal(Item4, other.Item4)
            && Equality.Equal(Item5, other.Item5)
            && Equality.Equal(Item6, other.Item6)
            && Equality.Equal(Item7, other.Item7);

        int CompareTo(Tuple<T1, T2, T3, T4, T5, T6, T7> other)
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
            obj is Tuple<T1, T2, T3, T4, T5, T6, T7> && Equals((Tuple<T1, T2, T3, T4, T5, T6, T7>)obj);

        int IComparable.CompareTo(object obj) => obj == null ? 1 : CompareTo((Tuple<T1, T2, T3, T4, T5, T6, T7>)obj);
        public override int GetHashCode() => HashCode.Combine(Item1, Item2, Item3, Item4, Item5, Item6, Item7);

        public override string ToString() =>
            "(" + Item1 + ", " + Item2 + ", " + Item3 + ", " + Item4 + ", " + Item5 + ", " + Item6 + ", " + Item7 + ")";

        public void Deconstruct(
            out T1 item1, out T2 item2, out T3 item3, out T4 item4, out T5 item5, out T6 item6, out T7 item7)
        {
            item1 = Item1;
            item2 = Item2;
            item3 = Item3;
            item4 = Item4;
            item5 = Item5;
            item6 = Item6;
            item7 = Item7;
        }
    }
}
