// The compiler's intrinsics, which it expands in line, and the attributes that tie the library to the VM.
using System;

namespace Mvm
{
    internal static class Vm
    {
        /// <summary>A collection of at most this many elements is searched from its start.</summary>
        internal const int ScanLimit = 8;

        /// <summary>Ends the step as disabled.</summary>
        internal static extern void Disable();

        // The fixed equality and order: by content for values, by identity for other objects.
        internal static extern bool Equal<T>(T a, T b);
        internal static extern int Compare<T>(T a, T b);

        /// <summary>A sequence, set or map seen as an array.</summary>
        internal static extern T[] Items<T>(object collection);
        internal static extern C NewItems<C, T>(int count);

        /// <summary>The same words under another type.</summary>
        internal static extern TTo As<TFrom, TTo>(TFrom value);

        // Constants of each instantiation. A branch that one rules out is not compiled.
        internal static extern bool IsValueType<T>();
        internal static extern bool IsPrimitive<T>();
        internal static extern bool IsInteger<T>();
        internal static extern bool IsNullable<T>();
        internal static extern bool IsRecordClass<T>();
        internal static extern bool MayHoldObjects<T>();
        internal static extern bool Is<A, B>();
        internal static extern int TypeId<T>();
        internal static extern int TypeIdOf(object value);

        // Constants of the linked program.
        /// <summary>Whether code that can run sees the order of a table with these entries.</summary>
        internal static extern bool IsOrderSeen<TEntry>();
        /// <summary>Whether a T may hold an object whose `Equals` or `GetHashCode` is not that of its identity.</summary>
        internal static extern bool HashMayChange<T>();
        internal static extern bool MayBeState<T>();

        // What the linker needs to know about a table with these entries.
        /// <summary>The calling method shows their order.</summary>
        internal static extern void ShowOrder<TEntry>();
        /// <summary>The calling method shows their order to the delegates that it calls, if those can tell.</summary>
        internal static extern void Sweep<TEntry>();
        /// <summary>The calling method adds one.</summary>
        internal static extern void Grow<TEntry>();

        internal static extern D Multicast<D>(D[] parts);
        /// <summary>Null unless the delegate is multicast.</summary>
        internal static extern D[] Parts<D>(D combined);

        [Native("open.is_open")]
        internal static extern bool IsOpen<T>(T value);

        /// <summary>Whether an open value has too many values to list, and the step will give it none.</summary>
        [Native("open.stays_open")]
        internal static extern bool StaysOpen<T>(T value);

        /// <summary>Agrees with Equal, and is the same in every run.</summary>
        [Native("object.content_hash")]
        internal static extern int ContentHash(object value);
    }

    /// <summary>The method is the Rust function of this name.</summary>
    internal sealed class NativeAttribute : Attribute
    {
        public NativeAttribute(string name) { }
    }

    /// <summary>The struct is a registered native type, whose fields are opaque words.</summary>
    internal sealed class NativeValueAttribute : Attribute { }

    /// <summary>"Value" compares by content; "Sequence", "Set" and "Map" are also laid out as arrays.</summary>
    internal sealed class ShapeAttribute : Attribute
    {
        public ShapeAttribute(string shape) { }
    }

    /// <summary>The method is a pure function of immutable values.</summary>
    internal sealed class MemoizeAttribute : Attribute { }

    /// <summary>The memoised method reads or changes only the member whose key is its first argument.</summary>
    internal sealed class ByKeyAttribute : Attribute { }

    /// <summary>The field is no part of the state, and is zero after a restore.</summary>
    internal sealed class TransientAttribute : Attribute { }

    /// <summary>
    /// On a field: it is state only if a state may hold a struct with such a field, which is an enumerator.
    /// On a method: otherwise it is not called, and gives null.
    /// </summary>
    internal sealed class StampAttribute : Attribute { }

    /// <summary>The method or class, and all that the library does for it, writes nothing that its caller could notice.</summary>
    internal sealed class ScratchAttribute : Attribute { }

    /// <summary>Only as many elements of the array are state as the named field says.</summary>
    internal sealed class LivePrefixAttribute : Attribute
    {
        public LivePrefixAttribute(string count) { }
    }
}
