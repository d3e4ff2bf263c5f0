// The members of `bool`.
using Mvm;

namespace System
{
    public struct Boolean : IComparable, IComparable<bool>, IEquatable<bool>
    {
        public const string TrueString = "True";
        public const string FalseString = "False";

        public bool Equals(bool obj) => this == obj;
        public override bool Equals(object obj) => obj is bool && this == (bool)obj;
        public override int GetHashCode() => this ? 1 : 0;
        public int CompareTo(bool value) => GetHashCode() - value.GetHashCode();
        public int CompareTo(object obj) => Equality.OrderBoxed<bool>(this, obj);
        public override string ToString() => this ? TrueString : FalseString;
        public string ToString(IFormatProvider provider) => ToString();

        public static bool Parse(string value)
        {
            Errors.CheckNotNull(value, "value");
            bool result;
            if (!TryParse(value, out result))
                throw new FormatException("String '" + value + "' was not recognized as a valid Boolean.");
            return result;
        }

        public static bool TryParse(string value, out bool result)
        {
            string word = value == null ? "" : value.Trim().ToLowerInvariant();
            result = word == "true";
            return result || word == "false";
        }
    }
}
