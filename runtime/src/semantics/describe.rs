//! Describes actions for graphs, which know no compiled program.

use std::sync::Arc;

use mvm_compiler::machine::{self, Role, Slot};
use mvm_vm::{Program, Scalar, TypeId, TypeKind};

use crate::graph::{Action, ActionKind, DataType, Parameter, Passing, Receiver, Shape};

pub fn action(action: &machine::Action, program: &Program) -> Action {
    let slot_type = |slot: &Slot| DataType {
        name: slot.implementation_type.as_str().into(),
        ..data_type(slot.ty, program, &[])
    };
    let with_role = |role: Role| action.slots.iter().find(|slot| slot.role == role);
    let parameter = |slot: &Slot| {
        let passing = match slot.role {
            Role::In => Passing::In,
            Role::Out => Passing::Out,
            Role::Ref => Passing::Ref,
            Role::Receiver | Role::Result => return None,
        };
        Some(Parameter { name: slot.name.clone(), data_type: slot_type(slot), passing })
    };
    Action {
        declaring_type: action.declaring_type.clone(),
        member: action.name.clone(),
        kind: match action.kind {
            machine::ActionKind::Method => ActionKind::Method,
            machine::ActionKind::Constructor => ActionKind::Constructor,
            machine::ActionKind::Event => ActionKind::Event,
        },
        receiver: match with_role(Role::Receiver) {
            Some(_) => Receiver::Instance,
            None if action.on_adapter => Receiver::Adapter,
            None => Receiver::Static,
        },
        is_abstract: action.is_abstract,
        delegate_type: action.delegate_type.clone(),
        parameters: action.slots.iter().filter_map(parameter).collect(),
        result: with_role(Role::Result).map(slot_type),
    }
}

/// `outer` has the records that are being described.
fn data_type(ty: TypeId, program: &Program, outer: &[TypeId]) -> DataType {
    let def = program.ty(ty);
    let part = |part: TypeId| data_type(part, program, &[outer, &[ty]].concat());
    let shape = match &def.kind {
        _ if outer.contains(&ty) => Shape::Opaque,
        TypeKind::Primitive(Scalar::Bool) => Shape::Bool,
        TypeKind::Primitive(Scalar::Char) => Shape::Char,
        TypeKind::Primitive(scalar) if scalar.is_float() => Shape::Float,
        TypeKind::Primitive(_) => Shape::Integer,
        TypeKind::Enum { underlying, flags, members } => Shape::Enum {
            members: members.iter().map(|(name, word)| (name.clone(), underlying.integer(*word))).collect(),
            is_flags: *flags,
        },
        TypeKind::Struct | TypeKind::Compound => {
            Shape::Record(def.fields.iter().map(|field| (field.name.clone(), part(field.ty))).collect())
        }
        TypeKind::Nullable => Shape::Nullable(part(def.fields[1].ty)),
        TypeKind::Native => Shape::Opaque,
        TypeKind::String => Shape::String,
        TypeKind::Class | TypeKind::Opaque => Shape::Object,
        TypeKind::Array(element) => Shape::Array(part(*element)),
        TypeKind::Sequence(element) => Shape::Sequence(part(*element)),
        TypeKind::Set(element) => Shape::Set(part(*element)),
        TypeKind::Map(pair) => {
            let fields = &program.ty(*pair).fields;
            Shape::Map(part(fields[0].ty), part(fields[1].ty))
        }
    };
    DataType { name: csharp_name(ty, program).into(), shape: Arc::new(shape) }
}

fn csharp_name(ty: TypeId, program: &Program) -> String {
    /// In the order of [`Scalar`].
    const KEYWORDS: [&str; 12] = [
        "bool", "char", "sbyte", "byte", "short", "ushort", "int", "uint", "long", "ulong", "float", "double",
    ];

    let def = program.ty(ty);
    let plain = def.full_name.split(['<', '`']).next().unwrap_or_default().replace('+', ".");
    match def.kind {
        TypeKind::Primitive(scalar) => KEYWORDS[scalar as usize].to_owned(),
        TypeKind::String => "string".to_owned(),
        TypeKind::Array(element) => csharp_name(element, program) + "[]",
        TypeKind::Nullable => csharp_name(def.fields[1].ty, program) + "?",
        _ if def.type_args.is_empty() => plain,
        _ => {
            let arguments: Vec<String> =
                def.type_args.iter().map(|&argument| csharp_name(argument, program)).collect();
            format!("{plain}<{}>", arguments.join(", "))
        }
    }
}
