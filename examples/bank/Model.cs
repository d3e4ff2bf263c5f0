using System.Linq;
using Microsoft.Modeling;

namespace Bank
{
    /// <summary>Accounts that are opened, used and closed.</summary>
    static class Accounts
    {
        const int Ceiling = 3;

        static MapContainer<string, int> balances = new MapContainer<string, int>();

        [Rule]
        static void Open(string owner)
        {
            Condition.IsFalse(balances.ContainsKey(owner));
            balances[owner] = 0;
        }

        [Rule]
        static void Deposit(string owner, int amount)
        {
            Condition.IsTrue(balances.ContainsKey(owner));
            Condition.IsTrue(balances[owner] + amount <= Ceiling);
            balances[owner] += amount;
        }

        [Rule]
        static bool Withdraw(string owner, int amount)
        {
            Condition.IsTrue(balances.ContainsKey(owner));
            if (amount > balances[owner])
            {
                Requirement.Capture("An overdraft is refused");
                return false;
            }
            balances[owner] -= amount;
            return true;
        }

        [Rule]
        static int Close(string owner)
        {
            Condition.IsTrue(balances.ContainsKey(owner));
            Requirement.Capture("Closing pays out the balance");
            int payout = balances[owner];
            balances.Remove(owner);
            return payout;
        }

        [StateInvariant]
        static bool NobodyIsInDebt() => balances.Values.All(balance => balance >= 0);

        [AcceptingStateCondition]
        static bool AllAreClosed() => balances.Count == 0;

        [Probe]
        static int Total() => balances.Values.Sum();
    }
}
