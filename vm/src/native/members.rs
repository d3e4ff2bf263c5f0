//! Declares the members of a registered type: each is a C# wrapper around one native.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hasher};
use std::marker::PhantomData;
use std::sync::Arc;

use super::check::{RustType, is_identifier, is_operator};
use super::marshal::{parameters_of, type_of};
use super::{
    Declared, FromModel, HostFunction, ModelType, NativeType, Registry, Representation, split_name, typed,
};
use crate::natives::without_unwinding;
use crate::{NativeCodec, Natives, Word};

/// Adds members to the native type `T`. The function of an instance member takes a `T` first.
pub struct Members<'a, T> {
    full_name: &'a str,
    declared: &'a mut Declared,
    natives: &'a mut Natives,
    problems: &'a mut Vec<String>,
    ty: PhantomData<T>,
}

/// The parts of a member that calls a native.
struct ExternCall {
    returns: String,
    parameters: String,
    expression: String,
}

impl<'a, T> Members<'a, T> {
    pub(super) fn of(registry: &'a mut Registry, full_name: &'a str) -> Self {
        let declared = registry.types.entry(full_name.into()).or_default();
        declared.is_changed_by_host = true;
        Members {
            full_name,
            declared,
            problems: &mut registry.problems,
            natives: &mut registry.natives,
            ty: PhantomData,
        }
    }

    /// A static method.
    pub fn function<A: FromModel>(self, name: &str, function: impl HostFunction<A>) -> Self {
        self.named(name).static_method(name, function)
    }

    /// A static property.
    pub fn constant<A: FromModel>(self, name: &str, function: impl HostFunction<A>) -> Self {
        self.named(name).member(false, function, |call| format!("static {} {name}", call.returns))
    }

    pub fn method<A: FromModel>(self, name: &str, function: impl HostFunction<A>) -> Self {
        self.named(name)
            .reserve::<A>(name)
            .member(true, function, |call| format!("{} {name}({})", call.returns, call.parameters))
    }

    pub fn property<R>(self, name: &str, getter: impl HostFunction<(T,), Output = R>) -> Self
    where
        T: FromModel,
    {
        self.named(name).reserve::<(T,)>(name).member(true, getter, |call| format!("{} {name}", call.returns))
    }

    /// A unary or binary operator, such as `+`.
    pub fn operator<A: FromModel>(self, symbol: &str, function: impl HostFunction<A>) -> Self {
        if !is_operator(symbol) {
            self.problems.push(format!("`{symbol}` is not a C# operator"));
        }
        self.static_method(&format!("operator {symbol}"), function)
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
        self.with_csharp(&format!("public {name}({}) {{ this = {}; }}", call.parameters, call.expression))
    }

    /// Members written in C#: overloads, optional and `out` parameters, and the like.
    ///
    /// # Safety
    /// They become part of the class library, which the compiler trusts and does not fully check. They must be
    /// valid C#, declare no instance field and nothing `extern`, and use only the library's public members.
    #[allow(unsafe_code)]
    pub unsafe fn csharp(self, members: &str) -> Self {
        self.with_csharp(members)
    }

    /// Names a C# interface that the members implement.
    ///
    /// # Safety
    /// It must be a public interface, and the members must have the signatures that it declares.
    #[allow(unsafe_code)]
    pub unsafe fn implements(self, interface: &str) -> Self {
        self.with_interface(interface)
    }

    pub(super) fn with_csharp(self, members: &str) -> Self {
        self.declared.members.push_str(members);
        self.declared.members.push('\n');
        self
    }

    pub(super) fn with_interface(self, interface: &str) -> Self {
        self.declared.interfaces.push(interface.into());
        self
    }

    fn named(self, name: &str) -> Self {
        if !is_identifier(name) {
            self.problems.push(format!("`{name}` is not the name of a C# member"));
        }
        self
    }

    /// A second instance method like this one could be called in its place, with another type of result.
    fn reserve<A: ModelType>(self, name: &str) -> Self {
        let types = parameters_of::<A>();
        let method =
            format!("{name}({})", types.get(1..).unwrap_or_default().join(", ").replace("global::", ""));
        if self.declared.methods.contains(&method) {
            self.problems.push(format!("`{}.{method}` is declared twice", self.full_name));
        }
        self.declared.methods.push(method);
        self
    }

    fn static_method<A: FromModel>(self, name: &str, function: impl HostFunction<A>) -> Self {
        self.member(false, function, |call| format!("static {} {name}({})", call.returns, call.parameters))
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
        head: impl FnOnce(&ExternCall) -> String,
    ) -> Self {
        let call = self.bind(has_this, function);
        self.with_csharp(&format!("public {} => {};", head(&call), call.expression))
    }

    fn bind<A: FromModel, F: HostFunction<A>>(&mut self, has_this: bool, function: F) -> ExternCall {
        let name = format!("{}#{}", self.full_name, self.declared.natives);
        let native = typed(move |_, args: A| Ok(function.call(args)))
            .of_host(format!("a host function of `{}`", self.full_name), (A::WORDS, F::Output::WORDS));
        A::native_types(&mut self.declared.uses);
        F::Output::native_types(&mut self.declared.uses);
        let call = self.declared.add_extern(&name, has_this, &parameters_of::<A>(), type_of::<F::Output>());
        self.natives.add(name, native);
        call
    }
}

impl Declared {
    fn add_extern(&mut self, name: &str, has_this: bool, types: &[String], returns: String) -> ExternCall {
        let method = format!("Native{}", self.natives);
        self.natives += 1;
        let mut arguments: Vec<_> = (0..types.len()).map(|at| format!("arg{at}")).collect();
        let typed = types.iter().zip(&arguments);
        let parameters: Vec<_> = typed.map(|(ty, name)| format!("{ty} {name}")).collect();
        let all = parameters.join(", ");
        _ = writeln!(self.members, "[global::Mvm.Native({name:?})] static extern {returns} {method}({all});");
        let receivers = usize::from(has_this).min(types.len());
        arguments[..receivers].fill("this".into());
        ExternCall {
            returns,
            parameters: parameters[receivers..].join(", "),
            expression: format!("{method}({})", arguments.join(", ")),
        }
    }
}

impl<'a, T: NativeType> Members<'a, T> {
    pub(super) fn declare(registry: &'a mut Registry) -> Self {
        let rust_type = RustType::of::<T>();
        let declared = Declared { rust_type: Some(rust_type), ..Declared::default() };
        let replaced = registry.types.insert(T::NAME.into(), declared).and_then(|old| old.rust_type);
        registry.problems.extend(replaced.and_then(|old| rust_type.clash_with(old)));
        let mut members = Members::<T>::of(registry, T::NAME);
        members.declared.kind = "public struct";
        if T::Repr::from_plain(&vec![0; T::WORDS]).is_some() {
            members.declared.kind = "[global::Mvm.NativeValue] public struct";
            let codec = Arc::new(Codec::<T>(PhantomData));
            members.natives.add_codec(T::NAME, codec);
        }
        for (at, ty) in parameters_of::<T::Repr>().iter().enumerate() {
            members = members.with_csharp(&format!("readonly {ty} __part{at};"));
        }
        let name = split_name(T::NAME).1;
        members
            .with_interface(&format!("IEquatable<{name}>"))
            .method("Equals", |a: T, b: T| a == b)
            .reserve::<(T,)>("GetHashCode")
            .reserve::<(T,)>("ToString")
            .member(true, hash_code::<T>, |_| "override int GetHashCode()".into())
            .with_csharp(&format!(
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
            .with_interface(&format!("IComparable, IComparable<{name}>"))
            .method("CompareTo", |a: T, b: T| a.cmp(&b) as i32)
            .with_csharp(&format!(
                "public int CompareTo(object obj) => global::Mvm.Equality.OrderBoxed<{name}>(this, obj);
                public static int Compare({name} a, {name} b) => a.CompareTo(b);"
            ));
        ["<", "<=", ">", ">="].iter().fold(members, |members, op| {
            members.with_csharp(&format!(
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
        let shown = without_unwinding(|| T::Repr::from_plain(words).map(|repr| T::unpack(repr).to_string()));
        shown.flatten().unwrap_or_else(|| format!("<a {} that cannot be shown>", T::NAME))
    }

    fn parse(&self, text: &str) -> Option<Vec<Word>> {
        let mut words = Vec::new();
        text.parse::<T>().ok()?.pack().to_plain(&mut words);
        Some(words)
    }
}
