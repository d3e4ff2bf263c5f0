// Pages on their way through review, sliced by a scenario. State: strings in Dictionary and HashSet.
using System.Collections.Generic;
using System.Linq;
using Microsoft.Modeling;

static class Model
{
    const int Size = 6;

    static readonly Dictionary<string, string> status = new Dictionary<string, string>();
    static readonly Dictionary<string, string> editor = new Dictionary<string, string>();
    static readonly HashSet<string> live = new HashSet<string>();
    static bool open;

    static IEnumerable<string> Pages => Enumerable.Range(1, Size).Select(number => "page" + number);

    static void Move(string page, string from, string to)
    {
        Condition.IsTrue(open && status.TryGetValue(page, out string current) && current == from);
        status[page] = to;
    }

    [Rule]
    static void Open() => open = true;

    [Rule]
    static void Close()
    {
        Condition.IsTrue(status.Count == 0);
        open = false;
    }

    [Rule]
    static void Draft([Domain("Pages")] string page)
    {
        Condition.IsFalse(status.ContainsKey(page));
        status[page] = "draft";
    }

    [Rule]
    static void Assign([Domain("Pages")] string page, string user)
    {
        Move(page, "draft", "editing");
        editor[page] = user;
    }

    [Rule]
    static void Submit([Domain("Pages")] string page) => Move(page, "editing", "submitted");

    [Rule]
    static void Review([Domain("Pages")] string page, bool approved)
    {
        Move(page, "submitted", approved ? "approved" : "draft");
        editor.Remove(page);
    }

    [Rule]
    static void Publish([Domain("Pages")] string page)
    {
        Move(page, "approved", "draft");
        live.Add(page);
    }

    [Rule]
    static void Archive([Domain("Pages")] string page)
    {
        Move(page, "draft", "archived");
        status.Remove(page);
        live.Remove(page);
    }

    [StateInvariant]
    static bool OnlyKnownPagesHaveEditors() => editor.Count <= status.Count && live.Count <= status.Count;
}
