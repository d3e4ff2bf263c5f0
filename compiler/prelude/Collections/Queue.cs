// Queue<T> and Stack<T>. The state of each is its elements in order.
using Mvm;

namespace System.Collections.Generic
{
    public class Queue<T> : IReadOnlyCollection<T>, ICollection
    {
        [LivePrefix("end")] T[] items;
        int end;
        // Stays zero in a queue that may be state, where a moving start would split equal states.
        int start;
        [Transient] int version;
        [Stamp] object stamp = Stamps.New();

        public Queue() { items = new T[4]; }
        public Queue(int capacity) : this() { Errors.CheckNotNegative(capacity, "capacity"); }

        public Queue(IEnumerable<T> collection)
        {
            items = Arrays.From<T>(collection);
            end = items.Length;
        }

        public int Count => end - start;
        public bool Contains(T item) => Arrays.IndexOf<T>(items, item, start, end) >= 0;

        public void Enqueue(T item)
        {
            if (end == items.Length) items = Arrays.Grown<T>(items, end, 0);
            items[end++] = item;
            version++;
            Restamp();
        }

        public T Peek()
        {
            if (Count == 0) throw new InvalidOperationException("Queue empty.");
            return items[start];
        }

        public T Dequeue()
        {
            T head = Peek();
            int next = start + 1;
            if (Vm.MayBeState<Queue<T>>() || next > end / 2)
            {
                end -= next;
                Arrays.Copy<T>(items, next, items, 0, end);
                next = 0;
            }
            start = next;
            version++;
            Restamp();
            return head;
        }

        public bool TryPeek(out T result)
        {
            result = Count > 0 ? Peek() : default(T);
            return Count > 0;
        }

        public bool TryDequeue(out T result)
        {
            if (!TryPeek(out result)) return false;
            Dequeue();
            return true;
        }

        public void Clear()
        {
            start = 0;
            end = 0;
            version++;
            Restamp();
        }

        public T[] ToArray() => Arrays.Slice<T>(items, start, Count);
        public void CopyTo(T[] array, int arrayIndex) { Arrays.CopyChecked<T>(items, start, array, arrayIndex, Count); }
        public void TrimExcess() { }

        public Enumerator GetEnumerator() => new Enumerator(this);
        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        [Stamp]
        void Restamp() { stamp = Stamps.New(); }

        public struct Enumerator : IEnumerator<T>
        {
            readonly Queue<T> queue;
            [Transient] readonly int version;
            [Stamp] readonly object stamp;
            int index;

            internal Enumerator(Queue<T> queue)
            {
                this.queue = queue;
                version = queue.version;
                stamp = queue.stamp;
                index = queue.start - 1;
            }

            public T Current => queue.items[index];

            public bool MoveNext()
            {
                if (version != queue.version) throw Errors.Modified();
                Stamps.Check(stamp, queue.stamp);
                return ++index < queue.end;
            }

            public void Reset() { index = queue.start - 1; }
            public void Dispose() { }
            object IEnumerator.Current => Current;
        }
    }

    public class Stack<T> : IReadOnlyCollection<T>, ICollection
    {
        [LivePrefix("count")] T[] items;
        int count;
        [Transient] int version;
        [Stamp] object stamp = Stamps.New();

        public Stack() { items = new T[4]; }
        public Stack(int capacity) : this() { Errors.CheckNotNegative(capacity, "capacity"); }

        public Stack(IEnumerable<T> collection)
        {
            items = Arrays.From<T>(collection);
            count = items.Length;
        }

        public int Count => count;
        public bool Contains(T item) => Arrays.LastIndexOf<T>(items, item, count - 1) >= 0;

        public void Push(T item)
        {
            if (count == items.Length) items = Arrays.Grown<T>(items, count, 0);
            items[count++] = item;
            version++;
            Restamp();
        }

        public T Peek()
        {
            if (count == 0) throw new InvalidOperationException("Stack empty.");
            return items[count - 1];
        }

        public T Pop()
        {
            T top = Peek();
            count--;
            version++;
            Restamp();
            return top;
        }

        public bool TryPeek(out T result)
        {
            result = count > 0 ? Peek() : default(T);
            return count > 0;
        }

        public bool TryPop(out T result)
        {
            if (!TryPeek(out result)) return false;
            Pop();
            return true;
        }

        public void Clear()
        {
            count = 0;
            version++;
            Restamp();
        }

        public T[] ToArray()
        {
            T[] topFirst = Arrays.Slice<T>(items, 0, count);
            Arrays.Reverse<T>(topFirst, 0, count);
            return topFirst;
        }

        public void CopyTo(T[] array, int arrayIndex) { Arrays.CopyChecked<T>(ToArray(), 0, array, arrayIndex, count); }
        public void TrimExcess() { }

        public Enumerator GetEnumerator() => new Enumerator(this);
        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        [Stamp]
        void Restamp() { stamp = Stamps.New(); }

        public struct Enumerator : IEnumerator<T>
        {
            readonly Stack<T> stack;
            [Transient] readonly int version;
            [Stamp] readonly object stamp;
            int index;

            internal Enumerator(Stack<T> stack)
            {
                this.stack = stack;
                version = stack.version;
                stamp = stack.stamp;
                index = stack.count;
            }

            public T Current => stack.items[index];

            public bool MoveNext()
            {
                if (version != stack.version) throw Errors.Modified();
                Stamps.Check(stamp, stack.stamp);
                return --index >= 0;
            }

            public void Reset() { index = stack.count; }
            public void Dispose() { }
            object IEnumerator.Current => Current;
        }
    }
}
