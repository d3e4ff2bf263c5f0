using System;
using System.Net.Sockets;

class Test
{
    static async void Later() { } //~ warning: mvm does not support `async`
    static extern int Foreign(); //~ warning: mvm does not support calls of `extern` methods

    public static void Run()
    {
        Later(); Foreign();
        dynamic anything = 1; //~ warning: mvm does not support `dynamic`
        GC.Collect(); //~ warning: mvm does not support `GC`
        var client = new TcpClient(); //~ warning: cannot find the type `TcpClient`
        client.Close();
        typeof(int).GetMethods(); //~ warning: `Type` has no member `GetMethods`
        System.IO.Pipes.PipeStream pipe; //~ warning: there is no
        unsafe { } //~ warning: mvm does not support
        int error = ""; //~ cannot convert `string` to `int`
    }
}
