//! The Rust side of the class library: the natives that `compiler/prelude` declares.

mod characters;
mod composite;
mod enums;
mod math;
pub(crate) mod number;
mod objects;
mod strings;

use crate::native::Exception;
use crate::{Natives, Program, TypeId, TypeKind};

pub(crate) fn install(natives: &mut Natives) {
    characters::install(natives);
    composite::install(natives);
    enums::install(natives);
    math::install(natives);
    number::install(natives);
    objects::install(natives);
    strings::install(natives);
    crate::open::register(natives);
}

/// The array type whose element passes the test.
pub(crate) fn array_type(
    program: &Program,
    is_element: impl Fn(TypeId) -> bool,
) -> Result<TypeId, Exception> {
    let mut types = program.types.iter();
    types
        .position(|def| matches!(def.kind, TypeKind::Array(element) if is_element(element)))
        .map(|index| TypeId(index as u32))
        .ok_or_else(|| Exception::not_supported("The program has no array of this type."))
}
