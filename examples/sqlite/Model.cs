using Microsoft.Modeling;

// SQLite's transactions and savepoints, on a table of one row.
namespace Sqlite
{
    public enum Status { Ok, Error, Busy }

    // What the connection reads, what a second one reads, and whether a transaction is open.
    public struct View
    {
        public int Own;
        public int Other;
        public bool InTransaction;
    }

    public struct Mark
    {
        public string Name;
        public int Value;
    }

    static class Model
    {
        const int MostSavepoints = 2;

        static int value, committed;
        // Opened by BEGIN. A savepoint outside such a transaction opens one of its own.
        static bool begun;
        static Sequence<Mark> marks = new Sequence<Mark>();
        // What the triggers before and after an update still have to report.
        static int? updating, updated;

        static bool InTransaction => begun || marks.Count > 0;

        [AcceptingStateCondition]
        static bool Settled => updated == null;

        [Rule]
        static Status Begin()
        {
            Condition.IsTrue(Settled);
            if (InTransaction)
            {
                Requirement.Capture("Transactions do not nest");
                return Status.Error;
            }
            begun = true;
            return Status.Ok;
        }

        [Rule]
        static Status Commit() => End(value);

        [Rule]
        static Status Rollback() => End(committed);

        static Status End(int outcome)
        {
            Condition.IsTrue(Settled);
            if (!InTransaction) return Status.Error;
            if (marks.Count > 0) Requirement.Capture("Ending a transaction drops its savepoints");
            value = committed = outcome;
            begun = false;
            marks = new Sequence<Mark>();
            return Status.Ok;
        }

        [Rule]
        static Status Savepoint(string name)
        {
            Condition.IsTrue(Settled && marks.Count < MostSavepoints);
            marks = marks.Add(new Mark { Name = name, Value = value });
            return Status.Ok;
        }

        [Rule]
        static Status Release(string name)
        {
            int found = Latest(name);
            if (found < 0) return Status.Error;
            marks = marks.SubSeq(0, found);
            if (!InTransaction)
            {
                Requirement.Capture("Releasing the outermost savepoint commits");
                committed = value;
            }
            return Status.Ok;
        }

        [Rule]
        static Status RollbackTo(string name)
        {
            int found = Latest(name);
            if (found < 0) return Status.Error;
            Requirement.Capture("Rolling back to a savepoint keeps it");
            value = marks[found].Value;
            marks = marks.SubSeq(0, found + 1);
            return Status.Ok;
        }

        static int Latest(string name)
        {
            Condition.IsTrue(Settled);
            int found = marks.Count - 1;
            while (found >= 0 && marks[found].Name != name) found--;
            return found;
        }

        [Rule]
        static Status Toggle()
        {
            Condition.IsTrue(Settled);
            updating = value;
            updated = value = 1 - value;
            if (!InTransaction) committed = value;
            return Status.Ok;
        }

        // A second rule for one action is the system's choice: another writer may hold the lock.
        [Rule(Action = "Toggle()/result")]
        static Status ToggleWhileLocked()
        {
            Condition.IsTrue(Settled && !InTransaction);
            return Status.Busy;
        }

        [Rule]
        static View Look()
        {
            Condition.IsTrue(Settled);
            if (value != committed) Requirement.Capture("Others see only what is committed");
            return new View { Own = value, Other = committed, InTransaction = InTransaction };
        }

        [Rule]
        static void Updating(int from)
        {
            Condition.IsTrue(updating != null && from == updating.Value);
            updating = null;
        }

        [Rule]
        static void Updated(int to)
        {
            Condition.IsTrue(updating == null && updated != null && to == updated.Value);
            updated = null;
        }
    }
}
