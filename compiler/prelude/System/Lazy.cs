// Lazy<T>.
namespace System
{
    public class Lazy<T>
    {
        Func<T> factory;
        T created;

        public Lazy(Func<T> valueFactory, bool isThreadSafe = true) { factory = valueFactory; }

        public bool IsValueCreated => factory == null;

        public T Value
        {
            get
            {
                if (factory != null) created = factory();
                factory = null;
                return created;
            }
        }

        public override string ToString() => IsValueCreated ? Value.ToString() : "Value is not created.";
    }
}
