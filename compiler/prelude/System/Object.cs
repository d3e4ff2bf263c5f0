// The roots of the type hierarchy, and the interfaces that every kind of value may have.
using Mvm;

namespace System
{
    public class Object
    {
        public Object() { }

        public virtual bool Equals(object obj) => this == obj;
        public virtual int GetHashCode() => Identity.Hash(this);
        public virtual string ToString() => GetType().ToString();
        public Type GetType() => new Type(Vm.TypeIdOf(this));

        [Native("object.clone")]
        protected extern object MemberwiseClone();

        public static bool Equals(object objA, object objB) =>
            objA == objB || (objA != null && objB != null && objA.Equals(objB));

        public static bool ReferenceEquals(object objA, object objB) => objA == objB;
    }

    public abstract class ValueType
    {
        public override bool Equals(object obj) => Vm.Equal<object>(this, obj);
        public override int GetHashCode() => Vm.ContentHash(this);
    }

    public struct Void { }

    public abstract class Attribute { }

    public interface IDisposable { void Dispose(); }

    public interface ICloneable { object Clone(); }

    public interface IComparable { int CompareTo(object obj); }

    public interface IComparable<in T> { int CompareTo(T other); }

    public interface IEquatable<T> { bool Equals(T other); }

    public interface IFormatProvider { }

    public interface IFormattable { string ToString(string format, IFormatProvider formatProvider); }
}

namespace Mvm
{
    internal static class Identity
    {
        /// <summary>One value per class: a hash of the address would differ between equal states.</summary>
        internal static int Hash(object target) => (Vm.TypeIdOf(target) + 1) * 1540483477 & int.MaxValue;

        /// <summary>Only for hash indexes, which are never state.</summary>
        internal static int Address(object target) => (int)(Vm.As<object, long>(target) >> 3);
    }
}
