// The attributes that mark rules, conditions and other parts of a model program.
using System;

namespace Microsoft.Modeling
{
    public enum ParameterExpansionPoint { OnExit, OnEntry, OnBranch, None }

    public sealed class RuleAttribute : Attribute
    {
        public string Action { get; set; }
        public string ModeTransition { get; set; }
        public ParameterExpansionPoint DefaultParameterExpansionPoint { get; set; }
    }

    public sealed class DomainAttribute : Attribute
    {
        public DomainAttribute(string domain) { }
    }

    public sealed class FeatureAttribute : Attribute
    {
        public FeatureAttribute(string name) { }
    }

    public sealed class TypeBindingAttribute : Attribute
    {
        public TypeBindingAttribute(string implementationType) { }
    }

    public sealed class InitialModeAttribute : Attribute
    {
        public InitialModeAttribute(string tags) { }
    }

    public sealed class AcceptingModeAttribute : Attribute
    {
        public AcceptingModeAttribute(string tags) { }
    }

    public sealed class ErrorModeAttribute : Attribute
    {
        public ErrorModeAttribute(string tags) { }
    }

    public sealed class AcceptingStateConditionAttribute : Attribute { }

    public sealed class ProbeAttribute : Attribute { }

    public sealed class StateFilterAttribute : Attribute { }

    public sealed class StateInvariantAttribute : Attribute { }

    public sealed class ModelingAssemblyAttribute : Attribute { }

    public sealed class UntrackedAttribute : Attribute { }
}

namespace Microsoft.Xrt.Runtime
{
    public sealed class NativeTypeAttribute : Attribute
    {
        public NativeTypeAttribute(string typeName) { }
        public NativeTypeAttribute(Type type) { }
    }
}
