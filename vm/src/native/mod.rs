//! The registry through which a host gives models Rust types and functions.
//!
//! Each registration yields a C# declaration for the compiler and a native for the VM, so the two
//! cannot disagree.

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
pub use function::HostFunction;
pub(crate) use function::{typed, typed_generic};
pub use marshal::{Entropy, FromModel, IntoModel, ModelType, Now, Representation};
pub use members::Members;

/// A Rust type that models use as an immutable C# struct.
///
/// `Display` is how its values show in labels, and `FromStr` must read that back.
pub trait NativeType: Eq + Hash + Display + FromStr + 'static {
    /// The full C# name, such as `Shop.Money`.
    const NAME: &'static str;
    /// What a state holds. Two states are the same if these are; `default` in C# is all zero.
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
}

#[derive(Clone, Default)]
struct Declared {
    /// Whatever precedes the name. Empty for a static class.
    kind: &'static str,
    interfaces: Vec<String>,
    members: String,
    /// How many natives the members call, which numbers the next one.
    natives: usize,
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
        let mut registry = Registry { natives: Natives::default(), types: IndexMap::new() };
        crate::library::install(&mut registry.natives);
        standard::register(&mut registry);
        registry
    }

    /// Adds a static method under its full name, such as `Host.Checksums.Crc32`. Its class is made
    /// if need be, and a name may be overloaded.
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
