// The groups that GroupBy makes of a sequence or a set.
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using Microsoft.Modeling;
using Mvm;

namespace Mvm
{
    public abstract class ValueGroup<K, T> : CompoundValue, IGrouping<K, T>
    {
        readonly K key;
        readonly ImmutableItems<T> members;

        internal ValueGroup(K key, ImmutableItems<T> members)
        {
            this.key = key;
            this.members = members;
        }

        public K Key => key;
        public int Count => members.Count;
        public IEnumerator<T> GetEnumerator() => members.GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => members.GetEnumerator();
    }
}

namespace Microsoft.Modeling
{
    public sealed class SequenceGroup<K, T> : ValueGroup<K, T>
    {
        internal SequenceGroup(K key, Sequence<T> members) : base(key, members) { }
    }

    public sealed class SetGroup<K, T> : ValueGroup<K, T>
    {
        internal SetGroup(K key, Set<T> members) : base(key, members) { }
    }
}
