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
        public void TrimToSize() { }
        public object Clone() => new ArrayList(this);
    }

    public class Queue : Queue<object>
    {
        public Queue(int capacity = 0) : base(capacity) { }
        public Queue(ICollection col) : base(Linq.Enumerable.Cast<object>(col)) { }

        public object Clone() => new Queue(this);
    }

    public class Stack : Stack<object>
    {
        public Stack(int initialCapacity = 0) : base(initialCapacity) { }
        public Stack(ICollection col) : base(Linq.Enumerable.Cast<object>(col)) { }

        public object Clone() => new Stack(new Stack(this));
    }

    public struct DictionaryEntry
    {
        public DictionaryEntry(object key, object value)
        {
            Key = key;
            Value = value;
        }

        public object Key { get; set; }
        public object Value { get; set; }
    }

    // .NET promises no order for it, so it has that of a Dictionary.
    public class Hashtable : ICollection
    {
        readonly Dictionary<object, object> entries = new Dictionary<object, object>();

        public Hashtable(int capacity = 0) { }
        public Hashtable(Hashtable d) { entries = new Dictionary<object, object>(d.entries); }

        public object this[object key]
        {
            get { return entries.GetValueOrDefault(key); }
            set { entries[key] = value; }
        }

        public int Count => entries.Count;
        public ICollection Keys => new List<object>(entries.Keys);
        public ICollection Values => new List<object>(entries.Values);
        public bool Contains(object key) => entries.ContainsKey(key);
        public bool ContainsKey(object key) => entries.ContainsKey(key);
        public bool ContainsValue(object value) => entries.ContainsValue(value);
        public void Add(object key, object value) { entries.Add(key, value); }
        public void Remove(object key) { entries.Remove(key); }
        public void Clear() { entries.Clear(); }
        public object Clone() => new Hashtable(this);

        public IEnumerator GetEnumerator()
        {
            foreach (KeyValuePair<object, object> pair in entries) yield return new DictionaryEntry(pair.Key, pair.Value);
        }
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
