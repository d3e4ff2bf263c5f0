using System;
using First;
using Second;

namespace First { class Twin { } }
namespace Second { class Twin { } }

class Door { public bool IsOpen; public static int Count; public void Close() { } }

class Test
{
    int own;

    public static void Run()
    {
        var door = new Door();
        Dor other; //~ cannot find the type `Dor`; did you mean `Door`?
        doar.Close(); //~ cannot find the name `doar`; did you mean `door`?
        door.isOpen = true; //~ `Door` has no member `isOpen`; did you mean `IsOpen`?
        Consle.WriteLine(); //~ cannot find the name `Consle`; did you mean `Console`?
        int n = "text".Lenght; //~ `string` has no member `Lenght`; did you mean `Length`?
        StringBuilder builder; //~ cannot find the type `StringBuilder`; add `using System.Text;`
        First.Twni twin; //~ there is no `Twni` in `First`; did you mean `Twin`?
        Twin which; //~ `Twin` could mean `First.Twin` or `Second.Twin`
        Door<int> generic; //~ `Door` has another number of type arguments
        own = 1; //~ `Test.own` is not static
        n = door.Count; //~ `Door.Count` is static
        n = Door; //~ `Door` is a type, not a value
        door = Door(); //~ `Door` is a type, not a method; is `new` missing?
        door.IsOpen(); //~ `Door.IsOpen` is not a method
        door.Close.ToString(); //~ `Close` is a method; are the brackets of a call missing?
        int n = 2; //~ `n` is already declared in this scope
        this.own = 2; //~ there is no `this` here
    }
}
