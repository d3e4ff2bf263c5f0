//! What applies to objects of any type: copying, hashing, printing, and the names of types.

use crate::native::{Entropy, typed};
use crate::{Context, Native, NativeCall, Natives, Obj, Program, Stop, TypeId, TypeKind, Value, Word};

pub fn install(natives: &mut Natives) {
    let copy = typed(|cx, (from, start, to, at, count): (Obj, u32, Obj, u32, u32)| {
        cx.copy_elements(from, start as usize, to, at as usize, count as usize)
    });
    natives.add("array.copy", copy.writing());
    natives.add("object.clone", typed(|cx, object| Ok(cx.clone_object(object)?.word())));
    natives.add("object.content_hash", typed(content_hash));
    natives.add("object.print", Native::new(print));
    natives.add("object.print_fields", typed(print_fields));
    natives.add("delegate.equal", typed(|cx, (a, b)| Ok(same_call(cx, a, b))));
    natives.add("random.draw", typed(|_, random: Entropy| Ok(random.0 as u64)));
    natives.add("type.name", typed(|cx, ty| Ok(type_name(cx.program(), ty, false))));
    natives.add("type.full_name", typed(|cx, ty| Ok(type_name(cx.program(), ty, true))));
    natives.add("type.kind", typed(|cx, ty| Ok(kind(cx.program(), ty))));
    natives.add("type.is_subtype", typed(|cx, (ty, of)| Ok(cx.program().is_subtype(ty, of))));
}

fn content_hash(cx: &mut Context, value: Word) -> Result<i32, Stop> {
    if cx.open {
        cx.resolve_parts(value)?;
    }
    Ok((cx.value_hash(value) >> 32) as i32)
}

/// Of an object or a box.
fn field_words(program: &Program, object: Obj) -> crate::Words {
    let def = program.ty(object.ty());
    let count =
        if def.kind.is_reference() { program.extent(&def.fields) } else { program.words(object.ty()) };
    (0..count).map(|offset| object.field(offset)).collect()
}

/// Reads a value as a label would, but leaves the objects in it unexposed.
fn read(cx: &mut Context, ty: TypeId, words: &[Word]) -> Result<Value, Stop> {
    let words = &words[..cx.program().words(ty) as usize];
    let exposed = cx.exposed.len();
    let value = cx.read(ty, words);
    cx.exposed.truncate(exposed);
    value
}

fn print(cx: &mut Context, call: NativeCall<'_>) -> Result<(), Stop> {
    let text = read(cx, call.type_args[0], call.args)?.to_string();
    call.results[0] = cx.new_str(&text)?;
    Ok(())
}

fn print_fields(cx: &mut Context, object: Obj) -> Result<String, Stop> {
    let program = &cx.image().program;
    let (def, words) = (program.ty(object.ty()), field_words(program, object));
    let fields = def
        .fields
        .iter()
        .map(|field| Ok((field.name.as_str().into(), read(cx, field.ty, &words[field.offset as usize..])?)));
    let value = Value::Struct {
        ty: def.full_name.as_str().into(),
        fields: fields.collect::<Result<_, Stop>>()?,
        text: None,
    };
    Ok(value.to_string())
}

/// A delegate's fields are its target or its captured variables, or else the array of its parts.
fn same_call(cx: &Context, a: Option<Obj>, b: Option<Obj>) -> bool {
    let (Some(a), Some(b)) = (a, b) else {
        return a == b;
    };
    let program = cx.program();
    if a.ty() != b.ty() {
        return false;
    }
    if let [field] = &program.ty(a.ty()).fields[..]
        && matches!(program.ty(field.ty).kind, TypeKind::Array(part) if program.is_subtype(a.ty(), part))
        && let [Some(a), Some(b)] = [a, b].map(|combined| Obj::from_word(combined.field(0)))
    {
        let mut pairs = cx.elements(a).iter().zip(cx.elements(b));
        return a.length() == b.length()
            && pairs.all(|(&a, &b)| same_call(cx, Obj::from_word(a), Obj::from_word(b)));
    }
    field_words(program, a) == field_words(program, b)
}

/// As .NET's `Type.Name`, or as `Type.ToString` if `full`.
fn type_name(program: &Program, ty: TypeId, full: bool) -> String {
    let def = program.ty(ty);
    if let TypeKind::Array(element) = def.kind {
        return type_name(program, element, full) + "[]";
    }
    let plain = def.full_name.split('<').next().unwrap_or_default();
    let commas = plain.strip_prefix("Mvm.Array").and_then(|rank| rank.parse::<usize>().ok());
    if let (Some(rank), &[element]) = (commas, &def.type_args[..]) {
        return format!("{}[{}]", type_name(program, element, full), ",".repeat(rank - 1));
    }
    let name = if full { plain } else { plain.rsplit(['.', '+']).next().unwrap_or(plain) };
    let arguments: Vec<_> =
        def.type_args.iter().map(|&argument| type_name(program, argument, true)).collect();
    match arguments.len() {
        0 => name.into(),
        arity if full => format!("{name}`{arity}[{}]", arguments.join(",")),
        arity => format!("{name}`{arity}"),
    }
}

/// As `Type.Kind` in the prelude.
fn kind(program: &Program, ty: TypeId) -> i32 {
    match &program.ty(ty).kind {
        TypeKind::Primitive(_) => 0,
        TypeKind::Enum { .. } => 1,
        kind if !kind.is_reference() => 2,
        TypeKind::Array(_) => 3,
        _ => 4,
    }
}
