// A primary that ships its log to replicas over lossy queues. State: List, Queue and Dictionary.
using System.Collections.Generic;
using System.Linq;
using Microsoft.Modeling;

struct Write
{
    public int Number, Key, Value;
}

class Replica
{
    public readonly Queue<Write> Inbox = new Queue<Write>();
    public readonly Dictionary<int, int> Store = new Dictionary<int, int>();
    public int Applied;
}

static class Model
{
    const int Size = 4;
    const int InboxCapacity = 3;

    static readonly List<Write> log = new List<Write>();
    static readonly Replica[] replicas = { new Replica(), new Replica(), new Replica() };
    static int written;

    static IEnumerable<int> Replicas => Enumerable.Range(0, 3);

    [Rule]
    static void Put(int key, int value)
    {
        Condition.IsTrue(written < Size && replicas.All(replica => replica.Inbox.Count < InboxCapacity));
        var write = new Write { Number = written++, Key = key, Value = value };
        log.Add(write);
        foreach (Replica replica in replicas) replica.Inbox.Enqueue(write);
    }

    [Rule]
    static void Apply([Domain("Replicas")] int replica)
    {
        Replica own = replicas[replica];
        Condition.IsTrue(own.Inbox.Count > 0);
        Write write = own.Inbox.Dequeue();
        if (write.Number != own.Applied) return;
        own.Store[write.Key] = write.Value;
        own.Applied++;
    }

    [Rule]
    static void Drop([Domain("Replicas")] int replica)
    {
        Condition.IsTrue(replicas[replica].Inbox.Count > 0);
        replicas[replica].Inbox.Dequeue();
    }

    [Rule]
    static void Resend([Domain("Replicas")] int replica)
    {
        Replica own = replicas[replica];
        Condition.IsTrue(own.Applied < written && own.Inbox.Count == 0);
        own.Inbox.Enqueue(log.First(write => write.Number == own.Applied));
    }

    [Rule]
    static void Trim()
    {
        Condition.IsTrue(log.Count > 0 && replicas.All(replica => replica.Applied > log[0].Number));
        log.RemoveAt(0);
    }

    [StateInvariant]
    static bool NoReplicaIsAhead() => replicas.All(replica => replica.Applied <= written);
}
