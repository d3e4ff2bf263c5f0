//! Rust closures as natives. Their arguments are a tuple, and their result may be one.

use super::check::RustType;
use super::marshal::type_of;
use super::{FromModel, IntoModel, ModelType, Representation};
use crate::{Context, Native, Stop, TypeId, Word};

/// A native with typed arguments and result.
pub(crate) fn typed<Args: FromModel, R: IntoModel>(
    body: impl Fn(&mut Context, Args) -> Result<R, Stop> + Send + Sync + 'static,
) -> Native {
    let native = Native::new(move |cx, call| {
        let args = Args::read(cx, call.args)?;
        body(cx, args)?.write(cx, call.results)
    });
    if Args::DRAWS { native.drawing() } else { native }
}

/// As [`typed`], for a method with one type parameter.
pub(crate) fn typed_generic<Args: FromModel, R: IntoModel>(
    body: impl Fn(&mut Context, TypeId, Args) -> Result<R, Stop> + Send + Sync + 'static,
) -> Native {
    Native::new(move |cx, call| {
        let args = Args::read(cx, call.args)?;
        body(cx, call.type_args[0], args)?.write(cx, call.results)
    })
}

/// A closure or function of up to eight [`FromModel`] parameters, with an [`IntoModel`] result.
pub trait HostFunction<Args>: Send + Sync + 'static {
    type Output: IntoModel;

    #[doc(hidden)]
    fn call(&self, args: Args) -> Self::Output;
}

/// The next `count` words.
#[inline(always)]
fn next(offset: &mut usize, count: usize) -> std::ops::Range<usize> {
    *offset += count;
    *offset - count..*offset
}

macro_rules! tuples {
    ($(($($part:ident $index:tt)*))*) => {$(
        impl<$($part: ModelType),*> ModelType for ($($part,)*) {
            const WORDS: usize = 0 $(+ $part::WORDS)*;
            const IS_REFERENCE: bool = Self::WORDS == 1 && (false $(|| $part::IS_REFERENCE)*);
            const DRAWS: bool = false $(|| $part::DRAWS)*;

            fn describe(_names: &mut Vec<&'static str>) {
                $($part::describe(_names);)*
            }

            fn native_types(_found: &mut Vec<RustType>) {
                $($part::native_types(_found);)*
            }

            fn parameters(_types: &mut Vec<String>) {
                $(if $part::WORDS > 0 { _types.push(type_of::<$part>()); })*
            }
        }

        impl<$($part: FromModel),*> FromModel for ($($part,)*) {
            #[inline(always)]
            fn read(_cx: &mut Context, _words: &[Word]) -> Result<Self, Stop> {
                let _offset = &mut 0;
                Ok(($($part::read(_cx, &_words[next(_offset, $part::WORDS)])?,)*))
            }
        }

        impl<$($part: IntoModel),*> IntoModel for ($($part,)*) {
            #[inline(always)]
            fn write(self, _cx: &mut Context, _words: &mut [Word]) -> Result<(), Stop> {
                let _offset = &mut 0;
                $(self.$index.write(_cx, &mut _words[next(_offset, $part::WORDS)])?;)*
                Ok(())
            }
        }

        impl<$($part: Representation),*> Representation for ($($part,)*) {
            fn from_plain(_words: &[Word]) -> Option<Self> {
                let _offset = &mut 0;
                Some(($($part::from_plain(&_words[next(_offset, $part::WORDS)])?,)*))
            }

            fn to_plain(&self, _words: &mut Vec<Word>) {
                $(self.$index.to_plain(_words);)*
            }
        }

        impl<Fun, R, $($part),*> HostFunction<($($part,)*)> for Fun
        where
            Fun: Fn($($part),*) -> R + Send + Sync + 'static,
            R: IntoModel,
        {
            type Output = R;

            #[inline(always)]
            fn call(&self, _args: ($($part,)*)) -> R {
                self($(_args.$index),*)
            }
        }
    )*};
}

tuples! {
    ()
    (A 0)
    (A 0 B 1)
    (A 0 B 1 C 2)
    (A 0 B 1 C 2 D 3)
    (A 0 B 1 C 2 D 3 E 4)
    (A 0 B 1 C 2 D 3 E 4 F 5)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7)
}
