interface IDoor { void Open(); }
class Door : IDoor { } //~ `Door` does not implement `IDoor.Open`

class Twice { }
class Twice { } //~ `Twice` is declared twice

class Members
{
    int size;
    int size; //~ `Members.size` is declared twice
    void Fill(int a) { }
    void Fill(long a) { }
    int Fill(int b) => b; //~ `Members.Fill` is declared twice
    public override string Tostring() => ""; //~ `Members.Tostring` has no virtual member to override
}

class Hen : Egg { } //~ `Hen` derives from itself
class Egg : Hen { }
sealed class Closed { }
class Opened : Closed { } //~ `Opened` cannot derive from `Closed`
enum Small : byte { Last = 255, Beyond } //~ the value of this member does not fit in `byte`

class Test
{
    const int A = B + 1; //~ the value of `A` depends on itself
    const int B = A + 1;

    public static void Run()
    {
        IDoor door = new Door();
        door.Open();
        new Twice(); new Members(); new Hen(); new Opened();
        int n = A;
        Small small = Small.Beyond;
    }
}
