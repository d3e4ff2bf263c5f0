// The members of `string` that split it.
using System.Collections.Generic;
using Mvm;

namespace System
{
    [Flags]
    public enum StringSplitOptions { None = 0, RemoveEmptyEntries = 1, TrimEntries = 2 }

    public sealed partial class String
    {
        public string[] Split(params char[] separator) => Split(separator, int.MaxValue, StringSplitOptions.None);
        public string[] Split(char[] separator, StringSplitOptions options) => Split(separator, int.MaxValue, options);

        public string[] Split(char separator, StringSplitOptions options = StringSplitOptions.None) =>
            Split(separator, int.MaxValue, options);

        public string[] Split(char separator, int count, StringSplitOptions options = StringSplitOptions.None) =>
            Split(separator.ToString(), count, options);

        public string[] Split(string separator, StringSplitOptions options = StringSplitOptions.None) =>
            Split(separator, int.MaxValue, options);

        public string[] Split(string separator, int count, StringSplitOptions options = StringSplitOptions.None) =>
            Split(new string[] { separator }, count, options);

        public string[] Split(string[] separator, StringSplitOptions options) =>
            Split(separator, int.MaxValue, options);

        public string[] Split(string[] separator, int count, StringSplitOptions options) =>
            Pieces(this, separator, count, options);

        public string[] Split(char[] separator, int count, StringSplitOptions options = StringSplitOptions.None)
        {
            string[] separators = new string[separator == null ? 0 : separator.Length];
            for (int i = 0; i < separators.Length; i++) separators[i] = separator[i].ToString();
            return Split(separators, count, options);
        }

        /// <summary>Splits this string where `searched`, which has the same length, has a separator.</summary>
        string[] Pieces(string searched, string[] separators, int limit, StringSplitOptions options)
        {
            Errors.CheckNotNegative(limit, "count");
            var pieces = new List<string>();
            for (int start = 0, end = 0; end <= Length && pieces.Count < limit;)
            {
                int width = end == Length ? 1 : searched.SeparatorAt(end, separators);
                if (width == 0)
                {
                    end++;
                    continue;
                }
                string piece = Piece(start, end, options);
                bool keepsEmpty = (options & StringSplitOptions.RemoveEmptyEntries) == 0;
                if (piece.Length > 0 || keepsEmpty || (limit == 1 && end < Length))
                    pieces.Add(pieces.Count == limit - 1 ? Piece(start, Length, options) : piece);
                start = end += width;
            }
            return pieces.ToArray();
        }

        string Piece(int start, int end, StringSplitOptions options)
        {
            string piece = Substring(start, end - start);
            return (options & StringSplitOptions.TrimEntries) == 0 ? piece : piece.Trim();
        }

        /// <summary>The length of the first separator that starts at the index, or zero.</summary>
        int SeparatorAt(int index, string[] separators)
        {
            if (separators == null || separators.Length == 0) return char.IsWhiteSpace(this[index]) ? 1 : 0;
            foreach (string separator in separators)
            {
                if (IsNullOrEmpty(separator) || separator.Length > Length - index) continue;
                int matched = 0;
                while (matched < separator.Length && this[index + matched] == separator[matched]) matched++;
                if (matched == separator.Length) return matched;
            }
            return 0;
        }
    }
}
