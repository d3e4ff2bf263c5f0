// The collections from before generics, which older models still use.
using System.Collections.Generic;

namespace System.Collections
{
    public class ArrayList : List<object>
    {
        public ArrayList() { }
        public ArrayList(int capacity) : base(capacity) { }
        public ArrayList(ICollection c) { AddRange(c); }

        public new int Add(object value)
        {
            base.Add(value);
            return Count - 1;
        }

        public void AddRange(ICollection c) { base.AddRange(Linq.Enumerable.Cast<object>(c)); }
        public object Clone() => new ArrayList(this);
    }

    public sealed class BitArray : ICollection
    {
        bool[] bits;

        public BitArray(bool[] values) { bits = (bool[])values.Clone(); }

        public BitArray(int length, bool defaultValue = false)
        {
            Length = length;
            SetAll(defaultValue);
        }

        public bool this[int index]
        {
            get { return Get(index); }
            set { Set(index, value); }
        }

        public int Length
        {
            get { return bits.Length; }
            set { Array.Resize(ref bits, value); }
        }

        public int Count => Length;

        public bool Get(int index)
        {
            Mvm.Errors.CheckIndex(index, Length);
            return bits[index];
        }

        public void Set(int index, bool value)
        {
            Mvm.Errors.CheckIndex(index, Length);
            bits[index] = value;
        }

        public void SetAll(bool value) { Array.Fill(bits, value); }
        public bool HasAnySet() => Array.IndexOf(bits, true) >= 0;
        public bool HasAllSet() => Array.IndexOf(bits, false) < 0;
        public BitArray Not() => Combine(this, (a, b) => !a);
        public BitArray And(BitArray value) => Combine(value, (a, b) => a & b);
        public BitArray Or(BitArray value) => Combine(value, (a, b) => a | b);
        public BitArray Xor(BitArray value) => Combine(value, (a, b) => a ^ b);
        public object Clone() => new BitArray(bits);
        public IEnumerator GetEnumerator() => bits.GetEnumerator();

        BitArray Combine(BitArray other, Func<bool, bool, bool> combine)
        {
            if (other.Length != Length) throw new ArgumentException("Array lengths must be the same.");
            for (int i = 0; i < Length; i++) bits[i] = combine(bits[i], other.bits[i]);
            return this;
        }
    }
}
