// The base of all delegates, and their combination.
using Mvm;

namespace System
{
    public abstract class Delegate
    {
        public override bool Equals(object obj) => SameCall(this, obj);
        public override int GetHashCode() => Vm.TypeIdOf(this);
        public static bool operator ==(Delegate d1, Delegate d2) => SameCall(d1, d2);
        public static bool operator !=(Delegate d1, Delegate d2) => !SameCall(d1, d2);

        /// <summary>Whether both have one class and the same target, or the same parts.</summary>
        [Native("delegate.equal")]
        internal static extern bool SameCall(object a, object b);
    }

    public abstract class MulticastDelegate : Delegate { }

    public static class DelegateExtensions
    {
        // An extension, since taking a delegate apart needs its type.
        public static Delegate[] GetInvocationList<D>(this D combined) where D : Delegate =>
            Array.ConvertAll<D, Delegate>(Delegates.Parts<D>(combined), part => part);
    }
}

namespace Mvm
{
    internal static class Delegates
    {
        internal static D Combine<D>(D first, D second)
        {
            if (first == null) return second;
            if (second == null) return first;
            D[] head = Parts<D>(first), tail = Parts<D>(second), all = new D[head.Length + tail.Length];
            Arrays.Copy<D>(head, 0, all, 0, head.Length);
            Arrays.Copy<D>(tail, 0, all, head.Length, tail.Length);
            return Vm.Multicast<D>(all);
        }

        /// <summary>Takes out the last run of calls that equals `removed`.</summary>
        internal static D Remove<D>(D source, D removed)
        {
            if (source == null || removed == null) return source;
            D[] all = Parts<D>(source), run = Parts<D>(removed);
            for (int start = all.Length - run.Length; start >= 0; start--)
            {
                int matched = 0;
                while (matched < run.Length && System.Delegate.SameCall(all[start + matched], run[matched])) matched++;
                if (matched < run.Length) continue;
                D[] rest = Arrays.Slice<D>(all, 0, all.Length - run.Length);
                Arrays.Copy<D>(all, start + run.Length, rest, start, rest.Length - start);
                return rest.Length == 0 ? default(D) : rest.Length == 1 ? rest[0] : Vm.Multicast<D>(rest);
            }
            return source;
        }

        internal static D[] Parts<D>(D combined) => Vm.Parts<D>(combined) ?? new D[] { combined };
    }
}
