// Comparer<T>, EqualityComparer<T> and StringComparer.
using System.Collections;
using System.Collections.Generic;
using Mvm;

namespace System.Collections.Generic
{
    public abstract class Comparer<T> : IComparer<T>, IComparer
    {
        public static Comparer<T> Default => new DefaultOrder();
        public static Comparer<T> Create(Comparison<T> comparison) => new ComparisonOrder<T>(comparison);

        public abstract int Compare(T x, T y);
        int IComparer.Compare(object x, object y) => Compare((T)x, (T)y);

        [Shape("Value")]
        sealed class DefaultOrder : Comparer<T>
        {
            public override int Compare(T x, T y) => Equality.Order<T>(x, y);
        }
    }

    public abstract class EqualityComparer<T> : IEqualityComparer<T>
    {
        public static EqualityComparer<T> Default => new DefaultEquality();

        public abstract bool Equals(T x, T y);
        public abstract int GetHashCode(T obj);

        [Shape("Value")]
        sealed class DefaultEquality : EqualityComparer<T>
        {
            public override bool Equals(T x, T y) => Equality.Equal<T>(x, y);
            public override int GetHashCode(T obj) => Equality.Hash<T>(obj);
        }
    }
}

namespace System
{
    [Shape("Value")]
    public sealed class StringComparer : IComparer<string>, IEqualityComparer<string>
    {
        readonly StringComparison comparison;

        StringComparer(StringComparison comparison) { this.comparison = comparison; }

        public static StringComparer Ordinal => new StringComparer(StringComparison.Ordinal);
        public static StringComparer OrdinalIgnoreCase => new StringComparer(StringComparison.OrdinalIgnoreCase);
        public static StringComparer InvariantCulture => new StringComparer(StringComparison.InvariantCulture);

        public static StringComparer InvariantCultureIgnoreCase =>
            new StringComparer(StringComparison.InvariantCultureIgnoreCase);

        public static StringComparer CurrentCulture => InvariantCulture;
        public static StringComparer CurrentCultureIgnoreCase => InvariantCultureIgnoreCase;

        public int Compare(string x, string y) => string.Compare(x, y, comparison);
        public bool Equals(string x, string y) => string.Equals(x, y, comparison);
        public int GetHashCode(string obj) => obj.GetHashCode(comparison);
    }
}
