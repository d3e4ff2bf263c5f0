// The base of immutable classes that compare by content.
using Mvm;

namespace Microsoft.Modeling
{
    [Shape("Value")]
    public abstract class CompoundValue
    {
        public sealed override bool Equals(object other) => Vm.Equal<object>(this, other);
        public sealed override int GetHashCode() => Vm.ContentHash(this);
        public override string ToString() => Text.Content(this);

        public static bool operator ==(CompoundValue a, CompoundValue b) => Vm.Equal<CompoundValue>(a, b);
        public static bool operator !=(CompoundValue a, CompoundValue b) => !Vm.Equal<CompoundValue>(a, b);
    }
}
