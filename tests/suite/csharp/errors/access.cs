using System.Collections.Generic;

struct Point { public int X; }

class Account
{
    int secret;
    protected int inherited;
    public readonly int Id;
    public int Balance { get; private set; }
    public int Fixed => 1;
    public int Once { get; init; }
    public Point Where { get; set; }
    public const int Limit = 1;
}

class Sealed { Sealed() { } }

class Test
{
    public static void Run()
    {
        var account = new Account { Once = 1 };
        account.secret = 1; //~ `Account.secret` is private
        account.inherited = 1; //~ `Account.inherited` is protected
        account.Id = 1; //~ `Account.Id` is read-only
        account.Balance++; //~ `Account.Balance` cannot be assigned from here
        account.Fixed = 1; //~ `Account.Fixed` cannot be assigned
        account.Once = 2; //~ `Account.Once` can only be assigned while its object is initialised
        account.Where.X = 1; //~ this would change only a copy of the struct
        new List<Point>()[0].X = 1; //~ this would change only a copy of the struct
        Account.Limit = 2; //~ only a variable, a property or an indexer can be assigned
        "text"[0] = 'x'; //~ a string cannot be changed
        foreach (int i in new int[0]) i++; //~ `i` is read-only
        new Sealed(); //~ `Sealed` has no constructor that can be used here
        Mvm.Vm.Disable(); //~ there is no `Vm` in `Mvm`
    }
}
