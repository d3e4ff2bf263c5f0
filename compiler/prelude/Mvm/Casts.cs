// What a cast does once its object has turned out not to be of the wanted type.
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

        /// <summary>A nested type is named without those around it.</summary>
        static string NameOf(Type type) => type.FullName.IndexOf('+') < 0 ? type.FullName : type.Name;

        static bool IsEnumOver(int type, int underlying) => new Type(type).IsEnum && Enums.Accepts(type, underlying);
    }
}
