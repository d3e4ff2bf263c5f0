// Exception, the exceptions about arguments, and the VM's way to make and read exceptions.
using System;
using System.Collections.Generic;

namespace System
{
    public class Exception
    {
        readonly string message;
        readonly Exception innerException;

        public Exception() { }

        public Exception(string message, Exception innerException = null)
        {
            this.message = message;
            this.innerException = innerException;
        }

        public virtual string Message => message ?? "Exception of type '" + GetType() + "' was thrown.";
        public Exception InnerException => innerException;
        public virtual string StackTrace => "";

        public virtual Exception GetBaseException()
        {
            Exception cause = this;
            while (cause.innerException != null) cause = cause.innerException;
            return cause;
        }

        public override string ToString()
        {
            string text = Message == "" ? GetType().ToString() : GetType() + ": " + Message;
            if (innerException == null) return text;
            return text + "\n ---> " + innerException + "\n   --- End of inner exception stack trace ---";
        }
    }

    public class ArgumentException : SystemException
    {
        readonly string paramName;

        public ArgumentException() : base("Value does not fall within the expected range.") { }
        public ArgumentException(string message) : base(message) { }
        public ArgumentException(string message, Exception innerException) : base(message, innerException) { }

        public ArgumentException(
            string message, string paramName, Exception innerException = null) : base(message, innerException)
        {
            this.paramName = paramName;
        }

        public virtual string ParamName => paramName;

        public override string Message =>
            string.IsNullOrEmpty(paramName) ? base.Message : base.Message + " (Parameter '" + paramName + "')";

        public static void ThrowIfNullOrEmpty(string argument, string paramName = null)
        {
            ArgumentNullException.ThrowIfNull(argument, paramName);
            if (argument.Length == 0) throw new ArgumentException("The value cannot be an empty string.", paramName);
        }
    }

    public class ArgumentNullException : ArgumentException
    {
        public ArgumentNullException(string paramName = null) : base("Value cannot be null.", paramName) { }
        public ArgumentNullException(string paramName, string message) : base(message, paramName) { }

        public static void ThrowIfNull<T>(T argument, string paramName = null)
        {
            Mvm.Errors.CheckNotNull<T>(argument, paramName);
        }
    }

    public class ArgumentOutOfRangeException : ArgumentException
    {
        readonly object actualValue;

        public ArgumentOutOfRangeException(string paramName = null) : base(
            "Specified argument was out of the range of valid values.", paramName) { }

        public ArgumentOutOfRangeException(string paramName, string message) : base(message, paramName) { }

        public ArgumentOutOfRangeException(
            string paramName, object actualValue, string message) : base(message, paramName)
        {
            this.actualValue = actualValue;
        }

        public virtual object ActualValue => actualValue;

        public override string Message =>
            actualValue == null ? base.Message : base.Message + "\nActual value was " + actualValue + ".";

        public static void ThrowIfNegative(long value, string paramName = null)
        {
            if (value < 0) throw new ArgumentOutOfRangeException(paramName);
        }

        public static void ThrowIfNegativeOrZero(long value, string paramName = null)
        {
            if (value <= 0) throw new ArgumentOutOfRangeException(paramName);
        }
    }

    public class ObjectDisposedException : InvalidOperationException
    {
        public ObjectDisposedException(string objectName, string message = "Cannot access a disposed object.")
            : base(string.IsNullOrEmpty(objectName) ? message : message + "\nObject name: '" + objectName + "'.")
        {
            ObjectName = objectName;
        }

        public string ObjectName { get; private set; }
    }
}

namespace Mvm
{
    internal static class Exceptions
    {
        /// <summary>The object for a fault that an instruction or a native raised.</summary>
        internal static Exception Create(string type, string message)
        {
            switch (type)
            {
                case "System.NullReferenceException": return new NullReferenceException(message);
                case "System.IndexOutOfRangeException": return new IndexOutOfRangeException(message);
                case "System.DivideByZeroException": return new DivideByZeroException(message);
                case "System.OverflowException": return new OverflowException(message);
                case "System.ArrayTypeMismatchException": return new ArrayTypeMismatchException(message);
                case "System.InvalidCastException": return new InvalidCastException(message);
                case "System.InvalidOperationException": return new InvalidOperationException(message);
                case "System.NotSupportedException": return new NotSupportedException(message);
                case "System.FormatException": return new FormatException(message);
                case "System.ArgumentException": return new ArgumentException(message);
                case "System.ArgumentNullException": return new ArgumentNullException(null, message);
                case "System.ArgumentOutOfRangeException": return new ArgumentOutOfRangeException(null, message);
                case "System.Collections.Generic.KeyNotFoundException": return new KeyNotFoundException(message);
                default: return new Exception(message);
            }
        }

        internal static string Message(Exception exception) => exception.Message;
    }
}
