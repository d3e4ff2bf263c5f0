// HashCode. Unlike .NET's, its results are the same in every run.
using Mvm;

namespace System
{
    public struct HashCode
    {
        int hash;

        public void Add<T>(T value) { hash = Equality.Mix(hash, Equality.Hash<T>(value)); }
        public int ToHashCode() => hash;

        public static int Combine<T1>(T1 v1) => Equality.Hash<T1>(v1);

        public static int Combine<T1, T2>(T1 v1, T2 v2) =>
            Equality.Mix(Combine(v1), Combine(v2));

        public static int Combine<T1, T2, T3>(T1 v1, T2 v2, T3 v3) =>
            Equality.Mix(Combine(v1, v2), Combine(v3));

        public static int Combine<T1, T2, T3, T4>(T1 v1, T2 v2, T3 v3, T4 v4) =>
            Equality.Mix(Combine(v1, v2, v3), Combine(v4));

        public static int Combine<T1, T2, T3, T4, T5>(T1 v1, T2 v2, T3 v3, T4 v4, T5 v5) =>
            Equality.Mix(Combine(v1, v2, v3, v4), Combine(v5));

        public static int Combine<T1, T2, T3, T4, T5, T6>(T1 v1, T2 v2, T3 v3, T4 v4, T5 v5, T6 v6) =>
            Equality.Mix(Combine(v1, v2, v3, v4, v5), Combine(v6));

        public static int Combine<T1, T2, T3, T4, T5, T6, T7>(T1 v1, T2 v2, T3 v3, T4 v4, T5 v5, T6 v6, T7 v7) =>
            Equality.Mix(Combine(v1, v2, v3, v4, v5, v6), Combine(v7));

        public static int Combine<T1, T2, T3, T4, T5, T6, T7, T8>(
            T1 v1, T2 v2, T3 v3, T4 v4, T5 v5, T6 v6, T7 v7, T8 v8) =>
            Equality.Mix(Combine(v1, v2, v3, v4, v5, v6, v7), Combine(v8));
    }
}
