// A breadth-first search of a generated model program, which shares nothing with mvm's.
// A state is the path to it: each step replays that path on a new instance of the model.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Microsoft.Modeling;

class Search(Type model, bool seesOrder)
{
    const BindingFlags Members = BindingFlags.Instance | BindingFlags.NonPublic;
    const int Error = -1;

    /// <summary>A rule, with the position of its argument among all values of its action.</summary>
    record Move(MethodInfo Rule, int Choice)
    {
        public string Action => Rule.GetCustomAttribute<RuleAttribute>().Action?.Split('(')[0] ?? Rule.Name;
    }

    readonly List<Move[]> paths = [];
    readonly Dictionary<string, int> numbers = [];
    readonly List<(int Source, string Action, int Target)> transitions = [];
    readonly Dictionary<int, string> views = new() { [Error] = "error" };

    /// <summary>The line that tests/src/fuzz/oracle.rs describes.</summary>
    public string Run()
    {
        var moves = Marked<RuleAttribute>()
            .SelectMany(rule => Enumerable.Range(0, Rows(rule, Replay([])).Length).Select(choice => new Move(rule, choice)))
            .ToArray();
        Number(Replay([]), []);
        for (var source = 0; source < paths.Count; source++)
        {
            views[source] = "";
            foreach (var move in moves)
                if (Step(source, move) is int target) transitions.Add((source, move.Action, target));
        }
        var sights = transitions.Select(step => $"{views[step.Source]} -{step.Action}-> {views[step.Target]}\n")
            .Distinct().Order(StringComparer.Ordinal).ToArray();
        var digest = string.Concat(sights).Aggregate(0x811c9dc5, (hash, letter) => (hash ^ letter) * 0x01000193);
        var counts = seesOrder ? "" : $"{paths.Count} states, {transitions.Count} transitions, ";
        return $"{counts}{sights.Length} sights {digest:x8}";
    }

    /// <summary>The state that a move leads to, or null if it is not enabled.</summary>
    int? Step(int source, Move move)
    {
        var state = Replay(paths[source]);
        var row = Rows(move.Rule, state)[move.Choice];
        var domain = move.Rule.GetParameters().FirstOrDefault()?.GetCustomAttribute<DomainAttribute>();
        if (domain != null && !Values(domain.Member, state).Contains(row[0])) return null;
        object result;
        try { result = Call(move.Rule, state, row); }
        catch (Disabled) { return null; }
        catch (SystemException) { return Error; }
        if (!Holds<StateFilterAttribute>(state)) return null;
        if (result is string view) views[source] = view;
        return Number(state, [.. paths[source], move]);
    }

    int Number(object state, Move[] path)
    {
        if (!Holds<StateInvariantAttribute>(state)) return Error;
        var key = new StateKey(seesOrder).Of(state, model);
        if (numbers.TryAdd(key, paths.Count)) paths.Add(path);
        return numbers[key];
    }

    object Replay(Move[] path)
    {
        var state = Activator.CreateInstance(model);
        foreach (var move in path) Call(move.Rule, state, Rows(move.Rule, state)[move.Choice]);
        return state;
    }

    object[][] Rows(MethodInfo rule, object state) => rule.Name switch
    {
        "Look" => [[]],
        "Put" => [.. Values("Values", state).Select(value => new[] { value })],
        _ => [[0], [1], [2]],
    };

    IEnumerable<object> Values(string member, object state) =>
        ((IEnumerable)model.GetProperty(member, Members).GetValue(state)).Cast<object>();

    IEnumerable<MethodInfo> Marked<A>() => model.GetMethods(Members).Where(method => method.IsDefined(typeof(A)));

    bool Holds<A>(object state) => Marked<A>().All(predicate => (bool)Call(predicate, state, []));

    static object Call(MethodInfo method, object state, object[] arguments) =>
        method.Invoke(state, BindingFlags.DoNotWrapExceptions, null, arguments, null);
}
