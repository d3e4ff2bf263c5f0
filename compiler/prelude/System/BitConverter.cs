// BitConverter, always little-endian, Buffer and BitOperations.
using Mvm;

namespace System
{
    public static class BitConverter
    {
        public const bool IsLittleEndian = true;

        public static long DoubleToInt64Bits(double value) => Vm.As<double, long>(value);
        public static double Int64BitsToDouble(long value) => Vm.As<long, double>(value);
        [Native("math.single_bits")] public static extern int SingleToInt32Bits(float value);
        [Native("math.single_from_bits")] public static extern float Int32BitsToSingle(int value);

        public static byte[] GetBytes(bool value) => Split(value ? 1 : 0, 1);
        public static byte[] GetBytes(char value) => Split(value, 2);
        public static byte[] GetBytes(short value) => Split(value, 2);
        public static byte[] GetBytes(ushort value) => Split(value, 2);
        public static byte[] GetBytes(int value) => Split(value, 4);
        public static byte[] GetBytes(uint value) => Split(value, 4);
        public static byte[] GetBytes(long value) => Split(value, 8);
        public static byte[] GetBytes(ulong value) => Split((long)value, 8);
        public static byte[] GetBytes(float value) => Split(SingleToInt32Bits(value), 4);
        public static byte[] GetBytes(double value) => Split(DoubleToInt64Bits(value), 8);

        public static bool ToBoolean(byte[] value, int startIndex = 0) => Read(value, startIndex, 1) != 0;
        public static char ToChar(byte[] value, int startIndex = 0) => (char)Read(value, startIndex, 2);
        public static short ToInt16(byte[] value, int startIndex = 0) => (short)Read(value, startIndex, 2);
        public static ushort ToUInt16(byte[] value, int startIndex = 0) => (ushort)Read(value, startIndex, 2);
        public static int ToInt32(byte[] value, int startIndex = 0) => (int)Read(value, startIndex, 4);
        public static uint ToUInt32(byte[] value, int startIndex = 0) => (uint)Read(value, startIndex, 4);
        public static long ToInt64(byte[] value, int startIndex = 0) => Read(value, startIndex, 8);
        public static ulong ToUInt64(byte[] value, int startIndex = 0) => (ulong)Read(value, startIndex, 8);
        public static float ToSingle(byte[] value, int startIndex = 0) => Int32BitsToSingle(ToInt32(value, startIndex));

        public static double ToDouble(byte[] value, int startIndex = 0) =>
            Int64BitsToDouble(ToInt64(value, startIndex));

        public static string ToString(byte[] value, int startIndex = 0) =>
            ToString(value, startIndex, value.Length - startIndex);

        public static string ToString(byte[] value, int startIndex, int length)
        {
            Errors.CheckSlice(startIndex, length, value.Length);
            string[] pairs = new string[length];
            for (int i = 0; i < length; i++) pairs[i] = value[startIndex + i].ToString("X2");
            return string.Join("-", pairs);
        }

        static byte[] Split(long value, int count)
        {
            byte[] bytes = new byte[count];
            for (int i = 0; i < count; i++) bytes[i] = (byte)(value >> (8 * i));
            return bytes;
        }

        static long Read(byte[] bytes, int start, int count)
        {
            Errors.CheckIndex(start, bytes.Length);
            Errors.CheckSlice(start, count, bytes.Length);
            long value = 0;
            for (int i = 0; i < count; i++) value |= (long)bytes[start + i] << (8 * i);
            return value;
        }
    }

    public static class Buffer
    {
        public static void BlockCopy(byte[] src, int srcOffset, byte[] dst, int dstOffset, int count)
        {
            Arrays.CopyChecked<byte>(src, srcOffset, dst, dstOffset, count);
        }
    }
}

namespace System.Numerics
{
    public static class BitOperations
    {
        public static int PopCount(ulong value)
        {
            int count = 0;
            for (; value != 0; value &= value - 1) count++;
            return count;
        }

        public static int Log2(ulong value)
        {
            int log = 0;
            while ((value >>= 1) != 0) log++;
            return log;
        }

        public static int TrailingZeroCount(int value) => TrailingZeroCount((uint)value);
        public static int TrailingZeroCount(uint value) => PopCount(~value & (value - 1));
        public static int TrailingZeroCount(long value) => TrailingZeroCount((ulong)value);
        public static int TrailingZeroCount(ulong value) => PopCount(~value & (value - 1));
        public static int LeadingZeroCount(uint value) => LeadingZeroCount((ulong)value) - 32;
        public static int LeadingZeroCount(ulong value) => value == 0 ? 64 : 63 - Log2(value);
        public static bool IsPow2(long value) => value > 0 && (value & (value - 1)) == 0;
        public static uint RotateLeft(uint value, int offset) => (value << offset) | (value >> -offset);
        public static uint RotateRight(uint value, int offset) => RotateLeft(value, -offset);
    }
}
