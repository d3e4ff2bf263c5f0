// Random. With a seed it gives .NET's sequence; without, each draw depends on the run's seed and the state.
using Mvm;

namespace System
{
    public class Random
    {
        const int Lag = 55;

        // The table of Knuth's subtractive generator, used from index 1. Null without a seed.
        readonly int[] table;
        int position;

        public Random() { }

        public Random(int Seed)
        {
            table = new int[Lag + 1];
            int previous = 161803398 - (Seed == int.MinValue ? int.MaxValue : Math.Abs(Seed)), next = 1;
            table[Lag] = previous;
            for (int i = 1; i < Lag; i++)
            {
                int slot = 21 * i % Lag;
                table[slot] = next;
                next = Difference(previous, next);
                previous = table[slot];
            }
            for (int round = 0; round < 4; round++)
                for (int i = 1; i <= Lag; i++) table[i] = Difference(table[i], table[1 + (i + 30) % Lag]);
        }

        public static Random Shared => new Random();

        public virtual int Next() => table == null ? (int)(Draw() % int.MaxValue) : Advance();
        public virtual double NextDouble() => Next() * (1.0 / int.MaxValue);
        public virtual float NextSingle() => (float)NextDouble();

        public virtual void NextBytes(byte[] buffer)
        {
            for (int i = 0; i < buffer.Length; i++) buffer[i] = (byte)Next();
        }

        public virtual int Next(int maxValue)
        {
            Errors.CheckNotNegative(maxValue, "maxValue");
            return (int)(NextDouble() * maxValue);
        }

        public virtual int Next(int minValue, int maxValue)
        {
            if (minValue > maxValue)
                throw new ArgumentOutOfRangeException("minValue", "'minValue' cannot be greater than maxValue.");
            long range = (long)maxValue - minValue;
            if (range <= int.MaxValue) return (int)(NextDouble() * range) + minValue;
            // One draw has only 31 bits, so a second one gives the sign.
            double sample = Next();
            if (Next() % 2 == 0) sample = -sample;
            return (int)((long)((sample + (int.MaxValue - 1)) / (2.0 * int.MaxValue - 1) * range) + minValue);
        }

        public void Shuffle<T>(T[] values)
        {
            for (int i = 0; i < values.Length - 1; i++) Arrays.Swap<T>(values, i, Next(i, values.Length));
        }

        int Advance()
        {
            position = position % Lag + 1;
            int value = table[position] - table[(position + 20) % Lag + 1];
            return table[position] = Difference(value == int.MaxValue ? value - 1 : value, 0);
        }

        static int Difference(int a, int b) => a - b < 0 ? a - b + int.MaxValue : a - b;

        [Native("random.draw")] static extern ulong Draw();
    }
}
