// LinkedList<T> and its nodes.
using Mvm;

namespace System.Collections.Generic
{
    public sealed class LinkedListNode<T>
    {
        public LinkedListNode(T value) { Value = value; }

        public T Value { get; set; }
        public LinkedList<T> List { get; internal set; }
        public LinkedListNode<T> Next { get; internal set; }
        public LinkedListNode<T> Previous { get; internal set; }
    }

    public class LinkedList<T> : ICollection<T>, IReadOnlyCollection<T>
    {
        [Transient] int version;
        [Stamp] object stamp = Stamps.New();

        public LinkedList() { }
        public LinkedList(IEnumerable<T> collection) { foreach (T item in collection) AddLast(item); }

        public int Count { get; private set; }
        public LinkedListNode<T> First { get; private set; }
        public LinkedListNode<T> Last { get; private set; }

        public LinkedListNode<T> AddFirst(T value) => Link(null, new LinkedListNode<T>(value), First);
        public LinkedListNode<T> AddLast(T value) => Link(Last, new LinkedListNode<T>(value), null);

        public LinkedListNode<T> AddAfter(LinkedListNode<T> node, T value) =>
            Link(Own(node), new LinkedListNode<T>(value), node.Next);

        public LinkedListNode<T> AddBefore(LinkedListNode<T> node, T value) =>
            Link(Own(node).Previous, new LinkedListNode<T>(value), node);

        public void AddFirst(LinkedListNode<T> node) { Link(null, node, First); }
        public void AddLast(LinkedListNode<T> node) { Link(Last, node, null); }
        public void AddAfter(LinkedListNode<T> node, LinkedListNode<T> newNode) { Link(Own(node), newNode, node.Next); }

        public void AddBefore(LinkedListNode<T> node, LinkedListNode<T> newNode)
        {
            Link(Own(node).Previous, newNode, node);
        }

        public void RemoveFirst() { Remove(First ?? throw Empty()); }
        public void RemoveLast() { Remove(Last ?? throw Empty()); }
        public void Clear() { while (Count > 0) RemoveLast(); }

        public bool Remove(T value)
        {
            LinkedListNode<T> node = Find(value);
            if (node != null) Remove(node);
            return node != null;
        }

        public void Remove(LinkedListNode<T> node)
        {
            Join(Own(node).Previous, node.Next);
            node.List = null;
            node.Next = node.Previous = null;
            Count--;
        }

        public bool Contains(T value) => Find(value) != null;

        public LinkedListNode<T> Find(T value)
        {
            LinkedListNode<T> node = First;
            while (node != null && !Equality.Equal<T>(node.Value, value)) node = node.Next;
            return node;
        }

        public LinkedListNode<T> FindLast(T value)
        {
            LinkedListNode<T> node = Last;
            while (node != null && !Equality.Equal<T>(node.Value, value)) node = node.Previous;
            return node;
        }

        public void CopyTo(T[] array, int index) { foreach (T item in this) array[index++] = item; }

        public IEnumerator<T> GetEnumerator()
        {
            var expected = new Revision { Version = version, Stamp = stamp };
            for (LinkedListNode<T> node = First; node != null; node = node.Next)
            {
                yield return node.Value;
                if (version != expected.Version) throw Errors.Modified();
                Stamps.Check(expected.Stamp, stamp);
            }
        }

        [Stamp]
        void Restamp() { stamp = Stamps.New(); }

        bool ICollection<T>.IsReadOnly => false;
        void ICollection<T>.Add(T item) { AddLast(item); }
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        static Exception Empty() => new InvalidOperationException("The LinkedList is empty.");

        LinkedListNode<T> Own(LinkedListNode<T> node)
        {
            Errors.CheckNotNull(node, "node");
            return node.List == this
                ? node
                : throw new InvalidOperationException("The LinkedList node does not belong to current LinkedList.");
        }

        LinkedListNode<T> Link(LinkedListNode<T> before, LinkedListNode<T> node, LinkedListNode<T> after)
        {
            if (node.List != null)
                throw new InvalidOperationException("The LinkedList node already belongs to a LinkedList.");
            node.List = this;
            Join(before, node);
            Join(node, after);
            Count++;
            return node;
        }

        void Join(LinkedListNode<T> before, LinkedListNode<T> after)
        {
            if (before == null) First = after;
            else before.Next = after;
            if (after == null) Last = before;
            else after.Previous = before;
            version++;
            Restamp();
        }
    }
}
