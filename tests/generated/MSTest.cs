// Stand-ins for MSTest, and a runner: `Suite CLASS [--log]` runs that class's tests and fails if one does,
// with exit code 3 if that test is inconclusive.

using System;
using System.Linq;
using System.Reflection;

namespace Microsoft.VisualStudio.TestTools.UnitTesting
{
    public class TestClassAttribute : Attribute { }
    public class TestMethodAttribute : Attribute { }
    public class TestInitializeAttribute : Attribute { }
    public class TestCleanupAttribute : Attribute { }
    public class ClassInitializeAttribute : Attribute { }
    public class ClassCleanupAttribute : Attribute { }
    public class TestContext { }

    public class AssertInconclusiveException : Exception
    {
        public AssertInconclusiveException(string message) : base(message) { }
    }

    static class Runner
    {
        static int Main(string[] args)
        {
            Type suite = Type.GetType(args[0], true);
            MethodInfo[] tests = Marked<TestMethodAttribute>(suite);
            var console = Console.Out;
            if (!args.Contains("--log")) Console.SetOut(System.IO.TextWriter.Null);
            try
            {
                Run<ClassInitializeAttribute>(suite, null, new TestContext());
                foreach (MethodInfo test in tests)
                {
                    object instance = Activator.CreateInstance(suite);
                    Run<TestInitializeAttribute>(suite, instance);
                    object verdict = test.Invoke(instance, null) ?? "passed";
                    if (!verdict.Equals("passed")) throw new TargetInvocationException(new Exception("" + verdict));
                    Run<TestCleanupAttribute>(suite, instance);
                }
                Run<ClassCleanupAttribute>(suite, null);
            }
            catch (TargetInvocationException failure)
            {
                console.WriteLine(failure.InnerException);
                return failure.InnerException is AssertInconclusiveException ? 3 : 1;
            }
            console.WriteLine($"{suite}: {tests.Length} passed");
            return tests.Length > 0 && suite.IsDefined(typeof(TestClassAttribute)) ? 0 : 1;
        }

        static MethodInfo[] Marked<T>(Type suite) => suite.GetMethods().Where(it => it.IsDefined(typeof(T))).ToArray();

        static void Run<T>(Type suite, object instance, params object[] args)
        {
            foreach (MethodInfo method in Marked<T>(suite)) method.Invoke(instance, args);
        }
    }
}

namespace Microsoft.Modeling
{
    public class TestAdapterAttribute : Attribute { }
}
