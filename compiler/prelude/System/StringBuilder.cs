// StringBuilder. Its state is its text.
using System.Collections.Generic;
using Mvm;

namespace System.Text
{
    public sealed class StringBuilder
    {
        [LivePrefix("length")] char[] chars = new char[16];
        int length;

        public StringBuilder() { }
        public StringBuilder(int capacity) { Errors.CheckNotNegative(capacity, "capacity"); }
        public StringBuilder(string value, int capacity = 0) { Append(value); }

        public int Length
        {
            get { return length; }
            set
            {
                Errors.CheckNotNegative(value, "value");
                if (value > length) Append('\0', value - length);
                length = value;
            }
        }

        public char this[int index]
        {
            get
            {
                if ((uint)index >= (uint)length) throw new IndexOutOfRangeException();
                return chars[index];
            }
            set
            {
                Errors.CheckIndex(index, length);
                chars[index] = value;
            }
        }

        public StringBuilder Append(string value) => Insert(length, value);
        public StringBuilder Append<T>(T value) => Append(Mvm.Text.Of<T>(value));
        public StringBuilder Append(char[] value) => Append(new string(value));
        public StringBuilder Append(char value, int repeatCount) => Append(new string(value, repeatCount));

        public StringBuilder Append(string value, int startIndex, int count) =>
            Append(value.Substring(startIndex, count));

        public StringBuilder Append(char[] value, int startIndex, int charCount) =>
            Append(new string(value, startIndex, charCount));

        public StringBuilder Append(char value)
        {
            if (length == chars.Length) chars = Arrays.Grown<char>(chars, length, 0);
            chars[length++] = value;
            return this;
        }

        public StringBuilder AppendLine(string value = null) => Append(value).Append(Environment.NewLine);
        public StringBuilder AppendFormat(string format, object arg0) => Append(string.Format(format, arg0));
        public StringBuilder AppendFormat(string format, params object[] args) => Append(string.Format(format, args));

        public StringBuilder AppendFormat(IFormatProvider provider, string format, params object[] args) =>
            AppendFormat(format, args);

        public StringBuilder AppendJoin(string separator, params object[] values) =>
            Append(string.Join(separator, values));

        public StringBuilder AppendJoin<T>(string separator, IEnumerable<T> values) =>
            Append(string.Join<T>(separator, values));

        public StringBuilder AppendJoin<T>(char separator, IEnumerable<T> values) =>
            Append(string.Join<T>(separator, values));

        public StringBuilder Insert<T>(int index, T value) => Insert(index, Mvm.Text.Of<T>(value));
        public StringBuilder Insert(int index, char[] value) => Insert(index, new string(value));

        public StringBuilder Insert(int index, string value, int count)
        {
            while (count-- > 0) Insert(index, value);
            return this;
        }

        public StringBuilder Insert(int index, string value)
        {
            Errors.CheckIndex(index, length + 1);
            if (value == null) return this;
            if (length + value.Length > chars.Length) chars = Arrays.Grown<char>(chars, length, length + value.Length);
            Arrays.Copy<char>(chars, index, chars, index + value.Length, length - index);
            value.CopyTo(0, chars, index, value.Length);
            length += value.Length;
            return this;
        }

        public StringBuilder Remove(int startIndex, int length)
        {
            Errors.CheckRange(startIndex, length, this.length);
            this.length -= length;
            Arrays.Copy<char>(chars, startIndex + length, chars, startIndex, this.length - startIndex);
            return this;
        }

        public StringBuilder Replace(char oldChar, char newChar) => Replace(oldChar.ToString(), newChar.ToString());

        public StringBuilder Replace(string oldValue, string newValue)
        {
            string replaced = ToString().Replace(oldValue, newValue);
            return Clear().Append(replaced);
        }

        public StringBuilder Clear() => Remove(0, length);
        public int EnsureCapacity(int capacity) => Math.Max(capacity, length);
        public bool Equals(StringBuilder sb) => sb != null && ToString() == sb.ToString();
        public override string ToString() => new string(chars, 0, length);
        public string ToString(int startIndex, int length) => ToString().Substring(startIndex, length);
    }
}
