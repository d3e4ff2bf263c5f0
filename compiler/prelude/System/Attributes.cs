// Attributes that models commonly name. Only Flags has an effect.
namespace System
{
    public sealed class FlagsAttribute : Attribute { }

    public sealed class SerializableAttribute : Attribute { }

    public sealed class ObsoleteAttribute : Attribute
    {
        public ObsoleteAttribute(string message = null, bool error = false) { }
    }
}
