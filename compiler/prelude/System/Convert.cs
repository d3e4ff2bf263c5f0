// Convert: each target has one overload for text and one for everything else.
using System.Globalization;
using Mvm;

namespace System
{
    public static class Convert
    {
        public static sbyte ToSByte<T>(T value) => ToNumber<T, sbyte>(value);
        public static sbyte ToSByte(string value) => value == null ? default(sbyte) : sbyte.Parse(value);
        public static sbyte ToSByte<T>(T value, IFormatProvider provider) => ToSByte(value);
        public static sbyte ToSByte(string value, int fromBase) => FromBase<sbyte>(value, fromBase);

        public static byte ToByte<T>(T value) => ToNumber<T, byte>(value);
        public static byte ToByte(string value) => value == null ? default(byte) : byte.Parse(value);
        public static byte ToByte<T>(T value, IFormatProvider provider) => ToByte(value);
        public static byte ToByte(string value, int fromBase) => FromBase<byte>(value, fromBase);

        public static short ToInt16<T>(T value) => ToNumber<T, short>(value);
        public static short ToInt16(string value) => value == null ? default(short) : short.Parse(value);
        public static short ToInt16<T>(T value, IFormatProvider provider) => ToInt16(value);
        public static short ToInt16(string value, int fromBase) => FromBase<short>(value, fromBase);

        public static ushort ToUInt16<T>(T value) => ToNumber<T, ushort>(value);
        public static ushort ToUInt16(string value) => value == null ? default(ushort) : ushort.Parse(value);
        public static ushort ToUInt16<T>(T value, IFormatProvider provider) => ToUInt16(value);
        public static ushort ToUInt16(string value, int fromBase) => FromBase<ushort>(value, fromBase);

        public static int ToInt32<T>(T value) => ToNumber<T, int>(value);
        public static int ToInt32(string value) => value == null ? default(int) : int.Parse(value);
        public static int ToInt32<T>(T value, IFormatProvider provider) => ToInt32(value);
        public static int ToInt32(string value, int fromBase) => FromBase<int>(value, fromBase);

        public static uint ToUInt32<T>(T value) => ToNumber<T, uint>(value);
        public static uint ToUInt32(string value) => value == null ? default(uint) : uint.Parse(value);
        public static uint ToUInt32<T>(T value, IFormatProvider provider) => ToUInt32(value);
        public static uint ToUInt32(string value, int fromBase) => FromBase<uint>(value, fromBase);

        public static long ToInt64<T>(T value) => ToNumber<T, long>(value);
        public static long ToInt64(string value) => value == null ? default(long) : long.Parse(value);
        public static long ToInt64<T>(T value, IFormatProvider provider) => ToInt64(value);
        public static long ToInt64(string value, int fromBase) => FromBase<long>(value, fromBase);

        public static ulong ToUInt64<T>(T value) => ToNumber<T, ulong>(value);
        public static ulong ToUInt64(string value) => value == null ? default(ulong) : ulong.Parse(value);
        public static ulong ToUInt64<T>(T value, IFormatProvider provider) => ToUInt64(value);
        public static ulong ToUInt64(string value, int fromBase) => FromBase<ulong>(value, fromBase);

        public static float ToSingle<T>(T value) => ToNumber<T, float>(value);
        public static float ToSingle(string value) => value == null ? 0 : float.Parse(value);
        public static float ToSingle<T>(T value, IFormatProvider provider) => ToSingle(value);

        public static double ToDouble<T>(T value) => ToNumber<T, double>(value);
        public static double ToDouble(string value) => value == null ? 0 : double.Parse(value);
        public static double ToDouble<T>(T value, IFormatProvider provider) => ToDouble(value);

        public static char ToChar<T>(T value) =>
            (object)value is string text ? char.Parse(text) : ToNumber<T, char>(value);

        public static bool ToBoolean<T>(T value) =>
            (object)value is string text ? bool.Parse(text) : ToDouble<T>(value) != 0;

        public static bool ToBoolean(string value) => value != null && bool.Parse(value);
        public static bool ToBoolean<T>(T value, IFormatProvider provider) => ToBoolean(value);
        public static DateTime ToDateTime(string value) => DateTime.Parse(value);
        public static DateTime ToDateTime(string value, IFormatProvider provider) => ToDateTime(value);
        public static decimal ToDecimal(string value) => value == null ? 0m : decimal.Parse(value);
        public static decimal ToDecimal<T>(T value, IFormatProvider provider) => ToDecimal(value);

        public static decimal ToDecimal<T>(T value)
        {
            object boxed = value;
            if (boxed is decimal same) return same;
            if (boxed is string text) return decimal.Parse(text);
            if (boxed is double real) return (decimal)real;
            if (boxed is float single) return (decimal)single;
            if (boxed is ulong large) return large;
            return ToInt64<T>(value);
        }

        public static string ToString<T>(T value) => Mvm.Text.Of<T>(value);
        public static string ToString<T>(T value, IFormatProvider provider) => ToString<T>(value);
        public static string ToString(string value) => value;
        public static string ToString(byte value, int toBase) => ToBase(value, toBase);

        public static string ToString(short value, int toBase) =>
            ToBase(toBase == 10 ? (int)value : (ushort)value, toBase);

        public static string ToString(int value, int toBase) =>
            ToBase(toBase == 10 ? (long)value : (uint)value, toBase);

        public static string ToString(long value, int toBase) => ToBase(value, toBase);
        public static string ToHexString(byte[] inArray) => BitConverter.ToString(inArray).Replace("-", "");

        public static byte[] FromHexString(string s)
        {
            if (s.Length % 2 != 0)
                throw new FormatException("The input is not a valid hex string as its length is not a multiple of 2.");
            byte[] bytes = new byte[s.Length / 2];
            for (int i = 0; i < bytes.Length; i++)
                bytes[i] = byte.Parse(s.Substring(2 * i, 2), NumberStyles.AllowHexSpecifier);
            return bytes;
        }

        static R ToNumber<T, R>(T value)
        {
            if (Vm.IsPrimitive<T>()) return Change<R>(Vm.TypeId<T>(), Vm.As<T, long>(value));
            object boxed = value;
            if (boxed == null) return default(R);
            if (boxed is string text)
                return Numbers.Parse<R>(text, Vm.IsInteger<R>() ? NumberStyles.Integer : Numbers.RealStyle);
            if (boxed is decimal exact)
            {
                if (!Vm.IsInteger<R>()) return ToNumber<double, R>((double)exact);
                exact = decimal.Round(exact);
                return exact < 0 ? ToNumber<long, R>((long)exact) : ToNumber<ulong, R>((ulong)exact);
            }
            return Change<R>(Vm.TypeIdOf(boxed), Numbers.Unbox(boxed));
        }

        /// <summary>Rounds to even, and throws if the result does not fit.</summary>
        [Native("number.convert")] static extern R Change<R>(int type, long word);
        [Native("number.from_base")] static extern R FromBase<R>(string digits, int radix);
        [Native("number.to_base")] static extern string ToBase(long value, int radix);
    }
}
