using System.Text;
using Microsoft.Modeling;
using Pair = System.Collections.Generic.KeyValuePair<int, string>;

namespace Shop.Real
{
    public delegate void Handler(Color color);
    public interface IAdapter { bool Buy(int n, out string note); void Close(); event Handler Sold; }
    public class Till { public Till(int cash) { } public void Ring(Item item) { } }
}

namespace Shop
{
    [Flags] public enum Color : byte { Red = 1, Green = Red << 1 }
    public struct Item { public int Count; public static Item operator +(Item a, int n) => new Item { Count = a.Count + n }; }
    record Line(string Name, int Price);
    interface IShape { int Area { get; } }
    abstract class Shape<T> : IShape where T : struct { protected T size; public virtual int Area => 0; }
    sealed class Square : Shape<int> { public Square(int n = 2) : base() { size = n; } public override int Area => size * size; }

    [TypeBinding("Shop.Real.Till"), Feature("Sales")]
    class Register
    {
        int cash;
        [Rule(Action = "new this.Till(cash)")] Register([Domain("{1, 5}")] int cash) { this.cash = cash; }
        [Rule] void Ring(Item item) { cash += (item + 1).Count; }
        [StateInvariant] bool Solvent => cash >= 0;
    }

    [Feature("Stock")]
    static class Store
    {
        const int Most = 3 * 2;
        public static int stock = Most, sold;
        static SetContainer<int> seen = new();
        static int[,] grid = { { 1, 2 }, { 3, 4 } };
        static IEnumerable<int> Sizes() { for (var i = 0; i < 3; i++) yield return i; }
        static T Twice<T>(this T value, Func<T, T> step) => step(step(value));

        [Rule(Action = "Buy(n, out note)/result")]
        static bool Buy([Domain("Sizes")] int n, out string note)
        {
            Condition.IsTrue(n <= stock && !seen.Contains(n), @"req ""1""");
            note = $"{n,2:D} of {stock--}" + 'x';
#if DEBUG
            seen.Add(n.Twice(x => x + 1));
#endif
            return n is > 0 and not 2;
        }

        [Rule(Action = "event Sold(Color.Red)")]
        static void Sold()
        {
            var lines = (from n in Sizes() where n > 0 orderby n descending select new Line("a", n)).ToList();
            foreach (var (name, price) in lines) sold += price + (name?.Length ?? 0);
            try { checked { sold = (int)(sold * 1.5f) >> grid[0, 1]; } }
            catch (OverflowException e) when (e != null) { throw; }
            finally { stock ^= ~1; }
        }

        [Rule]
        static void Work(int n, Color color)
        {
            int? spare = null;
            IShape shape = new Square(n: n);
            List<Pair> pairs = [new Pair(1, "a")];
            int Local(params int[] xs) => xs[^1] + spare.GetValueOrDefault();
            switch (color)
            {
                case Color.Red when shape is Square { Area: 4 }: goto default;
                case Color.Green: do n--; while (n > 0); break;
                default: (stock, sold) = (Local(1, n), pairs.Count); break;
            }
            sold = n switch { 0 => new StringBuilder().Append(1.5m).Length, _ => default };
        }

        [AcceptingStateCondition] static bool Done() { return stock == 0; }
        [Probe] static string Level => stock > 1 ? "high" : nameof(Level);
    }
}
