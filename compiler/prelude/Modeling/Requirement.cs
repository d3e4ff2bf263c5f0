// Marks the running step with the requirements that it covers.
using Mvm;

namespace Microsoft.Modeling
{
    public static class Requirement
    {
        public static void Capture(string id) => Record(id, false);
        public static void AssumeCaptured(string id) => Record(id, true);

        [Native("requirement.capture")]
        static extern void Record(string id, bool assumed);
    }
}
