//! Turns words into host values.

use std::sync::Arc;

use ahash::HashMap;

use super::{Value, bare_name};
use crate::bytecode::FIRST_FIELD;
use crate::context::Context;
use crate::deeply;
use crate::fault::Stop;
use crate::heap::{Addr, Obj, Str};
use crate::program::{Field, FuncId, Storage, TypeId, TypeKind};
use crate::scalar::{Scalar, Word};

/// Values nest no deeper, so that hosts may recurse over them.
const MAX_NESTING: u32 = 48;

/// A state as the user would browse it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contents {
    pub statics: Vec<(Arc<str>, Value)>,
    /// Each `Value::Object` that is mentioned, with its fields as a `Value::Struct`.
    pub objects: Vec<(Value, Value)>,
}

/// Numbers objects without exposing them.
#[derive(Default)]
struct Listing {
    numbers: HashMap<Obj, u32>,
    counts: HashMap<TypeId, u32>,
    order: Vec<Obj>,
}

struct Reader<'a> {
    cx: &'a mut Context,
    listing: Option<Listing>,
    nesting: u32,
    /// The mutable records that are being read, which may lead back to themselves.
    enclosing: Vec<Obj>,
}

impl Listing {
    fn number(&mut self, object: Obj) -> u32 {
        *self.numbers.entry(object).or_insert_with(|| {
            self.order.push(object);
            let count = self.counts.entry(object.ty()).or_default();
            *count += 1;
            *count - 1
        })
    }
}

#[inline(always)]
fn primitive(scalar: Scalar, word: Word) -> Value {
    match scalar {
        Scalar::Bool => Value::Bool(word != 0),
        Scalar::Char => Value::Char(word as u16),
        Scalar::F32 => Value::single(f64::from_bits(word) as f32),
        Scalar::F64 => Value::Double(word),
        _ => Value::Int(scalar.integer(word)),
    }
}

fn enum_name(members: &[(String, Word)], flags: bool, word: Word, value: i128) -> String {
    if let Some((name, _)) = members.iter().find(|member| member.1 == word) {
        return name.clone();
    }
    let mut largest_first: Vec<_> = members.iter().filter(|member| flags && member.1 != 0).collect();
    largest_first.sort_by_key(|member| std::cmp::Reverse(member.1));
    let (mut rest, mut names) = (word, Vec::new());
    for (name, bits) in largest_first {
        if rest & bits == *bits {
            rest &= !bits;
            names.insert(0, name.as_str());
        }
    }
    if rest == 0 && !names.is_empty() { names.join("|") } else { value.to_string() }
}

impl Reader<'_> {
    fn value(&mut self, ty: TypeId, at: Addr) -> Result<Value, Stop> {
        if self.nesting == MAX_NESTING {
            return Ok(Value::Open("...".into()));
        }
        self.nesting += 1;
        let value = deeply(|| self.unnested(ty, at));
        self.nesting -= 1;
        value
    }

    fn unnested(&mut self, ty: TypeId, at: Addr) -> Result<Value, Stop> {
        let image = self.cx.image();
        let def = image.program.ty(ty);
        if def.kind == TypeKind::Struct {
            return self.record(ty, at);
        }
        let first = at.get(0);
        let Some(word) =
            (if self.cx.cells.is_open(first) { self.cx.cells.known(first) } else { Some(first) })
        else {
            return Ok(self.cx.cells.describe(first));
        };
        Ok(match &def.kind {
            TypeKind::Primitive(scalar) => primitive(*scalar, word),
            TypeKind::Enum { underlying, flags, members } => {
                let value = underlying.integer(word);
                Value::Enum {
                    ty: def.full_name.as_str().into(),
                    value,
                    name: enum_name(members, *flags, word, value).into(),
                }
            }
            TypeKind::Nullable if word == 0 => Value::Null,
            TypeKind::Nullable => self.value(def.fields[1].ty, at.plus(1))?,
            TypeKind::Native => match image.natives.codecs.get(&def.full_name) {
                Some(codec) => Value::Native {
                    ty: def.full_name.as_str().into(),
                    text: codec.format(at.slice(image.program.words(ty) as usize)).into(),
                },
                None => self.record(ty, at)?,
            },
            _ => Obj::from_word(word).map_or(Ok(Value::Null), |object| self.object_as(ty, object))?,
        })
    }

    fn object_as(&mut self, declared: TypeId, object: Obj) -> Result<Value, Stop> {
        let (def, mut value) = (self.cx.image().program.ty(object.ty()), self.object(object)?);
        if let Value::Struct { fields, .. } = &mut value
            && def.is_record
            && (def.is_base_record || object.ty() != declared)
            && self.listing.is_none()
        {
            fields.insert(0, (Value::TYPE_FIELD.into(), Value::String(bare_name(&def.full_name).into())));
        }
        Ok(value)
    }

    fn object(&mut self, object: Obj) -> Result<Value, Stop> {
        let (ty, fields) = (object.ty(), object.0.plus(FIRST_FIELD as usize));
        let def = self.cx.image().program.ty(ty);
        Ok(match def.kind {
            TypeKind::String => Value::string(&Str(object)),
            TypeKind::Compound if !def.keeps_identity => self.record(ty, fields)?,
            TypeKind::Compound if self.enclosing.contains(&object) => Value::Open("...".into()),
            TypeKind::Compound if self.listing.is_none() => {
                self.enclosing.push(object);
                let value = self.record(ty, fields);
                self.enclosing.pop();
                value?
            }
            TypeKind::Class | TypeKind::Opaque | TypeKind::Compound => {
                let number = match &mut self.listing {
                    Some(listing) => listing.number(object),
                    None => self.cx.expose(object),
                };
                Value::Object { ty: def.full_name.as_str().into(), number }
            }
            TypeKind::Array(element) => Value::Array(self.elements(object, element, usize::MAX)?),
            TypeKind::Sequence(element) => Value::Sequence(self.elements(object, element, usize::MAX)?),
            TypeKind::Set(element) => Value::Set(self.elements(object, element, usize::MAX)?),
            TypeKind::Map(pair) => {
                let parts = &self.cx.image().program.ty(pair).fields;
                let records = self.cx.layout(ty).records(object);
                let mut part =
                    |record: Addr, n: usize| self.value(parts[n].ty, record.plus(parts[n].offset as usize));
                Value::Map(
                    records
                        .map(|record| Ok((part(record, 0)?, part(record, 1)?)))
                        .collect::<Result<_, _>>()?,
                )
            }
            _ => self.value(ty, fields)?,
        })
    }

    fn elements(&mut self, array: Obj, element: TypeId, most: usize) -> Result<Vec<Value>, Stop> {
        let records = self.cx.layout(array.ty()).records(array);
        records.take(most).map(|record| self.value(element, record)).collect()
    }

    fn fields(&mut self, fields: &[Field], record: Addr) -> Result<Vec<(Arc<str>, Value)>, Stop> {
        let read = |field: &Field| {
            let at = record.plus(field.offset as usize);
            let element = self.cx.program().ty(field.ty).kind.element();
            let value = match (field.storage, element) {
                (Storage::LivePrefix { count }, Some(element)) if at.get(0) != 0 => Value::Array(
                    self.elements(Obj(Addr(at.get(0))), element, record.get(count as usize) as usize)?,
                ),
                _ => self.value(field.ty, at)?,
            };
            Ok((field.name.as_str().into(), value))
        };
        fields.iter().filter(|field| field.storage != Storage::Transient).map(read).collect()
    }

    fn record(&mut self, ty: TypeId, record: Addr) -> Result<Value, Stop> {
        let def = self.cx.image().program.ty(ty);
        let fields = self.fields(&def.fields, record)?;
        let mut text = None;
        if let Some(to_string) = def.to_string
            && self.listing.is_none()
            && !fields.iter().any(|(_, value)| value.is_symbolic())
        {
            let copy = self.cx.new_object(ty)?;
            copy.0.plus(FIRST_FIELD as usize).copy_from(record, self.cx.layout(ty).slots.len());
            let shown = self.cx.call_on_state(to_string, &[copy.word()])?[0];
            text = Obj::from_word(self.cx.concrete(shown)?).map(|shown| Str(shown).to_string().into());
        }
        Ok(Value::Struct { ty: def.full_name.as_str().into(), fields, text })
    }
}

impl Context {
    /// A value as a label shows it. The objects in it become exposed.
    pub fn read(&mut self, ty: TypeId, words: &[Word]) -> Result<Value, Stop> {
        assert_eq!(words.len(), self.program().words(ty) as usize, "wrong number of words");
        Reader { cx: self, listing: None, nesting: 0, enclosing: Vec::new() }
            .value(ty, Addr::of(words.as_ptr()))
    }

    /// Calls a function with concrete arguments, and hands its `result` to `take`, or null if it has none.
    #[inline(always)]
    pub fn call_for_value<T>(
        &mut self,
        func: FuncId,
        args: &[Word],
        result: Option<TypeId>,
        take: impl FnOnce(Value) -> T,
    ) -> Result<T, Stop> {
        Ok(match result.map(|ty| (ty, &self.image().program.ty(ty).kind)) {
            None => self.call_for_word(func, args).map(|_| take(Value::Null))?,
            Some((_, &TypeKind::Primitive(scalar))) => {
                take(primitive(scalar, self.call_for_word(func, args)?))
            }
            Some((ty, _)) => take(self.call(func, args).and_then(|words| self.read(ty, &words))?),
        })
    }

    /// The statics and the objects that they reach. It runs no model code and changes nothing.
    pub fn contents(&mut self) -> Result<Contents, Stop> {
        let (program, statics) = (&self.image().program, self.statics.start);
        let mut listing = Listing::default();
        self.exposed.iter().for_each(|&object| _ = listing.number(object));
        let mut reader = Reader { cx: self, listing: Some(listing), nesting: 0, enclosing: Vec::new() };
        let mut contents =
            Contents { statics: reader.fields(&program.statics, statics)?, objects: Vec::new() };
        while let Some(&object) =
            reader.listing.as_ref().and_then(|listing| listing.order.get(contents.objects.len()))
        {
            contents.objects.push((
                reader.object(object)?,
                reader.record(object.ty(), object.0.plus(FIRST_FIELD as usize))?,
            ));
        }
        Ok(contents)
    }
}
