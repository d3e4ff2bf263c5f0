// Nullable<T>. The compiler and the VM rely on the order of its fields.
using Mvm;

namespace System
{
    public struct Nullable<T> : INullable<T?> where T : struct
    {
        readonly bool hasValue;
        readonly T value;

        public Nullable(T value)
        {
            hasValue = true;
            this.value = value;
        }

        public bool HasValue => hasValue;

        public T Value
        {
            get
            {
                if (!hasValue) throw new InvalidOperationException("Nullable object must have a value.");
                return value;
            }
        }

        public T GetValueOrDefault() => value;
        public T GetValueOrDefault(T defaultValue) => hasValue ? value : defaultValue;
        public override bool Equals(object other) => hasValue ? other != null && value.Equals(other) : other == null;
        public override int GetHashCode() => hasValue ? value.GetHashCode() : 0;
        public override string ToString() => hasValue ? value.ToString() : "";

        bool INullable<T?>.ValueEquals(T? other) => Equality.Equal<T>(value, other.value);
        int INullable<T?>.ValueOrder(T? other) => Equality.Order<T>(value, other.value);
    }

    public static class Nullable
    {
        public static int Compare<T>(T? n1, T? n2) where T : struct => Equality.Order<T?>(n1, n2);
        public static bool Equals<T>(T? n1, T? n2) where T : struct => Equality.Equal<T?>(n1, n2);
    }
}
