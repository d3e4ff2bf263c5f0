//! The registry through which a host gives models Rust types and functions.
//!
//! Each registration yields a C# declaration for the compiler and a native for the VM, so the two
//! cannot disagree. The traits that convert values cannot be named, and so not implemented, outside this crate.

mod check;
mod function;
mod marshal;
mod members;
mod standard;

use std::borrow::Cow;
use std::fmt::Display;
use std::hash::Hash;
use std::str::FromStr;

use indexmap::IndexMap;

use crate::Natives;
use check::RustType;
pub(crate) use function::{HostFunction, typed, typed_generic};
pub(crate) use marshal::{Entropy, FromModel, IntoModel, ModelType, Now, Representation};
pub use members::Members;

/// A Rust type that models use as an immutable C# struct.
///
/// `Display` is how its values show in labels, and `FromStr` must read that back.
pub trait NativeType: Eq + Hash + Display + FromStr + 'static {
    /// The full C# name, such as `Shop.Money`. No other type of the registry or the class library may have it.
    const NAME: &'static str;
    /// What a state holds: a number, a tuple of numbers, or a `String`. Two states are the same if these are; `default` in C# is all zero.
    type Repr: Representation;

    fn pack(&self) -> Self::Repr;
    fn unpack(repr: Self::Repr) -> Self;

    /// What `ToString()` gives, where that should differ from a label.
    fn to_csharp_string(&self) -> String {
        self.to_string()
    }
}

/// What a host function returns, as the `Err` of a `Result`, to throw in the model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{class}: {message}")]
pub struct Exception {
    class: &'static str,
    message: Cow<'static, str>,
}

macro_rules! exceptions {
    ($($name:ident $class:literal,)*) => {
        impl Exception {
            $(
                #[doc = concat!("A `", $class, "`.")]
                pub fn $name(message: impl Into<Cow<'static, str>>) -> Exception {
                    Exception { class: $class, message: message.into() }
                }
            )*
        }
    };
}

exceptions! {
    argument "System.ArgumentException",
    argument_null "System.ArgumentNullException",
    out_of_range "System.ArgumentOutOfRangeException",
    divide_by_zero "System.DivideByZeroException",
    format "System.FormatException",
    invalid_cast "System.InvalidCastException",
    invalid_operation "System.InvalidOperationException",
    not_supported "System.NotSupportedException",
    overflow "System.OverflowException",
}

impl Exception {
    #[cold]
    pub(crate) fn raise(self, cx: &mut crate::Context) -> crate::Stop {
        cx.throw(self.class, self.message)
    }
}

/// The natives of the class library, and the types and functions that a host has added.
///
/// A host function must be a pure function of its arguments: the explorer calls it any number of
/// times, in any order and from any thread.
#[derive(Clone)]
pub struct Registry {
    natives: Natives,
    types: IndexMap<String, Declared>,
    /// What was found wrong while members were added.
    problems: Vec<String>,
}

#[derive(Clone, Default)]
struct Declared {
    /// Whatever precedes the name. Empty for a static class.
    kind: &'static str,
    interfaces: Vec<String>,
    members: String,
    /// How many natives the members call, which numbers the next one.
    natives: usize,
    rust_type: Option<RustType>,
    /// The native types in the members' signatures.
    uses: Vec<RustType>,
    /// The name and the parameters of each method.
    methods: Vec<String>,
    is_standard: bool,
    is_changed_by_host: bool,
}

/// A registered type, as the compiler sees it.
#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub namespace: &'a str,
    pub name: &'a str,
    declared: &'a Declared,
}

impl Registry {
    /// The class library, with `DateTime`, `TimeSpan`, `Guid` and `decimal`.
    pub fn standard() -> Registry {
        let mut registry =
            Registry { natives: Natives::default(), types: IndexMap::new(), problems: Vec::new() };
        crate::library::install(&mut registry.natives);
        standard::register(&mut registry);
        for declared in registry.types.values_mut() {
            (declared.is_standard, declared.is_changed_by_host) = (true, false);
        }
        registry
    }

    /// Adds a static method under its full name, such as `Host.Checksums.Crc32`. Its class is made
    /// if need be, and a name may be overloaded.
    ///
    /// It may have up to eight parameters. They and the result may be `bool`, numbers, `String`, a registered
    /// [`NativeType`], and `Option`, `Vec` and tuples of those. The result may also be a `Result` with an [`Exception`].
    ///
    /// # Panics
    /// If the name has no class before the method.
    pub fn function<Args, F: HostFunction<Args>>(&mut self, name: &str, function: F) -> &mut Self
    where
        Args: FromModel,
    {
        let (class, method) = name.rsplit_once('.').expect("a host function is named `Class.Method`");
        Members::<()>::of(self, class).function(method, function);
        self
    }

    /// Adds a type with its equality and `ToString`. The result adds further members.
    pub fn native_type<T: NativeType>(&mut self) -> Members<'_, T> {
        Members::declare(self)
    }

    pub fn natives(&self) -> &Natives {
        &self.natives
    }

    pub fn types(&self) -> impl Iterator<Item = Declaration<'_>> {
        self.types.iter().map(|(full_name, declared)| {
            let (namespace, name) = split_name(full_name);
            Declaration { namespace, name, declared }
        })
    }
}

impl Default for Registry {
    fn default() -> Registry {
        Registry::standard()
    }
}

impl Declaration<'_> {
    pub fn is_added_by_host(&self) -> bool {
        !self.declared.is_standard
    }

    /// Whether the host has added it, or any of its members.
    pub fn is_changed_by_host(&self) -> bool {
        self.declared.is_changed_by_host
    }

    pub fn is_static_class(&self) -> bool {
        self.declared.kind.is_empty()
    }

    /// A C# compilation unit that declares the type.
    pub fn declaration(&self) -> String {
        let Declared { kind, members, .. } = self.declared;
        let kind = if kind.is_empty() { "public static class" } else { kind };
        let mut head = format!("{kind} {}", self.name);
        if !self.declared.interfaces.is_empty() {
            head = format!("{head} : {}", self.declared.interfaces.join(", "));
        }
        let body = format!("{head}\n{{\n{members}}}\n");
        match self.namespace {
            "" => format!("using System;\n{body}"),
            namespace => format!("using System;\nnamespace {namespace}\n{{\n{body}}}\n"),
        }
    }
}

fn split_name(full_name: &str) -> (&str, &str) {
    full_name.rsplit_once('.').unwrap_or(("", full_name))
}
