// The collection types that the adapter's signatures name. Delete this file if your project has them.

// mvm has its own, and reads this file too if it lies below the model.
#if !MVM
namespace Microsoft.Modeling
{
    using System.Collections.Generic;

    public class Sequence<T> : List<T>
    {
        public Sequence() { }

        public Sequence(IEnumerable<T> items) : base(items) { }
    }

    public class Set<T> : HashSet<T>
    {
        public Set() { }

        public Set(IEnumerable<T> items) : base(items) { }
    }

    public class Map<TKey, TValue> : Dictionary<TKey, TValue>
    {
        public Map() { }

        public Map(IEnumerable<KeyValuePair<TKey, TValue>> entries)
        {
            foreach (var entry in entries) Add(entry.Key, entry.Value);
        }
    }
}
#endif
