// The types that generated model programs use.
using System;
using System.Collections.Generic;
using System.Linq;
using Microsoft.Modeling;

public struct Pair { public int A; public string Name; }
public class Node { public int Value; public Node Next; }
public record Message(int To, string Text);
public record Urgent(int To) : Message(To, "now");
public record Envelope(Message Inner, int Hops);
public record struct Point(int X, int Y);

public interface ICounter
{
    int Count { get; }
    void Step();
}

public struct Counter : ICounter
{
    public int Count { get; private set; }
    public void Step() => Count = (Count + 1) % 2;
}

public static class Help
{
    public static void Bump(ref int cell) => cell = (cell + 1) % 3;
    public static string Show(Node node) => $"{node?.Value}>{node?.Next?.Value}>{node?.Next?.Next?.Value}";
    public static string Describe(object thing) => $"({thing})";
    public static long Head(IEnumerable<long> items) => items.FirstOrDefault();
}
