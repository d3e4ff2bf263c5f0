// A view of the current state from inside the model.
using Mvm;

namespace Microsoft.Modeling.Xrt
{
    public static class State
    {
        public static Set<T> GetInstances<T>() => new Set<T>(Instances<T, T[]>());

        [Native("state.instances")]
        static extern TArray Instances<T, TArray>();
    }
}
