// Single-decree Paxos. State: one large set of compound values, searched with LINQ.
using System.Collections.Generic;
using System.Linq;
using Microsoft.Modeling;

enum Kind { Prepare, Promise, Propose, Accepted }

class Message : CompoundValue
{
    public readonly Kind Kind;
    public readonly int Ballot, Sender, Voted, Value;

    public Message(Kind kind, int ballot, int sender = 0, int voted = 0, int value = 0)
    {
        Kind = kind;
        Ballot = ballot;
        Sender = sender;
        Voted = voted;
        Value = value;
    }
}

static class Model
{
    const int Size = 3;
    const int N = 3;

    static Set<Message> sent = new Set<Message>();
    static readonly int[] promised = new int[N], voted = new int[N], values = new int[N];

    static IEnumerable<int> Acceptors => Enumerable.Range(0, N);
    static IEnumerable<int> Ballots => Enumerable.Range(1, Size);

    static IEnumerable<Message> Sent(Kind kind, int ballot) =>
        Enumerable.Where(sent, message => message.Kind == kind && message.Ballot == ballot);

    [Rule]
    static void Prepare([Domain("Ballots")] int ballot)
    {
        var message = new Message(Kind.Prepare, ballot);
        Condition.IsFalse(sent.Contains(message));
        sent = sent.Add(message);
    }

    [Rule]
    static void Promise([Domain("Acceptors")] int acceptor, [Domain("Ballots")] int ballot)
    {
        Condition.IsTrue(ballot > promised[acceptor] && sent.Contains(new Message(Kind.Prepare, ballot)));
        promised[acceptor] = ballot;
        sent = sent.Add(new Message(Kind.Promise, ballot, acceptor, voted[acceptor], values[acceptor]));
    }

    [Rule]
    static void Propose([Domain("Ballots")] int ballot, int value)
    {
        Condition.IsFalse(Sent(Kind.Propose, ballot).Any());
        List<Message> promises = Sent(Kind.Promise, ballot).ToList();
        Condition.IsTrue(promises.Count > N / 2);
        int latest = promises.Max(promise => promise.Voted);
        Condition.IsTrue(latest == 0 || promises.First(promise => promise.Voted == latest).Value == value);
        sent = sent.Add(new Message(Kind.Propose, ballot, value: value));
    }

    [Rule]
    static void Accept([Domain("Acceptors")] int acceptor, [Domain("Ballots")] int ballot)
    {
        Condition.IsTrue(ballot >= promised[acceptor] && voted[acceptor] != ballot);
        Message proposal = Sent(Kind.Propose, ballot).FirstOrDefault();
        Condition.IsNotNull(proposal);
        promised[acceptor] = voted[acceptor] = ballot;
        values[acceptor] = proposal.Value;
        sent = sent.Add(new Message(Kind.Accepted, ballot, acceptor, value: proposal.Value));
    }

    [StateInvariant]
    static bool OneValueIsChosen() =>
        Ballots.Where(ballot => Sent(Kind.Accepted, ballot).Count() > N / 2)
            .Select(ballot => Sent(Kind.Accepted, ballot).First().Value)
            .Distinct()
            .Count() <= 1;
}
