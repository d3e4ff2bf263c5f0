// Writes out all that an object reaches, so that two states are the same if their texts are.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

class StateKey(bool seesOrder)
{
    const BindingFlags Own = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

    readonly Dictionary<object, int> numbers = new(ReferenceEqualityComparer.Instance);

    /// <param name="declared">The type of the variable, which tells a box from a struct.</param>
    public string Of(object value, Type declared)
    {
        if (value == null) return "null";
        var type = value.GetType();
        if (type.IsPrimitive || value is string or decimal) return $"{type.Name}'{value}'";
        var isRecord = type.GetMethod("<Clone>$") != null;
        if (!declared.IsValueType && !isRecord && !numbers.TryAdd(value, numbers.Count)) return $"#{numbers[value]}";
        return $"{type}({string.Join(',', Parts(value, type))})";
    }

    IEnumerable<string> Parts(object value, Type type)
    {
        if (value is not IEnumerable items) return Fields(type).Select(field => Of(field.GetValue(value), field.FieldType));
        var element = type.GetInterface("IEnumerable`1").GenericTypeArguments[0];
        var parts = items.Cast<object>().Select(item => Of(item, element));
        if (value is IList) return parts;
        return seesOrder ? parts.Concat(FreeSlots(value)) : parts.Order(StringComparer.Ordinal);
    }

    static IEnumerable<FieldInfo> Fields(Type type) => type == null ? [] : Fields(type.BaseType).Concat(type.GetFields(Own));

    static object Field(object owner, string name) => owner.GetType().GetField(name, Own | BindingFlags.IgnoreCase).GetValue(owner);

    /// <summary>They decide where a set or a dictionary puts its next entries. Their links are below -1.</summary>
    static IEnumerable<string> FreeSlots(object table)
    {
        var entries = ((Array)Field(table, "_entries"))?.Cast<object>().Take((int)Field(table, "_count")) ?? [];
        var links = entries.Select(entry => Math.Min((int)Field(entry, "next"), -1));
        return links.Append((int)Field(table, "_freeCount") > 0 ? (int)Field(table, "_freeList") : -1).Select(link => $"{link}");
    }
}
