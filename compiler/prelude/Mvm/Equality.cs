// .NET's default equality, hashing and order for a type parameter, without boxing.
using System;
using System.Collections.Generic;
using Microsoft.Modeling;

namespace Mvm
{
    internal static class Equality
    {
        internal static bool Equal<T>(T a, T b)
        {
            if (Vm.IsInteger<T>() || Vm.Is<T, string>() || Vm.Is<T, CompoundValue>()) return Vm.Equal<T>(a, b);
            if (!Vm.IsValueType<T>() || Vm.IsNullable<T>())
            {
                if (a == null) return b == null;
                if (b == null) return false;
            }
            if (Vm.IsNullable<T>()) return ValuesEqual<T>(a, b);
            if (Vm.Is<T, IEquatable<T>>()) return EqualByInterface<T>(a, b);
            return a.Equals(b);
        }

        /// <summary>For numbers whose bits differ. An open one is equal only by its bits, so that it can stay open.</summary>
        internal static bool Alike<T>(T a, T b) => !Vm.IsOpen<T>(a) && !Vm.IsOpen<T>(b) && EqualByInterface<T>(a, b);

        internal static int Hash<T>(T value) => value == null ? 0 : value.GetHashCode();
        internal static int Mix(int hash, int next) => hash * -1521134295 + next;

        internal static int Order<T>(T a, T b)
        {
            if (Vm.Is<T, Enum>()) return Math.Sign(Vm.Compare<T>(a, b));
            if (!Vm.IsValueType<T>() || Vm.IsNullable<T>())
            {
                if (a == null) return b == null ? 0 : -1;
                if (b == null) return 1;
            }
            if (Vm.IsNullable<T>()) return OrderValues<T>(a, b);
            if (Vm.Is<T, IComparable<T>>()) return OrderByInterface<T>(a, b);
            IComparable comparable = (object)a as IComparable;
            if (comparable == null) throw new ArgumentException("At least one object must implement IComparable.");
            return comparable.CompareTo(b);
        }

        /// <summary>IComparable.CompareTo for a type that has the generic one.</summary>
        internal static int OrderBoxed<T>(T a, object b) where T : IComparable<T>
        {
            if (b == null) return 1;
            if (!(b is T)) throw new ArgumentException("Object must be of type " + typeof(T).Name + ".");
            return a.CompareTo((T)b);
        }

        static bool EqualByInterface<T>(T a, T b) where T : IEquatable<T> => a.Equals(b);
        internal static int OrderByInterface<T>(T a, T b) where T : IComparable<T> => a.CompareTo(b);
        static bool ValuesEqual<N>(N a, N b) where N : INullable<N> => a.ValueEquals(b);
        static int OrderValues<N>(N a, N b) where N : INullable<N> => a.ValueOrder(b);
    }

    /// <summary>Reaches the type inside a nullable one, for two that have values.</summary>
    internal interface INullable<N>
    {
        bool ValueEquals(N other);
        int ValueOrder(N other);
    }

    /// <summary>The given comparer or, for null, the default order.</summary>
    internal struct OrderOf<T> : IComparer<T>
    {
        readonly IComparer<T> comparer;

        internal OrderOf(IComparer<T> comparer) { this.comparer = comparer; }

        public int Compare(T a, T b) => comparer == null ? Equality.Order<T>(a, b) : comparer.Compare(a, b);
    }

    internal sealed class ComparisonOrder<T> : Comparer<T>
    {
        readonly Comparison<T> comparison;

        internal ComparisonOrder(Comparison<T> comparison) { this.comparison = comparison; }

        public override int Compare(T a, T b) => comparison(a, b);
    }
}
