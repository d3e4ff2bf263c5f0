//! Turns host values into words.

use std::sync::Arc;

use super::{Value, bare_name};
use crate::bytecode::FIRST_FIELD;
use crate::context::{Context, Words};
use crate::deeply;
use crate::fault::Stop;
use crate::heap::{Addr, LENGTH, Obj};
use crate::program::{TypeDef, TypeId, TypeKind};
use crate::scalar::{Scalar, Word};

impl Context {
    /// The words of `value` as a `ty`, or none if it is not one. Numbers convert where they fit, an
    /// enum goes by its number, a struct's missing fields are zero, and an object must be exposed.
    pub fn write(&mut self, ty: TypeId, value: &Value) -> Result<Option<Words>, Stop> {
        let mut words = Words::new();
        let fits = self.append(&mut words, ty, value)?;
        words.iter().try_for_each(|&word| self.hand_out(word).map(drop))?;
        Ok(fits.then_some(words))
    }

    /// The same, at the end of `words`.
    #[inline(always)]
    pub fn append(&mut self, words: &mut Words, ty: TypeId, value: &Value) -> Result<bool, Stop> {
        if let TypeKind::Primitive(scalar) = self.program().ty(ty).kind {
            return Ok(value.as_scalar(scalar).map(|word| words.push(word)).is_some());
        }
        let start = words.len();
        words.resize(start + self.program().words(ty) as usize, 0);
        self.write_at(ty, value, Addr::of(words[start..].as_mut_ptr()))
    }

    fn write_at(&mut self, ty: TypeId, value: &Value, at: Addr) -> Result<bool, Stop> {
        let image = self.image();
        let def = image.program.ty(ty);
        let word = match (&def.kind, value) {
            (TypeKind::Nullable, Value::Null) => return Ok(true),
            (TypeKind::Nullable, _) => {
                at.set(0, 1);
                return self.write_at(def.fields[1].ty, value, at.plus(1));
            }
            (TypeKind::Struct, Value::Struct { fields, .. }) => {
                return self.write_fields(def, fields, at);
            }
            (TypeKind::Native, Value::Native { text, .. } | Value::String(text)) => {
                let parsed = image.natives.codecs.get(&def.full_name).and_then(|codec| codec.parse(text));
                let fitting = parsed.filter(|words| words.len() == image.program.words(ty) as usize);
                fitting.iter().flatten().try_for_each(|&word| self.plain(word).map(drop))?;
                return Ok(fitting.map(|words| at.slice_mut(words.len()).copy_from_slice(&words)).is_some());
            }
            (kind, Value::Null) => kind.is_reference().then_some(0),
            (kind, _) if kind.is_reference() => deeply(|| self.write_object(ty, value))?.map(Obj::word),
            (kind, _) => kind.scalar().and_then(|scalar| value.as_scalar(scalar)),
        };
        Ok(word.map(|word| self.plain(word)).transpose()?.map(|word| at.set(0, word)).is_some())
    }

    fn write_fields(
        &mut self,
        def: &TypeDef,
        values: &[(Arc<str>, Value)],
        record: Addr,
    ) -> Result<bool, Stop> {
        for (name, value) in values.iter().filter(|(name, _)| &**name != Value::TYPE_FIELD) {
            match def.fields.iter().find(|field| field.name == **name) {
                Some(field) if self.write_at(field.ty, value, record.plus(field.offset as usize))? => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    fn write_object(&mut self, wanted: TypeId, value: &Value) -> Result<Option<Obj>, Stop> {
        let program = &self.image().program;
        let Some(ty) = self.runtime_type(wanted, value) else {
            return Ok(None);
        };
        let def = program.ty(ty);
        let object = match (&def.kind, value) {
            (TypeKind::String, Value::String(text)) => {
                return self.new_literal(&text.encode_utf16().collect::<Vec<_>>()).map(Obj::from_word);
            }
            (TypeKind::String, Value::Utf16(units)) => {
                return self.new_string(units).map(Obj::from_word);
            }
            (TypeKind::Class | TypeKind::Opaque, Value::Object { number, .. }) => {
                return Ok(self
                    .exposed
                    .iter()
                    .filter(|object| object.ty() == ty)
                    .nth(*number as usize)
                    .copied());
            }
            (TypeKind::Map(pair), Value::Map(pairs)) => {
                let parts = &program.ty(*pair).fields;
                self.write_elements(ty, pairs, |cx, (key, value), record| {
                    Ok(cx.write_at(parts[0].ty, key, record)?
                        && cx.write_at(parts[1].ty, value, record.plus(parts[1].offset as usize))?)
                })?
            }
            (kind, Value::Array(items) | Value::Sequence(items) | Value::Set(items)) => {
                match kind.element() {
                    Some(element) => {
                        self.write_elements(ty, items, |cx, item, record| cx.write_at(element, item, record))?
                    }
                    None => None,
                }
            }
            (TypeKind::Compound, Value::Struct { fields, .. }) => {
                let object = self.new_object(ty)?;
                self.write_fields(def, fields, object.0.plus(FIRST_FIELD as usize))?.then_some(object)
            }
            (kind, _) if !kind.is_reference() => {
                let boxed = self.new_object(ty)?;
                self.write_at(ty, value, boxed.0.plus(FIRST_FIELD as usize))?.then_some(boxed)
            }
            _ => None,
        };
        Ok(object)
    }

    /// The type that `value` names if it is a `wanted`; else `wanted` itself, unless that is a class.
    fn runtime_type(&self, wanted: TypeId, value: &Value) -> Option<TypeId> {
        let program = self.program();
        let name = match value {
            Value::Enum { ty, .. }
            | Value::Struct { ty, .. }
            | Value::Object { ty, .. }
            | Value::Native { ty, .. } => &**ty,
            Value::Bool(_) => "System.Boolean",
            Value::Int(_) => "System.Int32",
            Value::Single(_) => "System.Single",
            Value::Double(_) => "System.Double",
            Value::Char(_) => "System.Char",
            Value::String(_) | Value::Utf16(_) => "System.String",
            _ => "",
        };
        if program.ty(wanted).full_name == name {
            return Some(wanted);
        }
        let mut subtypes =
            (0..program.types.len() as u32).map(TypeId).filter(|&ty| program.is_subtype(ty, wanted));
        if let Value::Struct { fields, .. } = value
            && name.is_empty()
            && let Some((_, Value::String(bare))) =
                fields.iter().find(|(name, _)| &**name == Value::TYPE_FIELD)
        {
            return subtypes.find(|&ty| bare_name(&program.ty(ty).full_name) == &**bare);
        }
        let named = subtypes.find(|&ty| program.ty(ty).full_name == name);
        named.or((!matches!(program.ty(wanted).kind, TypeKind::Class | TypeKind::Opaque)).then_some(wanted))
    }

    fn write_elements<T>(
        &mut self,
        ty: TypeId,
        items: &[T],
        mut write: impl FnMut(&mut Context, &T, Addr) -> Result<bool, Stop>,
    ) -> Result<Option<Obj>, Stop> {
        let (layout, collection) = (self.layout(ty), self.new_array(ty, items.len())?);
        for (item, record) in items.iter().zip(layout.records(collection)) {
            if !write(self, item, record)? {
                return Ok(None);
            }
        }
        if layout.key_slots.is_some() {
            self.sort_elements(collection, |_| 0);
            self.drop_repeated_keys(collection);
        }
        Ok(Some(collection))
    }

    /// Keeps the first of each run of equal keys in a new, sorted set or map.
    fn drop_repeated_keys(&self, collection: Obj) {
        let layout = self.layout(collection.ty());
        let mut kept: Vec<Addr> = layout.records(collection).collect();
        kept.dedup_by(|a, b| self.keys_equal(layout, *a, *b));
        layout.records(collection).zip(&kept).for_each(|(to, from)| to.copy_from(*from, layout.slots.len()));
        collection.0.set(LENGTH, kept.len() as Word);
    }
}

impl Value {
    /// Its word as a number, bool or char of this type, if it fits.
    #[inline(always)]
    fn as_scalar(&self, scalar: Scalar) -> Option<Word> {
        let (from, word) = match (scalar, self) {
            (Scalar::Bool, Value::Bool(value)) => return Some(Word::from(*value)),
            (Scalar::Char, Value::Char(unit)) => return Some(Word::from(*unit)),
            (Scalar::Bool, _) => return None,
            (_, Value::Int(value) | Value::Enum { value, .. }) => match i64::try_from(*value) {
                Ok(signed) => (Scalar::I64, signed as Word),
                Err(_) => (Scalar::U64, Word::try_from(*value).ok()?),
            },
            (Scalar::F32 | Scalar::F64, Value::Single(bits)) => {
                (Scalar::F32, f64::from(f32::from_bits(*bits)).to_bits())
            }
            (Scalar::F32 | Scalar::F64, Value::Double(bits)) => (Scalar::F64, *bits),
            _ => return None,
        };
        if from == scalar { Some(word) } else { from.convert(scalar, true, word).ok() }
    }
}
