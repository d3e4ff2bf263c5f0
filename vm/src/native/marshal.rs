//! Rust values as the words of a native call.

use super::check::RustType;
use super::{Exception, NativeType};
use crate::{Context, Obj, Stop, Str, TypeId, Word};

/// A Rust type that has a C# counterpart: `bool`, the numbers, `String`, a [`NativeType`], and
/// `Option`, `Vec` and tuples of those.
pub trait ModelType {
    #[doc(hidden)]
    const WORDS: usize = 1;
    #[doc(hidden)]
    const IS_REFERENCE: bool = false;
    #[doc(hidden)]
    const DRAWS: bool = false;

    /// Adds its full C# name. A tuple adds one for each part.
    #[doc(hidden)]
    fn describe(names: &mut Vec<&'static str>);

    /// Adds the native types that it is made of.
    #[doc(hidden)]
    fn native_types(_found: &mut Vec<RustType>) {}

    /// The C# type of a parameter or a result.
    #[doc(hidden)]
    fn parameters(types: &mut Vec<String>) {
        let mut names = Vec::new();
        Self::describe(&mut names);
        types.extend(names.iter().map(|name| format!("global::{name}")));
    }
}

/// A type that a host function can take.
pub trait FromModel: ModelType + Sized {
    #[doc(hidden)]
    fn read(cx: &mut Context, words: &[Word]) -> Result<Self, Stop>;
}

/// A type that a host function can return. `Result<T, Exception>` is one too.
pub trait IntoModel: ModelType {
    #[doc(hidden)]
    fn write(self, cx: &mut Context, words: &mut [Word]) -> Result<(), Stop>;
}

/// What a [`NativeType`] is kept as: a number, a tuple of numbers or, for data of any size, a `String`.
pub trait Representation: FromModel + IntoModel {
    /// None if the words refer to the heap.
    #[doc(hidden)]
    fn from_plain(words: &[Word]) -> Option<Self>;
    #[doc(hidden)]
    fn to_plain(&self, words: &mut Vec<Word>);
}

/// A parameter that C# does not pass: `DateTime.Now` in ticks, the same for a whole run.
pub struct Now(pub i64);

/// A parameter that C# does not pass: random bits that depend only on the seed and the state.
pub struct Entropy(pub u128);

macro_rules! scalars {
    ($($ty:ty, $name:literal, $from:expr, $to:expr;)*) => {$(
        impl ModelType for $ty {
            fn describe(names: &mut Vec<&'static str>) {
                names.push($name);
            }
        }

        impl FromModel for $ty {
            #[inline(always)]
            fn read(_: &mut Context, words: &[Word]) -> Result<Self, Stop> {
                Ok($from(words[0]))
            }
        }

        impl IntoModel for $ty {
            #[inline(always)]
            fn write(self, _: &mut Context, words: &mut [Word]) -> Result<(), Stop> {
                words[0] = $to(self);
                Ok(())
            }
        }

        impl Representation for $ty {
            fn from_plain(words: &[Word]) -> Option<Self> {
                Some($from(words[0]))
            }

            fn to_plain(&self, words: &mut Vec<Word>) {
                words.push($to(*self));
            }
        }
    )*};
}

scalars! {
    bool, "System.Boolean", |word| word != 0, Word::from;
    i8, "System.SByte", |word| word as i8, |value| value as Word;
    u8, "System.Byte", |word| word as u8, Word::from;
    i16, "System.Int16", |word| word as i16, |value| value as Word;
    u16, "System.UInt16", |word| word as u16, Word::from;
    i32, "System.Int32", |word| word as i32, |value| value as Word;
    u32, "System.UInt32", |word| word as u32, Word::from;
    i64, "System.Int64", |word| word as i64, |value| value as Word;
    u64, "System.UInt64", Word::from, Word::from;
    f32, "System.Single", |word| f64::from_bits(word) as f32, |value| f64::from(value).to_bits();
    f64, "System.Double", f64::from_bits, f64::to_bits;
}

/// Types that only come in, each with its C# names, the constants that differ, and how it is read.
macro_rules! arguments {
    ($($ty:ty, $names:expr, { $($constants:item)* }, $read:expr;)*) => {$(
        impl ModelType for $ty {
            $($constants)*

            fn describe(names: &mut Vec<&'static str>) {
                names.extend::<&[&str]>(&$names);
            }
        }

        impl FromModel for $ty {
            #[inline(always)]
            fn read(cx: &mut Context, words: &[Word]) -> Result<Self, Stop> {
                let read: fn(&mut Context, &[Word]) -> Result<Self, Stop> = $read;
                read(cx, words)
            }
        }
    )*};
}

arguments! {
    String, ["System.String"], { const IS_REFERENCE: bool = true; },
        |cx, words| match Option::<Str>::read(cx, words)? {
            Some(text) => Ok(String::from_utf16_lossy(&text)),
            None => Err(Exception::argument_null("Value cannot be null.").raise(cx)),
        };
    Str, ["System.String"], { const IS_REFERENCE: bool = true; }, |cx, words| cx.string(words[0]);
    Obj, ["System.Object"], { const IS_REFERENCE: bool = true; }, |cx, words| cx.object(words[0]);
    TypeId, ["System.Int32"], {}, |_, words| Ok(TypeId(words[0] as u32));
    Now, [], { const WORDS: usize = 0; }, |cx, _| Ok(Now(cx.now()));
    Entropy, [], { const WORDS: usize = 0; const DRAWS: bool = true; },
        |cx, _| Ok(Entropy(u128::from(cx.draw()?) << 64 | u128::from(cx.draw()?)));
}

impl IntoModel for String {
    fn write(self, cx: &mut Context, words: &mut [Word]) -> Result<(), Stop> {
        words[0] = cx.new_str(&self)?;
        Ok(())
    }
}

impl Representation for String {
    fn from_plain(_: &[Word]) -> Option<Self> {
        None
    }

    fn to_plain(&self, _: &mut Vec<Word>) {}
}

impl<T: NativeType> ModelType for T {
    const WORDS: usize = T::Repr::WORDS;

    fn describe(names: &mut Vec<&'static str>) {
        names.push(T::NAME);
    }

    fn native_types(found: &mut Vec<RustType>) {
        found.push(RustType::of::<T>());
    }
}

impl<T: NativeType> FromModel for T {
    fn read(cx: &mut Context, words: &[Word]) -> Result<Self, Stop> {
        if T::Repr::IS_REFERENCE && words[0] == 0 {
            let empty = [cx.new_str("")?];
            return T::Repr::read(cx, &empty).map(T::unpack);
        }
        T::Repr::read(cx, words).map(T::unpack)
    }
}

impl<T: NativeType> IntoModel for T {
    fn write(self, cx: &mut Context, words: &mut [Word]) -> Result<(), Stop> {
        self.pack().write(cx, words)
    }
}

/// A reference that may be null, or a `Nullable`.
impl<T: ModelType> ModelType for Option<T> {
    const WORDS: usize = T::WORDS + !T::IS_REFERENCE as usize;
    const IS_REFERENCE: bool = T::IS_REFERENCE;

    fn describe(names: &mut Vec<&'static str>) {
        T::describe(names);
    }

    fn native_types(found: &mut Vec<RustType>) {
        T::native_types(found);
    }

    fn parameters(types: &mut Vec<String>) {
        types.push(type_of::<T>() + if T::IS_REFERENCE { "" } else { "?" });
    }
}

impl<T: FromModel> FromModel for Option<T> {
    #[inline(always)]
    fn read(cx: &mut Context, words: &[Word]) -> Result<Self, Stop> {
        match words[0] {
            0 => Ok(None),
            _ => T::read(cx, &words[Self::WORDS - T::WORDS..]).map(Some),
        }
    }
}

impl<T: IntoModel> IntoModel for Option<T> {
    fn write(self, cx: &mut Context, words: &mut [Word]) -> Result<(), Stop> {
        words[..Self::WORDS].fill(0);
        let Some(value) = self else { return Ok(()) };
        words[0] = 1;
        value.write(cx, &mut words[Self::WORDS - T::WORDS..])
    }
}

impl<T: ModelType> ModelType for Vec<T> {
    const IS_REFERENCE: bool = true;

    fn describe(_: &mut Vec<&'static str>) {}

    fn native_types(found: &mut Vec<RustType>) {
        T::native_types(found);
    }

    fn parameters(types: &mut Vec<String>) {
        types.push(type_of::<T>() + "[]");
    }
}

impl<T: FromModel> FromModel for Vec<T> {
    fn read(cx: &mut Context, words: &[Word]) -> Result<Self, Stop> {
        let array = cx.object(words[0])?;
        let mut words = cx.elements(array).to_vec();
        for word in &mut words {
            *word = cx.concrete(*word)?;
        }
        let items = words.chunks(T::WORDS.max(1));
        items.map(|item| T::read(cx, item)).collect()
    }
}

impl<T: IntoModel> IntoModel for Vec<T> {
    fn write(self, cx: &mut Context, words: &mut [Word]) -> Result<(), Stop> {
        let mut names = Vec::new();
        T::describe(&mut names);
        let program = cx.program();
        // The model may have a type of the same name.
        let is_element = |ty| {
            let def = program.ty(ty);
            def.is_from_library && names == [def.full_name.as_str()] && program.words(ty) as usize == T::WORDS
        };
        let ty = crate::library::array_type(program, is_element);
        let ty = ty.map_err(|error| error.raise(cx))?;
        let array = cx.new_array(ty, self.len())?;
        let mut item_words = vec![0; T::WORDS];
        for (index, item) in self.into_iter().enumerate() {
            item.write(cx, &mut item_words)?;
            item_words.iter().try_for_each(|&word| cx.plain(word).map(drop))?;
            cx.elements_mut(array)[index * T::WORDS..][..T::WORDS].copy_from_slice(&item_words);
        }
        words[0] = array.word();
        Ok(())
    }
}

impl<T: ModelType> ModelType for Result<T, Exception> {
    const WORDS: usize = T::WORDS;
    const IS_REFERENCE: bool = T::IS_REFERENCE;

    fn describe(names: &mut Vec<&'static str>) {
        T::describe(names);
    }

    fn native_types(found: &mut Vec<RustType>) {
        T::native_types(found);
    }

    fn parameters(types: &mut Vec<String>) {
        T::parameters(types);
    }
}

impl<T: IntoModel> IntoModel for Result<T, Exception> {
    #[inline(always)]
    fn write(self, cx: &mut Context, words: &mut [Word]) -> Result<(), Stop> {
        self.map_err(|error| error.raise(cx))?.write(cx, words)
    }
}

pub(super) fn parameters_of<T: ModelType>() -> Vec<String> {
    let mut types = Vec::new();
    T::parameters(&mut types);
    types
}

/// The one C# type that stands for `T`.
pub(super) fn type_of<T: ModelType>() -> String {
    let mut parts = parameters_of::<T>();
    match parts.len() {
        0 => "void".into(),
        1 => parts.remove(0),
        _ => format!("({})", parts.join(", ")),
    }
}
