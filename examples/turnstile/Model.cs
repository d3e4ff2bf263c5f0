using Microsoft.Modeling;

namespace Station
{
    /// <summary>A turnstile that takes two coins for one passage.</summary>
    static class Turnstile
    {
        const int Fare = 2;

        static int coins;

        [Rule]
        static void InsertCoin()
        {
            Condition.IsTrue(coins < Fare);
            coins++;
        }

        /// <summary>Tells whether the arm turned.</summary>
        [Rule]
        static bool Push()
        {
            if (coins < Fare)
                return false;
            coins = 0;
            return true;
        }

        /// <summary>Tells how many coins came back.</summary>
        [Rule]
        static int Cancel()
        {
            Condition.IsTrue(coins > 0);
            int refund = coins;
            coins = 0;
            return refund;
        }

        /// <summary>Nobody walks away from their money.</summary>
        [AcceptingStateCondition]
        static bool IsEmpty() => coins == 0;
    }
}
