// PriorityQueue: a heap with four children a node, so that ties leave in .NET's order.
using Mvm;

namespace System.Collections.Generic
{
    public class PriorityQueue<E, P>
    {
        const int Children = 4;

        readonly List<(E Element, P Priority)> heap = new List<(E, P)>();
        readonly OrderOf<P> order;

        public PriorityQueue(IComparer<P> comparer = null) { order = new OrderOf<P>(comparer); }
        public PriorityQueue(int initialCapacity, IComparer<P> comparer = null) : this(comparer) { }

        public int Count => heap.Count;
        public IReadOnlyCollection<(E Element, P Priority)> UnorderedItems => heap.AsReadOnly();
        public void Clear() { heap.Clear(); }
        public E Peek() => Count > 0 ? heap[0].Element : throw new InvalidOperationException("Queue empty.");

        public void Enqueue(E element, P priority)
        {
            heap.Add((element, priority));
            for (int node = Count - 1; node > 0 && Precedes(node, (node - 1) / Children); node = (node - 1) / Children)
                Swap(node, (node - 1) / Children);
        }

        public E Dequeue()
        {
            E first = Peek();
            Swap(0, Count - 1);
            heap.RemoveAt(Count - 1);
            for (int node = 0, child = 1; child < Count; node = child, child = node * Children + 1)
            {
                for (int other = child + 1, end = Math.Min(child + Children, Count); other < end; other++)
                    if (Precedes(other, child)) child = other;
                if (!Precedes(child, node)) break;
                Swap(node, child);
            }
            return first;
        }

        public bool TryPeek(out E element, out P priority)
        {
            (element, priority) = Count > 0 ? heap[0] : default((E, P));
            return Count > 0;
        }

        public bool TryDequeue(out E element, out P priority)
        {
            if (!TryPeek(out element, out priority)) return false;
            Dequeue();
            return true;
        }

        bool Precedes(int a, int b) => order.Compare(heap[a].Priority, heap[b].Priority) < 0;
        void Swap(int a, int b) { Arrays.Swap(heap.items, a, b); }
    }
}
