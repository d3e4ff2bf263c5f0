// Treiber's lock-free stack under three threads. State: linked nodes that the threads alias.
using Microsoft.Modeling;

class Node
{
    public int Value;
    public Node Next;
}

enum Phase { Idle, Reading, Swapping }

class Worker
{
    public Phase Phase;
    public Node Pushing, Seen;
}

static class Model
{
    const int Size = 4;

    static Node top;
    static int nodes;
    static readonly Worker[] workers = { new Worker(), new Worker(), new Worker() };

    static Worker In(int thread, Phase phase, Phase next)
    {
        Worker worker = workers[thread];
        Condition.IsTrue(worker.Phase == phase);
        worker.Phase = next;
        return worker;
    }

    [Rule]
    static void BeginPush(int thread, int value)
    {
        Condition.IsTrue(nodes < Size);
        In(thread, Phase.Idle, Phase.Reading).Pushing = new Node { Value = value };
        nodes++;
    }

    [Rule]
    static void BeginPop(int thread) => In(thread, Phase.Idle, Phase.Reading);

    [Rule]
    static void ReadTop(int thread)
    {
        Worker worker = In(thread, Phase.Reading, Phase.Swapping);
        worker.Seen = top;
    }

    [Rule]
    static void Swap(int thread)
    {
        Worker worker = In(thread, Phase.Swapping, Phase.Idle);
        if (worker.Seen != top) worker.Phase = Phase.Reading;
        else if (worker.Pushing != null)
        {
            worker.Pushing.Next = top;
            top = worker.Pushing;
            worker.Pushing = null;
        }
        else if (top != null)
        {
            top = top.Next;
            nodes--;
        }
        worker.Seen = null;
    }

    [StateInvariant]
    static bool NoNodeIsLost()
    {
        int found = 0;
        for (Node node = top; node != null; node = node.Next) found++;
        foreach (Worker worker in workers)
            if (worker.Pushing != null) found++;
        return found == nodes;
    }
}
