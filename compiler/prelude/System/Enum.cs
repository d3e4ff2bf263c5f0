// Enum. The natives know an enum type by its id, and a value by its word.
using Mvm;

namespace System
{
    public abstract class Enum : ValueType, IComparable, IFormattable
    {
        long Word => Numbers.Unbox(this);

        public override string ToString() => ToString((string)null);
        public string ToString(string format) => Enums.Format(Vm.TypeIdOf(this), Word, format);
        public string ToString(string format, IFormatProvider provider) => ToString(format);
        public string ToString(IFormatProvider provider) => ToString();
        public override int GetHashCode() => (int)Word;
        public bool HasFlag(Enum flag) => Enums.HasFlag(Word, Alike(flag).Word);
        public int CompareTo(object target) => target == null ? 1 : Math.Sign(Vm.Compare<object>(this, Alike(target)));

        // Only `typeof` links an enum's array type, so for a Type from GetType there may be none.
        public static Array GetValues(Type enumType) =>
            Enums.Values(enumType.Id) ?? Array.ConvertAll<string, object>(
                GetNames(enumType), name => Parse(enumType, name));

        public static T[] GetValues<T>() where T : struct => (T[])GetValues(typeof(T));
        public static string[] GetNames(Type enumType) => Enums.Names(enumType.Id);
        public static string[] GetNames<T>() where T : struct => Enums.Names(Vm.TypeId<T>());
        public static string GetName(Type enumType, object value) => Enums.Name(enumType.Id, Numbers.Unbox(value));
        public static string GetName<T>(T value) where T : struct => Enums.Name(Vm.TypeId<T>(), Vm.As<T, long>(value));

        public static string Format(Type enumType, object value, string format) =>
            Enums.Format(enumType.Id, Numbers.Unbox(value), format);

        public static object ToObject(Type enumType, object value) => Enums.Box(enumType.Id, Numbers.Unbox(value));
        public static bool IsDefined<T>(T value) where T : struct => GetName<T>(value) != null;

        public static bool IsDefined(Type enumType, object value)
        {
            Errors.CheckNotNull(value, "value");
            if (value is string name) return Array.IndexOf(GetNames(enumType), name) >= 0;
            if (!Enums.Accepts(enumType.Id, Vm.TypeIdOf(value)))
                throw new ArgumentException("Enum underlying type and the object must be same type.");
            return GetName(enumType, value) != null;
        }

        public static object Parse(Type enumType, string value, bool ignoreCase = false) =>
            Enums.Box(enumType.Id, Enums.Parse(enumType.Id, value, ignoreCase));

        public static T Parse<T>(string value, bool ignoreCase = false) where T : struct =>
            Vm.As<long, T>(Enums.Parse(Vm.TypeId<T>(), value, ignoreCase));

        public static bool TryParse<T>(string value, out T result) where T : struct =>
            TryParse<T>(value, false, out result);

        public static bool TryParse(Type enumType, string value, out object result) =>
            TryParse(enumType, value, false, out result);

        public static bool TryParse<T>(string value, bool ignoreCase, out T result) where T : struct
        {
            long? word = Enums.TryParse(Vm.TypeId<T>(), value, ignoreCase);
            result = Vm.As<long, T>(word.GetValueOrDefault());
            return word.HasValue;
        }

        public static bool TryParse(Type enumType, string value, bool ignoreCase, out object result)
        {
            long? word = Enums.TryParse(enumType.Id, value, ignoreCase);
            result = word.HasValue ? Enums.Box(enumType.Id, word.Value) : null;
            return word.HasValue;
        }

        Enum Alike(object other)
        {
            if (Vm.TypeIdOf(other) != Vm.TypeIdOf(this))
                throw new ArgumentException("Object must be the same type as the enum.");
            return (Enum)other;
        }
    }
}

namespace Mvm
{
    /// <summary>The members of Enum for a value whose type is known, without a box.</summary>
    internal static class EnumOf<T>
    {
        internal static string ToString(T value) => Enums.Format(Vm.TypeId<T>(), Vm.As<T, long>(value), null);
        internal static int GetHashCode(T value) => (int)Vm.As<T, long>(value);
        internal static bool HasFlag(T value, T flag) => Enums.HasFlag(Vm.As<T, long>(value), Vm.As<T, long>(flag));
        internal static int CompareTo(T a, T b) => System.Math.Sign(Vm.Compare<T>(a, b));
    }

    internal static class Enums
    {
        // As in Spec Explorer, this gives an open value each of its values, where `&` leaves it open.
        internal static bool HasFlag(long word, long flag) =>
            ((Vm.IsOpen<long>(word) ? Fix(word) : word) & flag) == flag;

        [Native("open.fix")] static extern long Fix(long word);
        [Native("enum.format")] internal static extern string Format(int type, long word, string format);
        [Native("enum.name")] internal static extern string Name(int type, long word);
        [Native("enum.names")] internal static extern string[] Names(int type);
        [Native("enum.values")] internal static extern System.Array Values(int type);
        [Native("enum.box")] internal static extern object Box(int type, long word);
        [Native("enum.accepts")] internal static extern bool Accepts(int type, int valueType);
        [Native("enum.parse")] internal static extern long Parse(int type, string text, bool ignoreCase);
        [Native("enum.try_parse")] internal static extern long? TryParse(int type, string text, bool ignoreCase);
    }
}
