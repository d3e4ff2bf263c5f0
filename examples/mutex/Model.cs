using System.Linq;
using Microsoft.Modeling;

namespace Mutex
{
    enum Place { Outside, Looked, Inside }

    /// <summary>Workers share a lock. Looking at it and taking it are separate steps.</summary>
    static class Workers
    {
        static Place[] places = new Place[2];
        static bool isTaken;

        /// <summary>Set by the script: whether taking the lock fails if someone was quicker.</summary>
        public static bool ChecksAgain;

        [Rule]
        static void Look(int worker)
        {
            Condition.IsTrue(places[worker] == Place.Outside && !isTaken);
            places[worker] = Place.Looked;
        }

        [Rule]
        static bool Take(int worker)
        {
            Condition.IsTrue(places[worker] == Place.Looked);
            bool succeeds = !(ChecksAgain && isTaken);
            places[worker] = succeeds ? Place.Inside : Place.Outside;
            isTaken = true;
            return succeeds;
        }

        [Rule]
        static void Release(int worker)
        {
            Condition.IsTrue(places[worker] == Place.Inside);
            places[worker] = Place.Outside;
            isTaken = false;
        }

        [StateInvariant]
        static bool AtMostOneIsInside() => places.Count(place => place == Place.Inside) <= 1;
    }
}
