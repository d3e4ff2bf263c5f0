//! A run-time monitor: the model follows what a live system does, and objects to a forbidden event.

use mvm::Model;

const CSHARP: &str = "
using Microsoft.Modeling;

static class Locks
{
    static Set<int> held = new Set<int>();

    [Rule] static void Acquired(int id)
    {
        foreach (int other in held)
            Condition.IsTrue(other < id);
        held = held.Add(id);
    }

    [Rule] static void Released(int id)
    {
        Condition.IsTrue(held.Contains(id));
        held = held.Remove(id);
    }
}";

const CORD: &str = "
config Actions
{
    action abstract event static void Server.Acquired(int id) where id in {0..7};
    action abstract event static void Server.Released(int id);
}
machine LockOrder() : Actions { construct model program from Actions }";

fn main() -> mvm::Result<()> {
    let model = Model::from_texts([("Locks.cs", CSHARP), ("Locks.cord", CORD)])?;
    let mut monitor = model.machine("LockOrder")?.walker()?;
    let observed = [("Acquired", 1), ("Acquired", 4), ("Released", 1), ("Acquired", 2)];
    for (event, id) in observed {
        if monitor.perform(event, (id,))?.is_none() {
            let state: serde_json::Value = monitor.state()?;
            println!("{event}({id}) breaks the lock order in {state}");
        }
    }
    Ok(())
}
