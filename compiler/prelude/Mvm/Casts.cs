// The slow parts of the type tests that the compiler emits.
using System;

namespace Mvm
{
    internal static class Casts
    {
        internal static void Fail(object value, int wanted)
        {
            throw new InvalidCastException(
                "Unable to cast object of type '" + NameOf(value.GetType()) + "' to type '" + NameOf(new Type(wanted)) + "'.");
        }

        /// <summary>An enum may be unboxed as its underlying type, and the other way round.</summary>
        internal static void CheckUnboxing(object value, int wanted)
        {
            int actual = Vm.TypeIdOf(value);
            if (!IsEnumOver(wanted, actual) && !IsEnumOver(actual, wanted)) Fail(value, wanted);
        }

        internal static void CheckExactArray(object array, int wanted)
        {
            if (Vm.TypeIdOf(array) != wanted) throw new ArrayTypeMismatchException();
        }

        /// <summary>A nested type is named without those around it.</summary>
        static string NameOf(Type type) => type.FullName.IndexOf('+') < 0 ? type.FullName : type.Name;

        static bool IsEnumOver(int type, int underlying) => new Type(type).IsEnum && Enums.Accepts(type, underlying);
    }
}
