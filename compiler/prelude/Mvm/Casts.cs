// What a cast does once its object has turned out not to be of the wanted type.
using System;

namespace Mvm
{
    internal static class Casts
    {
        internal static void Fail(object value, int wanted)
        {
            string actual = value.GetType().FullName;
            throw new InvalidCastException(
                "Unable to cast object of type '" + actual + "' to type '" + new Type(wanted).FullName + "'.");
        }

        /// <summary>An enum may be unboxed as its underlying type, and the other way round.</summary>
        internal static void CheckUnboxing(object value, int wanted)
        {
            int actual = Vm.TypeIdOf(value);
            if (!IsEnumOver(wanted, actual) && !IsEnumOver(actual, wanted)) Fail(value, wanted);
        }

        static bool IsEnumOver(int type, int underlying) => new Type(type).IsEnum && Enums.Accepts(type, underlying);
    }
}
