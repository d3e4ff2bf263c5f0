//! Declares the members of a registered type: each is a C# wrapper around one native.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hasher};
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::marshal::{parameters_of, type_of};
use super::{
    Declared, FromModel, HostFunction, ModelType, NativeType, Registry, Representation, split_name, typed,
};
use crate::{FailureKind, NativeCodec, Natives, Word};

/// Adds members to the native type `T`. The function of an instance member takes a `T` first.
pub struct Members<'a, T> {
    full_name: &'a str,
    declared: &'a mut Declared,
    natives: &'a mut Natives,
    ty: PhantomData<T>,
}

/// The parts of a member that calls a native.
struct Call {
    returns: String,
    parameters: String,
    expression: String,
}

impl<'a, T> Members<'a, T> {
    pub(super) fn of(registry: &'a mut Registry, full_name: &'a str) -> Self {
        Members {
            full_name,
            declared: registry.types.entry(full_name.into()).or_default(),
            natives: &mut registry.natives,
            ty: PhantomData,
        }
    }

    /// A static method.
    pub fn function<A: FromModel>(self, name: &str, function: impl HostFunction<A>) -> Self {
        self.member(false, function, |call| format!("static {} {name}({})", call.returns, call.parameters))
    }

    /// A static property.
    pub fn constant<A: FromModel>(self, name: &str, function: impl HostFunction<A>) -> Self {
        self.member(false, function, |call| format!("static {} {name}", call.returns))
    }

    pub fn method<A: FromModel>(self, name: &str, function: impl HostFunction<A>) -> Self {
        self.member(true, function, |call| format!("{} {name}({})", call.returns, call.parameters))
    }

    pub fn property<R>(self, name: &str, getter: impl HostFunction<(T,), Output = R>) -> Self
    where
        T: FromModel,
    {
        self.member(true, getter, |call| format!("{} {name}", call.returns))
    }

    /// A unary or binary operator, such as `+`.
    pub fn operator<A: FromModel>(self, symbol: &str, function: impl HostFunction<A>) -> Self {
        self.function(&format!("operator {symbol}"), function)
    }

    /// An implicit conversion to or from the type.
    pub fn implicit<A: FromModel>(self, function: impl HostFunction<(A,)>) -> Self {
        self.conversion("implicit", function)
    }

    /// A conversion to or from the type that needs a cast.
    pub fn explicit<A: FromModel>(self, function: impl HostFunction<(A,)>) -> Self {
        self.conversion("explicit", function)
    }

    pub fn constructor<A: FromModel>(mut self, function: impl HostFunction<A>) -> Self {
        let call = self.bind(false, function);
        let name = split_name(self.full_name).1;
        self.csharp(&format!("public {name}({}) {{ this = {}; }}", call.parameters, call.expression))
    }

    /// Members written in C#: overloads, optional and `out` parameters, and the like.
    pub fn csharp(self, members: &str) -> Self {
        self.declared.members.push_str(members);
        self.declared.members.push('\n');
        self
    }

    /// Names a C# interface that the members implement.
    pub fn implements(self, interface: &str) -> Self {
        self.declared.interfaces.push(interface.into());
        self
    }

    fn conversion<A: FromModel>(self, kind: &str, function: impl HostFunction<(A,)>) -> Self {
        self.member(false, function, |call| {
            format!("static {kind} operator {}({})", call.returns, call.parameters)
        })
    }

    fn member<A: FromModel>(
        mut self,
        has_this: bool,
        function: impl HostFunction<A>,
        head: impl FnOnce(&Call) -> String,
    ) -> Self {
        let call = self.bind(has_this, function);
        self.csharp(&format!("public {} => {};", head(&call), call.expression))
    }

    fn bind<A: FromModel, F: HostFunction<A>>(&mut self, has_this: bool, function: F) -> Call {
        let name = format!("{}#{}", self.full_name, self.declared.natives);
        let owner = self.full_name.to_owned();
        // A panic must not unwind through compiled code.
        let native = typed(move |cx, args: A| {
            catch_unwind(AssertUnwindSafe(|| function.call(args))).map_err(|_| {
                let message = format!("a host function of `{owner}` panicked");
                cx.abort(FailureKind::Unsupported, message)
            })
        });
        let call = self.declared.add_extern(&name, has_this, &parameters_of::<A>(), type_of::<F::Output>());
        self.natives.add(name, native);
        call
    }
}

impl Declared {
    fn add_extern(&mut self, name: &str, has_this: bool, types: &[String], returns: String) -> Call {
        let method = format!("Native{}", self.natives);
        self.natives += 1;
        let mut arguments: Vec<_> = (0..types.len()).map(|at| format!("arg{at}")).collect();
        let typed = types.iter().zip(&arguments);
        let parameters: Vec<_> = typed.map(|(ty, name)| format!("{ty} {name}")).collect();
        let all = parameters.join(", ");
        _ = writeln!(self.members, "[global::Mvm.Native({name:?})] static extern {returns} {method}({all});");
        let receivers = usize::from(has_this).min(types.len());
        arguments[..receivers].fill("this".into());
        Call {
            returns,
            parameters: parameters[receivers..].join(", "),
            expression: format!("{method}({})", arguments.join(", ")),
        }
    }
}

impl<'a, T: NativeType> Members<'a, T> {
    pub(super) fn declare(registry: &'a mut Registry) -> Self {
        registry.types.insert(T::NAME.into(), Declared::default());
        let mut members = Members::<T>::of(registry, T::NAME);
        members.declared.kind = "public struct";
        if T::Repr::from_plain(&vec![0; T::WORDS]).is_some() {
            members.declared.kind = "[global::Mvm.NativeValue] public struct";
            let codec = Arc::new(Codec::<T>(PhantomData));
            members.natives.add_codec(T::NAME, codec);
        }
        for (at, ty) in parameters_of::<T::Repr>().iter().enumerate() {
            members = members.csharp(&format!("readonly {ty} part{at};"));
        }
        let name = split_name(T::NAME).1;
        members
            .implements(&format!("IEquatable<{name}>"))
            .method("Equals", |a: T, b: T| a == b)
            .member(true, hash_code::<T>, |_| "override int GetHashCode()".into())
            .csharp(&format!(
                "public override bool Equals(object obj) => obj is {name} && Equals(({name})obj);
                public static bool Equals({name} a, {name} b) => a.Equals(b);
                public static bool operator ==({name} a, {name} b) => a.Equals(b);
                public static bool operator !=({name} a, {name} b) => !a.Equals(b);"
            ))
            .member(true, |value: T| value.to_csharp_string(), |_| "override string ToString()".into())
    }

    /// `CompareTo`, `Compare` and the four operators of order.
    pub fn ordered(self) -> Self
    where
        T: Ord,
    {
        let name = split_name(T::NAME).1;
        let members = self
            .implements(&format!("IComparable, IComparable<{name}>"))
            .method("CompareTo", |a: T, b: T| a.cmp(&b) as i32)
            .csharp(&format!(
                "public int CompareTo(object obj) => global::Mvm.Equality.OrderBoxed<{name}>(this, obj);
                public static int Compare({name} a, {name} b) => a.CompareTo(b);"
            ));
        ["<", "<=", ">", ">="].iter().fold(members, |members, op| {
            members.csharp(&format!(
                "public static bool operator {op}({name} a, {name} b) => a.CompareTo(b) {op} 0;"
            ))
        })
    }
}

fn hash_code<T: NativeType>(value: T) -> i32 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish() as i32
}

struct Codec<T>(PhantomData<fn() -> T>);

impl<T: NativeType> NativeCodec for Codec<T> {
    fn format(&self, words: &[Word]) -> String {
        T::Repr::from_plain(words).map_or_else(String::new, |repr| T::unpack(repr).to_string())
    }

    fn parse(&self, text: &str) -> Option<Vec<Word>> {
        let mut words = Vec::new();
        text.parse::<T>().ok()?.pack().to_plain(&mut words);
        Some(words)
    }
}
