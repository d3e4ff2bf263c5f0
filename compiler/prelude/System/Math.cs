// Math and MathF.
using Mvm;

namespace System
{
    public enum MidpointRounding { ToEven, AwayFromZero, ToZero, ToNegativeInfinity, ToPositiveInfinity }

    public static class Math
    {
        public const double PI = 3.14159265358979323846;
        public const double Tau = 6.283185307179586476925;
        public const double E = 2.7182818284590452354;

        public static sbyte Min(sbyte val1, sbyte val2) => val1 <= val2 ? val1 : val2;
        public static byte Min(byte val1, byte val2) => val1 <= val2 ? val1 : val2;
        public static short Min(short val1, short val2) => val1 <= val2 ? val1 : val2;
        public static ushort Min(ushort val1, ushort val2) => val1 <= val2 ? val1 : val2;
        public static int Min(int val1, int val2) => val1 <= val2 ? val1 : val2;
        public static uint Min(uint val1, uint val2) => val1 <= val2 ? val1 : val2;
        public static long Min(long val1, long val2) => val1 <= val2 ? val1 : val2;
        public static ulong Min(ulong val1, ulong val2) => val1 <= val2 ? val1 : val2;
        public static decimal Min(decimal val1, decimal val2) => val1 <= val2 ? val1 : val2;
        public static float Min(float val1, float val2) => (float)Min((double)val1, (double)val2);
        [Native("math.min")] public static extern double Min(double val1, double val2);

        public static sbyte Max(sbyte val1, sbyte val2) => val1 >= val2 ? val1 : val2;
        public static byte Max(byte val1, byte val2) => val1 >= val2 ? val1 : val2;
        public static short Max(short val1, short val2) => val1 >= val2 ? val1 : val2;
        public static ushort Max(ushort val1, ushort val2) => val1 >= val2 ? val1 : val2;
        public static int Max(int val1, int val2) => val1 >= val2 ? val1 : val2;
        public static uint Max(uint val1, uint val2) => val1 >= val2 ? val1 : val2;
        public static long Max(long val1, long val2) => val1 >= val2 ? val1 : val2;
        public static ulong Max(ulong val1, ulong val2) => val1 >= val2 ? val1 : val2;
        public static decimal Max(decimal val1, decimal val2) => val1 >= val2 ? val1 : val2;
        public static float Max(float val1, float val2) => (float)Max((double)val1, (double)val2);
        [Native("math.max")] public static extern double Max(double val1, double val2);

        public static sbyte Abs(sbyte value) => value == sbyte.MinValue ? throw NoOpposite() : (sbyte)Abs((int)value);
        public static short Abs(short value) => value == short.MinValue ? throw NoOpposite() : (short)Abs((int)value);
        public static int Abs(int value) => value >= 0 ? value : value == int.MinValue ? throw NoOpposite() : -value;
        public static long Abs(long value) => value >= 0 ? value : value == long.MinValue ? throw NoOpposite() : -value;
        public static float Abs(float value) => value <= 0 ? 0 - value : value;
        public static double Abs(double value) => value <= 0 ? 0 - value : value;
        public static decimal Abs(decimal value) => value < 0 ? -value : value;

        public static int Sign(int value) => value.CompareTo(0);
        public static int Sign(long value) => value.CompareTo(0L);
        public static int Sign(decimal value) => value.CompareTo(0m);

        public static int Sign(double value)
        {
            if (double.IsNaN(value))
                throw new ArithmeticException("Function does not accept floating point Not-a-Number values.");
            return value.CompareTo(0.0);
        }

        public static byte Clamp(byte value, byte min, byte max) =>
            min > max ? throw Crossed(min, max) : Min(Max(value, min), max);

        public static short Clamp(short value, short min, short max) =>
            min > max ? throw Crossed(min, max) : Min(Max(value, min), max);

        public static ushort Clamp(ushort value, ushort min, ushort max) =>
            min > max ? throw Crossed(min, max) : Min(Max(value, min), max);

        public static int Clamp(int value, int min, int max) =>
            min > max ? throw Crossed(min, max) : Min(Max(value, min), max);

        public static uint Clamp(uint value, uint min, uint max) =>
            min > max ? throw Crossed(min, max) : Min(Max(value, min), max);

        public static long Clamp(long value, long min, long max) =>
            min > max ? throw Crossed(min, max) : Min(Max(value, min), max);

        public static ulong Clamp(ulong value, ulong min, ulong max) =>
            min > max ? throw Crossed(min, max) : Min(Max(value, min), max);

        public static float Clamp(float value, float min, float max) =>
            min > max ? throw Crossed(min, max) : Min(Max(value, min), max);

        public static double Clamp(double value, double min, double max) =>
            min > max ? throw Crossed(min, max) : Min(Max(value, min), max);

        public static decimal Clamp(decimal value, decimal min, decimal max) =>
            min > max ? throw Crossed(min, max) : Min(Max(value, min), max);

        public static long BigMul(int a, int b) => (long)a * b;
        public static int DivRem(int a, int b, out int result) => (a - (result = a % b)) / b;
        public static long DivRem(long a, long b, out long result) => (a - (result = a % b)) / b;
        public static (int Quotient, int Remainder) DivRem(int left, int right) => (left / right, left % right);

        [Native("math.floor")] public static extern double Floor(double d);
        [Native("math.ceiling")] public static extern double Ceiling(double d);
        [Native("math.truncate")] public static extern double Truncate(double d);
        [Native("math.sqrt")] public static extern double Sqrt(double d);
        [Native("math.cbrt")] public static extern double Cbrt(double d);
        [Native("math.exp")] public static extern double Exp(double d);
        [Native("math.log")] public static extern double Log(double d);
        [Native("math.log2")] public static extern double Log2(double d);
        [Native("math.log10")] public static extern double Log10(double d);
        [Native("math.sin")] public static extern double Sin(double d);
        [Native("math.cos")] public static extern double Cos(double d);
        [Native("math.tan")] public static extern double Tan(double d);
        [Native("math.asin")] public static extern double Asin(double d);
        [Native("math.acos")] public static extern double Acos(double d);
        [Native("math.atan")] public static extern double Atan(double d);
        [Native("math.sinh")] public static extern double Sinh(double d);
        [Native("math.cosh")] public static extern double Cosh(double d);
        [Native("math.tanh")] public static extern double Tanh(double d);
        [Native("math.pow")] public static extern double Pow(double x, double y);
        [Native("math.atan2")] public static extern double Atan2(double y, double x);
        [Native("math.copy_sign")] public static extern double CopySign(double x, double y);
        public static double Log(double a, double newBase) => newBase == 1 ? double.NaN : Log(a) / Log(newBase);
        public static double IEEERemainder(double x, double y) => x - y * Round(x / y);

        [Native("math.round")] public static extern double Round(double value, MidpointRounding mode);
        public static double Round(double a) => Round(a, MidpointRounding.ToEven);

        public static double Round(double value, int digits, MidpointRounding mode = MidpointRounding.ToEven)
        {
            if (digits < 0 || digits > 15) throw new ArgumentOutOfRangeException("digits");
            double scale = Pow(10, digits);
            return Abs(value) < 1e16 ? Round(value * scale, mode) / scale : value;
        }

        public static decimal Round(decimal d, MidpointRounding mode) => decimal.Round(d, 0, mode);

        public static decimal Round(decimal d, int decimals = 0, MidpointRounding mode = MidpointRounding.ToEven) =>
            decimal.Round(d, decimals, mode);

        public static decimal Floor(decimal d) => decimal.Floor(d);
        public static decimal Ceiling(decimal d) => decimal.Ceiling(d);
        public static decimal Truncate(decimal d) => decimal.Truncate(d);

        static Exception NoOpposite() =>
            new OverflowException("Negating the minimum value of a twos complement number is invalid.");

        static Exception Crossed<T>(T min, T max) =>
            new ArgumentException("'" + min + "' cannot be greater than " + max + ".");
    }

    public static class MathF
    {
        public const float PI = 3.14159265f;
        public const float E = 2.71828183f;

        public static float Abs(float x) => (float)Math.Abs((double)x);
        public static float Floor(float x) => (float)Math.Floor((double)x);
        public static float Ceiling(float x) => (float)Math.Ceiling((double)x);
        public static float Truncate(float x) => (float)Math.Truncate((double)x);
        public static float Round(float x) => (float)Math.Round((double)x);
        public static float Sqrt(float x) => (float)Math.Sqrt((double)x);
        public static float Exp(float x) => (float)Math.Exp((double)x);
        public static float Log(float x) => (float)Math.Log((double)x);
        public static float Sin(float x) => (float)Math.Sin((double)x);
        public static float Cos(float x) => (float)Math.Cos((double)x);
        public static float Tan(float x) => (float)Math.Tan((double)x);
        public static float Min(float x, float y) => (float)Math.Min((double)x, (double)y);
        public static float Max(float x, float y) => (float)Math.Max((double)x, (double)y);
        public static float Pow(float x, float y) => (float)Math.Pow((double)x, (double)y);
    }
}
