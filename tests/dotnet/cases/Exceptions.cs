using System;
using System.Collections.Generic;
using static Check;

public static class Exceptions
{
    class Refused : InvalidOperationException
    {
        public int Code;
        public Refused(int code, Exception inner = null) : base("refused " + code, inner) { Code = code; }
    }

    static string Catch(Exception thrown)
    {
        try { throw thrown; }
        catch (Refused r) { return "refused" + r.Code; }
        catch (InvalidOperationException) { return "invalid"; }
        catch (SystemException e) { return e.GetType().Name; }
        catch { return "any"; }
    }

    public static string FirstMatchingClause() => Show(
        Catch(new Refused(1)), Catch(new ObjectDisposedException("x")), Catch(new OverflowException()),
        Catch(new Exception()), Catch(null));

    static int Returns(Log log)
    {
        int n = 1;
        try { try { return n; } finally { n = 2; log.Add("a"); } }
        finally { log.Add("b" + n); }
    }

    public static string FinallyAfterReturn()
    {
        var log = new Log();
        return Show(Returns(log), log);
    }

    public static string FinallyOnJumps()
    {
        var log = new Log();
        for (int i = 0; i < 3; i++) try { if (i == 0) continue; if (i == 1) goto done; }
        finally { log.Add(i); }
        done: return Show(log);
    }

    public static string FinallyReplaces() =>
        Show(Do(() => { try { throw new Refused(1); } finally { throw new FormatException(); } }));

    public static string ThrowInCatch()
    {
        var log = new Log();
        try
        {
            try { throw new Refused(1); }
            catch (Refused e) { throw new Refused(2, e); }
            catch (Exception) { log.Add("sibling"); }
            finally { log.Add("f"); }
        }
        catch (Refused e)
        {
            log.Add(e.Message);
            log.Add(e.InnerException.Message);
            log.Add(e.GetBaseException() == e.InnerException);
        }
        return Show(log);
    }

    public static string Rethrow()
    {
        var first = new Refused(1);
        try { try { throw first; } catch (Exception e) { e = null; try { throw new Refused(2); } catch { } throw; } }
        catch (Exception e) { return Show(e == first); }
    }

    public static string HandledInsideFinally()
    {
        var log = new Log();
        try
        {
            try { throw new Refused(1); }
            finally { try { throw new Refused(2); } catch (Refused e) { log.Add(e.Code); } }
        }
        catch (Refused e) { log.Add(e.Code); }
        return Show(log);
    }

    public static string Filters()
    {
        var log = new Log();
        try { throw new Refused(2); }
        catch (Refused e) when (log.Note(e.Code == 1)) { log.Add("one"); }
        catch (Refused) when (Id<string>(null).Length > 0) { log.Add("never"); }
        catch (Exception e) when (e is Refused { Code: 2 }) { log.Add("two"); }
        return Show(log);
    }

    public static string LocalsSurviveAThrow()
    {
        int n = 0;
        long sum = 0;
        for (int i = 0; i < 50; i++) try { n++; sum += 100 / (i % 5); n++; }
        catch (DivideByZeroException) { sum -= n; }
        return Show(n, sum);
    }

    static void Dive(int depth, Log log)
    {
        try { if (depth == 0) throw new Refused(0); Dive(depth - 1, log); }
        finally { log.Add(depth); }
    }

    public static string Unwinding()
    {
        var log = new Log();
        return Show(Do(() => Dive(3, log)), log);
    }

    static void SetThenThrow(out int n) { n = 5; throw new Exception(); }

    public static string OutIsWrittenBeforeTheThrow()
    {
        int n = 0;
        try { SetThenThrow(out n); }
        catch { }
        return Show(n);
    }

    public static string ThrowExpressions() =>
        Show(Try(() => Id<string>(null) ?? throw new Refused(1)), Try(() => Id(true) ? 1 : throw new Refused(2)));

    public static string FaultMessages() => Show(
        Message(() => 1 / Id(0)), Message(() => (new int[0])[0]), Message(() => Id<string>(null).Length),
        Message(() => checked(Id(int.MaxValue) + 1)), Message(() => Id<int?>(null).Value),
        Message(() => new Dictionary<int, int>()[3]), Message(() => new List<int>()[0]), Message(() => int.Parse("x")),
        Message(() => byte.Parse("256")));

    class Bare : Exception { }
    class Worded : Exception { public override string Message => "worded"; }

    public static string DefaultMessages() => Show(
        new Exception().Message, new Bare().Message, new Worded().ToString(), new InvalidOperationException().Message,
        new NotImplementedException().Message, new NotSupportedException().Message, new KeyNotFoundException().Message,
        new Exception("outer", new FormatException("inner")));

    public static string ArgumentMessages() => Show(
        new ArgumentException("bad", "p").Message, new ArgumentNullException("p").Message,
        new ArgumentNullException("p", "why").ParamName, new ArgumentOutOfRangeException("p").Message,
        new ArgumentOutOfRangeException("p", 3, "why").Message, new ArgumentException().Message);

    public static string Hierarchy() => Show(
        new ArgumentNullException() is ArgumentException, new DivideByZeroException() is ArithmeticException,
        Id<object>(new KeyNotFoundException()) is SystemException,
        Id<object>(new IndexOutOfRangeException()) is ArgumentException);
}
