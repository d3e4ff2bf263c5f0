//! The class library's C# sources, with the index that the build script makes of them.

pub struct PreludeFile {
    pub path: &'static str,
    pub text: &'static str,
}

/// A top-level type. A partial one is listed once for each of its files.
pub struct PreludeType {
    pub namespace: &'static str,
    pub name: &'static str,
    pub arity: usize,
    /// An index into [`FILES`].
    pub file: usize,
}

pub static FILES: &[PreludeFile] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

pub static TYPES: &[PreludeType] = include!(concat!(env!("OUT_DIR"), "/types.rs"));

/// The namespace, name and file of each extension method.
pub static EXTENSIONS: &[(&str, &str, usize)] = include!(concat!(env!("OUT_DIR"), "/extensions.rs"));
