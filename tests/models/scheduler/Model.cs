// A pre-emptive priority scheduler. State: a list of job objects that come and go, chosen with LINQ.
using System.Collections.Generic;
using System.Linq;
using Microsoft.Modeling;

class Job
{
    public int Priority, Work;
}

static class Model
{
    const int Size = 8;

    static readonly List<Job> ready = new List<Job>();
    static readonly Job[] running = new Job[2];

    [Rule]
    static void Submit(int priority, int work)
    {
        Condition.IsTrue(ready.Count + running.Count(job => job != null) < Size);
        ready.Add(new Job { Priority = priority, Work = work });
    }

    [Rule]
    static void Dispatch(int core)
    {
        Condition.IsTrue(running[core] == null && ready.Any());
        int highest = ready.Max(job => job.Priority);
        running[core] = ready.First(job => job.Priority == highest);
        ready.Remove(running[core]);
    }

    [Rule]
    static void Tick(int core)
    {
        Condition.IsNotNull(running[core]);
        if (--running[core].Work == 0) running[core] = null;
    }

    [Rule]
    static void Preempt(int core)
    {
        Job current = running[core];
        Condition.IsTrue(current != null && ready.Any(job => job.Priority > current.Priority));
        ready.Insert(0, current);
        running[core] = null;
    }

    [StateInvariant]
    static bool NoJobRunsTwice() => running[0] == null || (running[0] != running[1] && !ready.Contains(running[0]));
}
