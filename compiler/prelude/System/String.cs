// The members of `string`. Its length and indexer are instructions; `new string(...)` calls New.
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using Mvm;

namespace System
{
    // Odd members ignore case.
    public enum StringComparison
    {
        CurrentCulture, CurrentCultureIgnoreCase, InvariantCulture, InvariantCultureIgnoreCase, Ordinal,
        OrdinalIgnoreCase
    }

    public sealed partial class String
        : IComparable, IComparable<string>, IEquatable<string>, IEnumerable<char>, ICloneable
    {
        public const string Empty = "";

        public extern String(char c, int count);
        public extern String(char[] value);
        public extern String(char[] value, int startIndex, int length);

        [Native("string.repeat")] internal static extern string New(char c, int count);
        [Native("string.from_chars")] internal static extern string New(char[] value, int startIndex, int length);
        internal static string New(char[] value) => value == null ? "" : New(value, 0, value.Length);

        public extern int Length { get; }
        public extern char this[int index] { get; }

        // An open string can be compared, but has no length yet.
        public static bool IsNullOrEmpty(string value) =>
            (object)value == null || (Vm.IsOpen<string>(value) ? value == "" : value.Length == 0);

        public static bool IsNullOrWhiteSpace(string value) => (object)value == null || value.Trim().Length == 0;

        // Equality and order
        public static bool operator ==(string a, string b) => Vm.Equal<string>(a, b);
        public static bool operator !=(string a, string b) => !Vm.Equal<string>(a, b);
        public static bool Equals(string a, string b) => a == b;

        public static bool Equals(string a, string b, StringComparison comparisonType) =>
            IgnoresCase(comparisonType) ? Compare(a, b, comparisonType) == 0 : a == b;

        public bool Equals(string value) => this == value;
        public bool Equals(string value, StringComparison comparisonType) => Equals(this, value, comparisonType);
        public override bool Equals(object obj) => this == obj as string;
        public override int GetHashCode() => Vm.ContentHash(this);
        public int GetHashCode(StringComparison comparisonType) => Fold(this, comparisonType).GetHashCode();

        [Native("string.compare")] public static extern int Compare(
            string strA, string strB, StringComparison comparisonType);

        public static int Compare(string strA, string strB) => Compare(strA, strB, StringComparison.InvariantCulture);
        public static int CompareOrdinal(string strA, string strB) => Compare(strA, strB, StringComparison.Ordinal);
        public int CompareTo(string strB) => Compare(this, strB);
        public int CompareTo(object value) => Equality.OrderBoxed<string>(this, value);

        public static int Compare(string strA, string strB, bool ignoreCase, CultureInfo culture = null) =>
            Compare(strA, strB, Cultural(ignoreCase));

        public static int Compare(
            string strA, int indexA, string strB, int indexB, int length, StringComparison comparisonType) =>
            Compare(strA?.AtMost(indexA, length), strB?.AtMost(indexB, length), comparisonType);

        public static int Compare(
            string strA, int indexA, string strB, int indexB, int length, bool ignoreCase = false,
            CultureInfo culture = null) =>
            Compare(strA, indexA, strB, indexB, length, Cultural(ignoreCase));

        public static int CompareOrdinal(string strA, int indexA, string strB, int indexB, int length) =>
            Compare(strA, indexA, strB, indexB, length, StringComparison.Ordinal);

        // Searching
        public bool Contains(char value) => IndexOf(value) >= 0;
        public bool Contains(string value) => IndexOf(value) >= 0;
        public bool Contains(string value, StringComparison comparisonType) => IndexOf(value, comparisonType) >= 0;
        public bool StartsWith(char value) => Length > 0 && this[0] == value;
        public bool EndsWith(char value) => Length > 0 && this[Length - 1] == value;
        [Native("string.starts_with")] public extern bool StartsWith(string value);
        [Native("string.ends_with")] public extern bool EndsWith(string value);
        public bool StartsWith(string value, StringComparison comparisonType) =>
            Fold(this, comparisonType).StartsWith(Fold(value, comparisonType));

        public bool EndsWith(string value, StringComparison comparisonType) =>
            Fold(this, comparisonType).EndsWith(Fold(value, comparisonType));

        public bool StartsWith(string value, bool ignoreCase, CultureInfo culture) =>
            StartsWith(value, Cultural(ignoreCase));

        public bool EndsWith(string value, bool ignoreCase, CultureInfo culture) => EndsWith(value, Cultural(ignoreCase));

        public int IndexOf(char value) => IndexOf(value, 0, Length);
        public int IndexOf(char value, int startIndex) => IndexOf(value, startIndex, Length - startIndex);
        public int IndexOf(char value, StringComparison comparisonType) => IndexOf(value.ToString(), comparisonType);
        public int IndexOf(string value) => IndexOf(value, 0, Length);
        public int IndexOf(string value, int startIndex) => IndexOf(value, startIndex, Length - startIndex);
        public int IndexOf(string value, StringComparison comparisonType) => IndexOf(value, 0, comparisonType);
        [Native("string.index_of")] public extern int IndexOf(string value, int startIndex, int count);

        public int IndexOf(string value, int startIndex, StringComparison comparisonType) =>
            IndexOf(value, startIndex, Length - startIndex, comparisonType);

        public int IndexOf(string value, int startIndex, int count, StringComparison comparisonType) =>
            Fold(this, comparisonType).IndexOf(Fold(value, comparisonType), startIndex, count);

        public int IndexOf(char value, int startIndex, int count)
        {
            Errors.CheckRange(startIndex, count, Length);
            for (int i = startIndex; i < startIndex + count; i++)
                if (this[i] == value) return i;
            return -1;
        }

        public int IndexOfAny(char[] anyOf, int startIndex = 0)
        {
            Errors.CheckIndex(startIndex, Length + 1);
            for (int i = startIndex; i < Length; i++)
                if (Array.IndexOf(anyOf, this[i]) >= 0) return i;
            return -1;
        }

        [Native("string.last_index_of")] public extern int LastIndexOf(string value);
        public int LastIndexOf(char value) => LastIndexOf(value.ToString());
        public int LastIndexOf(char value, int startIndex) => LastIndexOf(value.ToString(), startIndex);

        public int LastIndexOf(string value, int startIndex) =>
            Substring(0, startIndex == Length ? Length : startIndex + 1).LastIndexOf(value);

        public int LastIndexOf(string value, StringComparison comparisonType) =>
            LastIndexOf(value, Length, comparisonType);

        public int LastIndexOf(string value, int startIndex, StringComparison comparisonType) =>
            Fold(this, comparisonType).LastIndexOf(Fold(value, comparisonType), startIndex);

        public int LastIndexOfAny(char[] anyOf)
        {
            int index = Length - 1;
            while (index >= 0 && Array.IndexOf(anyOf, this[index]) < 0) index--;
            return index;
        }

        // Building
        [Native("string.concat")] public static extern string Concat(string str0, string str1);
        [Native("string.concat")] public static extern string Concat(string str0, string str1, string str2);
        [Native("string.concat")] public static extern string Concat(
            string str0, string str1, string str2, string str3);

        public static string Concat(params string[] values) => Join("", values);
        public static string Concat(params object[] args) => Join("", args);
        public static string Concat<T>(IEnumerable<T> values) => Join<T>("", values);

        [Native("string.join")] public static extern string Join(string separator, params string[] value);
        public static string Join(string separator, params object[] values) => Join<object>(separator, values);

        public static string Join(string separator, string[] value, int startIndex, int count) =>
            Join(separator, Arrays.Slice<string>(value, startIndex, count));

        public static string Join(char separator, params string[] value) => Join(separator.ToString(), value);
        public static string Join(char separator, params object[] values) => Join(separator.ToString(), values);
        public static string Join<T>(char separator, IEnumerable<T> values) => Join<T>(separator.ToString(), values);

        public static string Join<T>(string separator, IEnumerable<T> values)
        {
            Errors.CheckNotNull(values, "values");
            var texts = new List<string>();
            foreach (T value in values) texts.Add(Mvm.Text.Of<T>(value));
            return Join(separator, texts.ToArray());
        }

        public static string Format(string format, object arg0) => Mvm.Text.Compose(format, 1, arg0, null, null);

        public static string Format(string format, object arg0, object arg1) =>
            Mvm.Text.Compose(format, 2, arg0, arg1, null);

        public static string Format(string format, object arg0, object arg1, object arg2) =>
            Mvm.Text.Compose(format, 3, arg0, arg1, arg2);

        public static string Format(string format, params object[] args) => Mvm.Text.Compose(format, args);

        public static string Format(IFormatProvider provider, string format, params object[] args) =>
            Mvm.Text.Compose(format, args);

        // Editing
        public string Substring(int startIndex) => Substring(startIndex, Length - startIndex);
        [Native("string.substring")] public extern string Substring(int startIndex, int length);
        public string Insert(int startIndex, string value) =>
            Concat(Substring(0, startIndex), value, Substring(startIndex));

        public string Remove(int startIndex) => Substring(0, startIndex);

        public string Remove(int startIndex, int count)
        {
            Errors.CheckRange(startIndex, count, Length);
            return Concat(Substring(0, startIndex), Substring(startIndex + count));
        }

        public string Replace(char oldChar, char newChar) => Replace(oldChar.ToString(), newChar.ToString());

        public string Replace(
            string oldValue, string newValue, StringComparison comparisonType = StringComparison.Ordinal)
        {
            ArgumentException.ThrowIfNullOrEmpty(oldValue, "oldValue");
            string[] separators = { Fold(oldValue, comparisonType) };
            return Join(
                newValue, Pieces(Fold(this, comparisonType), separators, int.MaxValue, StringSplitOptions.None));
        }

        public string PadLeft(int totalWidth, char paddingChar = ' ') => Concat(Padding(totalWidth, paddingChar), this);

        public string PadRight(int totalWidth, char paddingChar = ' ') =>
            Concat(this, Padding(totalWidth, paddingChar));

        [Native("string.to_upper")] public extern string ToUpperInvariant();
        [Native("string.to_lower")] public extern string ToLowerInvariant();
        public string ToUpper() => ToUpperInvariant();
        public string ToUpper(CultureInfo culture) => ToUpperInvariant();
        public string ToLower() => ToLowerInvariant();
        public string ToLower(CultureInfo culture) => ToLowerInvariant();

        public string Trim() => Trim(null);
        public string Trim(params char[] trimChars) => TrimEnd(trimChars).TrimStart(trimChars);

        public string TrimStart(params char[] trimChars)
        {
            int start = 0;
            while (start < Length && IsAmong(this[start], trimChars)) start++;
            return Substring(start);
        }

        public string TrimEnd(params char[] trimChars)
        {
            int end = Length;
            while (end > 0 && IsAmong(this[end - 1], trimChars)) end--;
            return Substring(0, end);
        }

        public char[] ToCharArray() => ToCharArray(0, Length);

        public char[] ToCharArray(int startIndex, int length)
        {
            Errors.CheckRange(startIndex, length, Length);
            char[] chars = new char[length];
            CopyTo(startIndex, chars, 0, length);
            return chars;
        }

        public void CopyTo(int sourceIndex, char[] destination, int destinationIndex, int count)
        {
            for (int i = 0; i < count; i++) destination[destinationIndex + i] = this[sourceIndex + i];
        }

        public static string Copy(string str) => str.ToString();
        public static string Intern(string str) => str.ToString();
        public object Clone() => this;
        public override string ToString() => this;
        public string ToString(IFormatProvider provider) => this;
        public IEnumerator<char> GetEnumerator() => new ItemEnumerator<char>(ToCharArray());
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        static bool IgnoresCase(StringComparison comparison) => ((int)comparison & 1) != 0;

        static StringComparison Cultural(bool ignoreCase) =>
            ignoreCase ? StringComparison.InvariantCultureIgnoreCase : StringComparison.InvariantCulture;

        string AtMost(int start, int count) => Substring(start, Math.Min(count, Length - start));

        static string Fold(string text, StringComparison comparison) =>
            IgnoresCase(comparison) && (object)text != null ? text.ToUpperInvariant() : text;

        static bool IsAmong(char c, char[] chars) =>
            chars == null || chars.Length == 0 ? char.IsWhiteSpace(c) : Array.IndexOf(chars, c) >= 0;

        string Padding(int totalWidth, char c)
        {
            Errors.CheckNotNegative(totalWidth, "totalWidth");
            return totalWidth <= Length ? "" : New(c, totalWidth - Length);
        }
    }
}
