// Index and Range: the values of `^1` and `1..3`.
using Mvm;

namespace System
{
    public struct Index
    {
        // The complement of the value, for an index from the end.
        readonly int encoded;

        public Index(int value, bool fromEnd = false)
        {
            Errors.CheckNotNegative(value, "value");
            encoded = fromEnd ? ~value : value;
        }

        public static Index Start => new Index(0);
        public static Index End => new Index(0, true);
        public static Index FromStart(int value) => new Index(value);
        public static Index FromEnd(int value) => new Index(value, true);
        public static implicit operator Index(int value) => new Index(value);

        public bool IsFromEnd => encoded < 0;
        public int Value => IsFromEnd ? ~encoded : encoded;
        public int GetOffset(int length) => IsFromEnd ? length - ~encoded : encoded;
        public override string ToString() => (IsFromEnd ? "^" : "") + Value;
    }

    public struct Range
    {
        readonly Index start, end;

        public Range(Index start, Index end)
        {
            this.start = start;
            this.end = end;
        }

        public static Range All => new Range(Index.Start, Index.End);
        public static Range StartAt(Index start) => new Range(start, Index.End);
        public static Range EndAt(Index end) => new Range(Index.Start, end);

        public Index Start => start;
        public Index End => end;
        public override string ToString() => start + ".." + end;
    }
}
