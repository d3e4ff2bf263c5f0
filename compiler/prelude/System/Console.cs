// Console and Environment: what a model can say to the world, and ask of it.
using Mvm;

namespace System
{
    public static class Console
    {
        public static IO.TextWriter Out => new IO.TextWriter();
        public static IO.TextWriter Error => Out;

        [Native("console.write")] public static extern void Write(string value);
        public static void Write<T>(T value) { Write(Mvm.Text.Of<T>(value)); }
        public static void Write(char[] buffer) { Write(new string(buffer)); }
        public static void Write(string format, object arg0) { Write(string.Format(format, arg0)); }
        public static void Write(string format, params object[] arg) { Write(string.Format(format, arg)); }

        public static void WriteLine() { Write(Environment.NewLine); }
        public static void WriteLine(string value) { Write(value + Environment.NewLine); }
        public static void WriteLine<T>(T value) { WriteLine(Mvm.Text.Of<T>(value)); }
        public static void WriteLine(char[] buffer) { WriteLine(new string(buffer)); }
        public static void WriteLine(string format, object arg0) { WriteLine(string.Format(format, arg0)); }
        public static void WriteLine(string format, params object[] arg) { WriteLine(string.Format(format, arg)); }
    }

    public static class Environment
    {
        // The same on every platform, as results must be.
        public static string NewLine => "\n";
    }
}

namespace System.IO
{
    [Shape("Value")]
    public sealed class TextWriter
    {
        internal TextWriter() { }

        public void Write(object value) { Console.Write(value); }

        public void Write(string format, object arg0, params object[] more)
        {
            Console.Write(format, Prepended(arg0, more));
        }

        public void WriteLine(object value = null) { Console.WriteLine(value); }

        public void WriteLine(string format, object arg0, params object[] more)
        {
            Console.WriteLine(format, Prepended(arg0, more));
        }

        public void Flush() { }

        static object[] Prepended(object first, object[] rest)
        {
            object[] all = new object[rest.Length + 1];
            all[0] = first;
            Arrays.Copy<object>(rest, 0, all, 1, rest.Length);
            return all;
        }
    }
}
