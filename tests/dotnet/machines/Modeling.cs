// As much of the modeling library as a generated program in plain C# needs.
using System;
using System.Linq;

namespace Microsoft.Modeling;

class RuleAttribute : Attribute { public string Action { get; set; } }
class DomainAttribute(string member) : Attribute { public string Member => member; }
class StateInvariantAttribute : Attribute;
class StateFilterAttribute : Attribute;
class AcceptingStateConditionAttribute : Attribute;

class Disabled : Exception;

static class Condition
{
    public static void IsTrue(bool holds)
    {
        if (!holds) throw new Disabled();
    }

    public static void In<T>(T value, params T[] members) => IsTrue(members.Contains(value));
}
