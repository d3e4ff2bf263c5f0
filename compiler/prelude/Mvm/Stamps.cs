// How an enumerator that a state holds notices a change of its collection.
//
// A version counter would make every state new. So a collection also takes a new object, its stamp, at
// each change, and a state says only whether the enumerator has the same one. Other programs skip all this.
namespace Mvm
{
    internal static class Stamps
    {
        [Stamp]
        internal static object New() => new Stamp();

        [Stamp]
        internal static void Check(object seen, object present)
        {
            if (seen != present) throw Errors.Modified();
        }

        sealed class Stamp { }
    }

    /// <summary>What an iterator remembers of its collection.</summary>
    internal struct Revision
    {
        [Transient] internal int Version;
        [Stamp] internal object Stamp;
    }
}
