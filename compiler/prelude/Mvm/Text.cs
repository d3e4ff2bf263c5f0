// Values as text: for concatenation, interpolation and composite formats.
using System;
using System.Runtime.CompilerServices;

namespace Mvm
{
    internal static class Text
    {
        internal static string Of<T>(T value) => value == null ? "" : value.ToString() ?? "";

        /// <summary>A hole with no format. Unlike concatenation, it prefers IFormattable to ToString.</summary>
        internal static string Hole<T>(T value) =>
            Vm.IsPrimitive<T>() || Vm.Is<T, string>() ? Of<T>(value) : Styled<T>(value, null);

        internal static string Format<T>(T value, int alignment, string format)
        {
            string text = format == null ? Hole<T>(value) : Styled<T>(value, format);
            return alignment == 0 ? text : alignment < 0 ? text.PadRight(-alignment) : text.PadLeft(alignment);
        }

        static string Styled<T>(T value, string format) =>
            (object)value is IFormattable formattable ? formattable.ToString(format, null) ?? "" : Of<T>(value);

        /// <summary>As labels print a value.</summary>
        [Native("object.print")] internal static extern string Element<T>(T value);

        /// <summary>As labels print a compound value that has no ToString of its own.</summary>
        [Native("object.print_fields")] internal static extern string Content(object value);

        /// <summary>string.Format of up to three arguments, with no array.</summary>
        internal static string Compose(string format, int count, object a, object b, object c)
        {
            int used = PlainArguments(format, count);
            if (used < 0) return Compose(format, new object[] { a, b, c }, count);
            return Fill(
                format, (used & 1) == 0 ? null : Hole(a), (used & 2) == 0 ? null : Hole(b),
                (used & 4) == 0 ? null : Hole(c));
        }

        internal static string Compose(string format, object[] args) =>
            Compose(format, args ?? throw new ArgumentNullException("args"), args.Length);

        [MethodImpl(MethodImplOptions.NoInlining)]
        static string Compose(string format, object[] args, int count)
        {
            int[] arguments = HoleArguments(format, count);
            string[] texts = HoleFormats(format);
            for (int hole = 0; hole < texts.Length; hole++) texts[hole] = Format(args[arguments[hole]], 0, texts[hole]);
            return FillHoles(format, texts);
        }

        /// <summary>A bit for each argument that is used, or -1 if a hole has a format of its own.</summary>
        [Native("format.plain_arguments")] static extern int PlainArguments(string format, int count);
        [Native("format.fill")] static extern string Fill(string format, string a, string b, string c);
        [Native("format.hole_arguments")] static extern int[] HoleArguments(string format, int count);
        [Native("format.hole_formats")] static extern string[] HoleFormats(string format);
        [Native("format.fill_holes")] static extern string FillHoles(string format, string[] texts);
    }
}
