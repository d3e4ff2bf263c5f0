using System;
using System.Collections.Generic;
using static Check;

public static class Classes
{
    class Animal
    {
        public virtual string Speak() => "...";
        public string Name() => "animal";
        public virtual int Legs { get; set; } = 4;
        public virtual string Greet(string who = "base") => "hi " + who;
    }

    class Dog : Animal
    {
        public override string Speak() => "woof" + base.Speak();
        public new string Name() => "dog";
        public override int Legs { get => base.Legs * 10; }
        public override string Greet(string who = "dog") => "yo " + who;
    }

    class Puppy : Dog { public new virtual string Speak() => "yip"; }
    sealed class Runt : Puppy { public sealed override string Speak() => "eek" + base.Speak(); }

    public static string VirtualAndHidden()
    {
        var r = new Runt();
        return Show(r.Speak(), ((Puppy)r).Speak(), ((Dog)r).Speak(), ((Animal)r).Speak(), r.Name(), ((Animal)r).Name());
    }

    public static string OverriddenGetterOnly()
    {
        var d = new Dog();
        d.Legs = 3;
        d.Legs++;
        return Show(d.Legs, d.Greet(), ((Animal)d).Greet());
    }

    static Log order;
    class Base { int a = order.Note(1); public Base() { order.Add("base"); Hook(); } protected virtual void Hook() { } }

    class Derived : Base
    {
        int b = order.Note(2);
        int c;
        public Derived() : this(order.Note(3)) { order.Add("outer"); }
        Derived(int n) { c = n; order.Add("inner"); }
        protected override void Hook() { order.Add("hook" + b + c); }
    }

    public static string ConstructionOrder()
    {
        order = new Log();
        new Derived();
        return Show(order);
    }

    static class First
    {
        public static int A = Second.B + 1;
        public static readonly int C;
        public static int D = E + 1, E = 5;
        static First() { C = A * 2; }
    }

    static class Second { public static int B = 10; static Second() { B++; } }
    public static string StaticConstructors() => Show(First.A, First.C, First.D, First.E, Second.B);
    interface IShape { int Area { get; } string Kind(); }
    interface INamed { string Kind(); }

    class Square : IShape, INamed
    {
        public int Area => 4;
        public string Kind() => "public";
        string INamed.Kind() => "explicit";
    }

    class Tile : Square { public new string Kind() => "hidden"; }
    class Plate : Square, IShape { public new string Kind() => "again"; }

    public static string InterfaceMapping() => Show(
        ((IShape)new Square()).Kind(), ((INamed)new Square()).Kind(), ((IShape)new Tile()).Kind(),
        ((IShape)new Plate()).Kind(), ((IShape)new Plate()).Area, ((INamed)new Plate()).Kind());

    abstract class Figure : INamed { public abstract string Kind(); }
    class Circle : Figure { public override string Kind() => "circle"; }
    class Provider { public string Kind() => "inherited"; }
    class Adopter : Provider, INamed { }

    public static string InheritedImplementations() =>
        Show(((INamed)new Circle()).Kind(), ((INamed)new Adopter()).Kind());

    interface IGreeter { string Name { get; } string Greet() => "hello " + Name; }
    class Plain : IGreeter { public string Name => "plain"; }
    public static string DefaultInterfaceMethod() => Show(((IGreeter)new Plain()).Greet());

    public static string Casts()
    {
        object o = new Dog();
        return Show(
            o is Animal, o is Puppy, o as Puppy, null is Animal, (Animal)Id<object>(null), Try(() => (Puppy)o),
            Try(() => (IShape)o), Try(() => (string)o), o is object, (o as Animal).Speak());
    }

    public static string NullReceivers()
    {
        Dog d = null;
        int[] a = null;
        return Show(
            Try(() => d.Speak()), Try(() => d.Name()), Try(() => a.Length), Try(() => a[0]),
            Try(() => Id<string>(null).Length), Try(() => Id<object>(null).GetType()),
            Try(() => Id<IShape>(null).Area));
    }

    class Grid
    {
        readonly int[] cells = new int[4];
        public Log Log = new Log();
        public int this[int r, int c]
        {
            get { Log.Add("get"); return cells[r * 2 + c]; }
            set { Log.Add("set"); cells[r * 2 + c] = value; }
        }
        public string this[string key] => key + "!";
    }

    public static string Indexers()
    {
        var g = new Grid();
        g[1, 1] = 5;
        g[1, 1] += 2;
        int old = g[0, 1]++;
        return Show(old, g[c: 1, r: 0], g[1, 1], g["k"], g.Log);
    }

    class Clamped
    {
        int v;
        public int Value { get { return v; } set { v = Math.Min(value, 10); } }
        public int Fixed { get; }
        public static int Made { get; private set; }
        public string Init { get; init; }
        public Clamped() { Fixed = 7; Made = 1; }
    }

    public static string Properties()
    {
        var c = new Clamped { Init = "i" };
        int result = c.Value = 50;
        return Show(result, c.Value, ++c.Value, c.Fixed, Clamped.Made, c.Init);
    }

    class Order
    {
        public int Id;
        public List<int> Lines { get; } = new List<int> { 1 };
        public Order Next;
        public Clamped Limit = new Clamped();
        public Dictionary<string, int> Tags = new Dictionary<string, int>();
    }

    public static string Initializers()
    {
        var o = new Order
        {
            Id = 1, Lines = { 2, 3 }, Next = new Order { Id = 2 }, Limit = { Value = 4 }, Tags = { { "a", 1 } }
        };
        var d = new Dictionary<int, string> { [1] = "x", [1] = "y" };
        return Show(o.Id, Items(o.Lines), o.Next.Id, o.Limit.Value, Items(o.Tags), Items(d));
    }

    partial class Split
    {
        public int A = 1;
        partial void Present();
        partial void Absent(int n);
        public int Run() { Present(); Absent(A++); return A + B; }
    }

    partial class Split { public int B = 2; partial void Present() { B *= 10; } }
    public static string Partial() => Show(new Split().Run());

    class Outer
    {
        static int secret = 3;
        int own = 4;
        public class Inner { public int Read(Outer o) => secret + o.own; }
    }

    public static string Nested() =>
        Show(new Outer.Inner().Read(new Outer()), new Outer.Inner(), typeof(Outer.Inner).Name, typeof(Outer).FullName);

    class Key
    {
        public int N;
        public override bool Equals(object o) => o is Key k && k.N == N;
        public override int GetHashCode() => N;
        public override string ToString() => "K" + N;
    }

    public static string ObjectMembers()
    {
        Key a = new Key { N = 1 }, b = new Key { N = 1 };
        return Show(
            a == b, a.Equals(b), Equals(a, b), ReferenceEquals(a, b), Equals(null, a), Equals(null, null), "" + a,
            new object().Equals(new object()), new object(), a.GetType() == b.GetType(), a.GetType() == typeof(Dog));
    }

    class Sheep { public int[] Wool = { 1 }; public int Age = 2; public Sheep Copy() => (Sheep)MemberwiseClone(); }

    public static string ShallowCopy()
    {
        var a = new Sheep();
        var b = a.Copy();
        b.Age++;
        b.Wool[0]++;
        return Show(a.Age, b.Age, a.Wool[0]);
    }

    class Mood { public static Mood Calm = new Mood(); public int Level = 2; }
    class Person { public Mood Mood = new Mood { Level = 5 }; public int Both() => Mood.Level + Mood.Calm.Level; }
    public static string MemberNamedAsItsType() => Show(new Person().Both());

    class Counter(int start, string name)
    {
        public int Next() => start++;
        public string Name { get; } = name.ToUpper();
    }

    public static string PrimaryConstructor()
    {
        var c = new Counter(5, "c");
        return Show(c.Next(), c.Next(), c.Name);
    }

    class Maker { public virtual Animal Make() => new Animal(); }
    class DogMaker : Maker { public override Dog Make() => new Dog(); }

    public static string CovariantReturn() =>
        Show(new DogMaker().Make().Name(), ((Maker)new DogMaker()).Make().Speak());

    public static string TypeNames() => Show(
        typeof(int), typeof(string[]).Name, typeof(List<int>).Name, typeof(Dictionary<string, int[]>),
        typeof(int?).Name, new int[1, 1].GetType().Name, 1.5.GetType().FullName, typeof(DayOfWeek).Namespace,
        typeof(DayOfWeek).IsEnum, typeof(int).IsValueType, typeof(Animal).IsAssignableFrom(typeof(Dog)),
        typeof(Dog).IsSubclassOf(typeof(Dog)));
}
