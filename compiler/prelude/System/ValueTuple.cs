// The tuple of no items.
namespace System
{
    public partial struct ValueTuple : IEquatable<ValueTuple>
    {
        public bool Equals(ValueTuple other) => true;
        public override bool Equals(object obj) => obj is ValueTuple;
        public override int GetHashCode() => 0;
        public override string ToString() => "()";
    }
}
