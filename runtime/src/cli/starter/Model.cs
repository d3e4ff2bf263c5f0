using Microsoft.Modeling;

// What a mailbox should do. The static fields are the state, and each rule describes an action.
static class MailboxModel
{
    const int Capacity = 2;

    static Sequence<string> letters = new Sequence<string>();
    static bool mustSayFull;

    // A test may only end where no event is due.
    [AcceptingStateCondition]
    static bool Settled => !mustSayFull;

    [Rule]
    static bool Post(string letter)
    {
        // A false condition means that the action is not possible here.
        Condition.IsFalse(mustSayFull);
        if (letters.Count == Capacity)
        {
            Requirement.Capture("A full mailbox refuses letters");
            return false;
        }
        letters = letters.Add(letter);
        mustSayFull = letters.Count == Capacity;
        return true;
    }

    [Rule]
    static string Collect()
    {
        Condition.IsTrue(!mustSayFull && letters.Count > 0);
        Requirement.Capture("The oldest letter comes first");
        string oldest = letters[0];
        letters = letters.RemoveAt(0);
        return oldest;
    }

    [Rule]
    static void Full()
    {
        Condition.IsTrue(mustSayFull);
        mustSayFull = false;
    }
}
