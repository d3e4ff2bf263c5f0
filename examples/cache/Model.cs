using Microsoft.Modeling;

// A cache that evicts the entry which was used least recently, and tells of each eviction.
namespace Caching
{
    public struct Entry
    {
        public int Key;
        public string Value;
    }

    static class Model
    {
        const int Capacity = 2;

        // The least recently used comes first.
        static Sequence<Entry> entries = new Sequence<Entry>();
        static Sequence<Entry> evicted = new Sequence<Entry>();

        [AcceptingStateCondition]
        static bool Settled => evicted.Count == 0;

        [Rule]
        static void Put(int key, string value)
        {
            Take(key);
            if (entries.Count == Capacity)
            {
                Requirement.Capture("A full cache evicts the least recently used entry");
                Evict(0);
            }
            entries = entries.Add(new Entry { Key = key, Value = value });
        }

        [Rule]
        static bool TryGet(int key, out string value)
        {
            value = Take(key);
            if (value == null) return false;
            Requirement.Capture("Reading an entry counts as using it");
            entries = entries.Add(new Entry { Key = key, Value = value });
            return true;
        }

        [Rule]
        static bool Remove(int key) => Take(key) != null;

        [Rule]
        static Set<int> Keys()
        {
            Condition.IsTrue(Settled);
            var keys = new Set<int>();
            foreach (Entry entry in entries) keys = keys.Add(entry.Key);
            return keys;
        }

        [Rule]
        static void Clear()
        {
            Condition.IsTrue(Settled);
            while (entries.Count > 0) Evict(0);
        }

        // Which entry goes is the cache's choice, and only the event tells.
        [Rule]
        static void Shed()
        {
            Condition.IsTrue(Settled && entries.Count > 0);
            Evict(entries.Count > 1 && Choice.Some<bool>() ? 1 : 0);
        }

        [Rule]
        static void Evicted(int key, string value)
        {
            Condition.IsTrue(evicted.Count > 0 && key == evicted[0].Key && value == evicted[0].Value);
            evicted = evicted.RemoveAt(0);
        }

        static string Take(int key)
        {
            Condition.IsTrue(Settled);
            foreach (Entry entry in entries)
            {
                if (entry.Key != key) continue;
                entries = entries.Remove(entry);
                return entry.Value;
            }
            return null;
        }

        static void Evict(int index)
        {
            evicted = evicted.Add(entries[index]);
            entries = entries.RemoveAt(index);
        }
    }
}
