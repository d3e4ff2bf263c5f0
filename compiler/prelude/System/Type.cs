// Type: its names and identity, and no other reflection.
using Mvm;

namespace System
{
    [Shape("Value")]
    public sealed class Type
    {
        internal readonly int Id;

        internal Type(int id) { Id = id; }

        /// <summary>What `typeof(T)` compiles to.</summary>
        internal static Type Of<T>()
        {
            // Enum.GetValues and Enum.Parse make arrays and boxes that the linker would otherwise not see.
            if (Vm.Is<T, Enum>() && Vm.IsValueType<T>()) Link(new T[0], default(T));
            return new Type(Vm.TypeId<T>());
        }

        static void Link(object array, object box) { }

        public string Name => NameOf(Id);
        public string FullName => FullNameOf(Id);
        public bool IsEnum => KindOf(Id) == Kind.Enum;
        public bool IsPrimitive => KindOf(Id) == Kind.Primitive;
        public bool IsArray => KindOf(Id) == Kind.Array;
        public bool IsValueType => KindOf(Id) <= Kind.Struct;

        public string Namespace
        {
            get
            {
                string name = FullName.Split('[')[0];
                int dot = name.LastIndexOf('.');
                return dot < 0 ? null : name.Substring(0, dot);
            }
        }

        public bool IsAssignableFrom(Type c) => (object)c != null && IsSubtype(c.Id, Id);
        public bool IsSubclassOf(Type c) => Id != c.Id && IsSubtype(Id, c.Id);
        public bool IsInstanceOfType(object o) => o != null && IsSubtype(Vm.TypeIdOf(o), Id);

        public override string ToString() => FullName;
        public override bool Equals(object o) => Vm.Equal<object>(this, o);
        public override int GetHashCode() => Id;
        public static bool operator ==(Type left, Type right) => Vm.Equal<Type>(left, right);
        public static bool operator !=(Type left, Type right) => !Vm.Equal<Type>(left, right);

        enum Kind { Primitive, Enum, Struct, Array, Other }

        [Native("type.name")] static extern string NameOf(int type);
        [Native("type.full_name")] static extern string FullNameOf(int type);
        [Native("type.kind")] static extern Kind KindOf(int type);
        [Native("type.is_subtype")] static extern bool IsSubtype(int type, int of);
    }
}
