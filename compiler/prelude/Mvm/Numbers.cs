// Formatting and parsing, for every primitive type of number.
using System.Globalization;

namespace Mvm
{
    internal static class Numbers
    {
        internal const NumberStyles RealStyle = NumberStyles.Float | NumberStyles.AllowThousands;

        [Native("number.format")] internal static extern string Format<T>(T value, string format);
        [Native("number.parse")] internal static extern T Parse<T>(string text, NumberStyles style);
        [Native("number.try_parse")] static extern T? ParseOrNull<T>(string text, NumberStyles style) where T : struct;

        /// <summary>The word of a boxed primitive or enum.</summary>
        [Native("number.unbox")] internal static extern long Unbox(object boxed);

        internal static bool TryParse<T>(string text, NumberStyles style, out T result) where T : struct =>
            Unwrap<T>(ParseOrNull<T>(text, style), out result);

        internal static bool Unwrap<T>(T? parsed, out T result) where T : struct
        {
            result = parsed.GetValueOrDefault();
            return parsed.HasValue;
        }
    }
}
