// The exceptions that the library throws in several places, with .NET's messages.
using System;
using System.Collections.Generic;

namespace Mvm
{
    [Scratch]
    internal static class Errors
    {
        internal static void CheckIndex(int index, int count)
        {
            if ((uint)index >= (uint)count) throw BadIndex();
        }

        internal static void CheckRange(int start, int count, int length)
        {
            if (start < 0 || count < 0 || count > length - start) throw BadIndex();
        }

        /// <summary>As CheckRange, where .NET reports a range past the end as an ArgumentException.</summary>
        internal static void CheckSlice(int start, int count, int length)
        {
            CheckNotNegative(start, "index");
            CheckNotNegative(count, "count");
            if (count > length - start) throw BadSlice();
        }

        internal static void CheckNotNegative(int value, string name)
        {
            if (value < 0) throw new ArgumentOutOfRangeException(name, "Non-negative number required.");
        }

        internal static void CheckNotNull<T>(T value, string name)
        {
            if (value == null) throw new ArgumentNullException(name);
        }

        internal static Exception BadIndex() => new ArgumentOutOfRangeException(
            "index", "Index was out of range. Must be non-negative and less than the size of the collection.");

        static Exception BadSlice() => new ArgumentException(
            "Offset and length were out of bounds for the array or count is greater than the number of elements " +
            "from index to the end of the source collection.");

        internal static Exception ReadOnly() => new NotSupportedException("Collection is read-only.");
        internal static Exception FixedSize() => new NotSupportedException("Collection was of a fixed size.");
        internal static Exception NoElements() => new InvalidOperationException("Sequence contains no elements");

        internal static Exception Modified() =>
            new InvalidOperationException("Collection was modified; enumeration operation may not execute.");

        internal static Exception MissingKey<K>(K key) =>
            new KeyNotFoundException("The given key '" + Text.Of<K>(key) + "' was not present in the dictionary.");

        internal static Exception RepeatedKey<K>(K key) =>
            new ArgumentException("An item with the same key has already been added. Key: " + Text.Of<K>(key));

        internal static Exception NoMatch() => new System.Runtime.CompilerServices.SwitchExpressionException();
    }
}
