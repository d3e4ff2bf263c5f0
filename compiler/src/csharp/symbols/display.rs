//! The names of types and members, for messages, labels and stack traces.

use super::{DefId, Member, Sig, Symbols, Ty, TyKind, names};
use crate::syntax::ast::Passing;

/// A type that takes more names than this to write is cut short.
const LONGEST_SHOWN: u32 = 64;

impl Symbols<'_> {
    /// As C# writes it, without namespaces: `List<int?>`.
    pub fn display(&self, ty: Ty) -> String {
        let list = |types: &[Ty]| {
            if self.written_size(ty) > LONGEST_SHOWN {
                return "...".to_owned();
            }
            types.iter().map(|&ty| self.display(ty)).collect::<Vec<_>>().join(", ")
        };
        if let Some(keyword) = ty.keyword() {
            return keyword.to_owned();
        }
        if let Some((element, rank)) = self.array_shape(ty) {
            return format!("{}[{}]", list(&[element]), ",".repeat(rank - 1));
        }
        if let Some(value) = self.nullable_value(ty) {
            return format!("{}?", list(&[value]));
        }
        if let Some(elements) = self.tuple_elements(ty) {
            return format!("({})", list(&elements));
        }
        let Some(id) = self.def_of(ty) else {
            return self.simple_name(ty);
        };
        let args = self.args(ty);
        let own_args = &args[args.len() - self.def(id).arity..];
        let outer = self.outer_type(ty).map_or(String::new(), |outer| self.display(outer) + ".");
        match own_args {
            [] => format!("{outer}{}", self.simple_name(ty)),
            _ => format!("{outer}{}<{}>", self.simple_name(ty), list(own_args)),
        }
    }

    pub fn simple_name(&self, ty: Ty) -> String {
        match self.kind(ty) {
            _ if self.is_anonymous(ty) => "AnonymousType".to_owned(),
            TyKind::Named(id, _) => self.def(id).name.to_string(),
            TyKind::Array(element) => self.simple_name(element) + "[]",
            TyKind::Null => "null".to_owned(),
            TyKind::Param(_) => {
                self.as_param(ty).map_or(String::new(), |param| param.syntax.name.name.to_string())
            }
        }
    }

    /// The type that `ty` is declared in.
    pub fn outer_type(&self, ty: Ty) -> Option<Ty> {
        let def = self.def(self.def_of(ty)?);
        let args = self.args(ty);
        Some(self.named(def.outer?, &args[..args.len() - def.arity]))
    }

    /// With namespace and enclosing types, without type arguments.
    pub fn full_name(&self, ty: Ty) -> String {
        match (self.array_shape(ty), self.def_of(ty)) {
            (Some((element, rank)), _) => {
                format!("{}[{}]", self.full_name(element), ",".repeat(rank - 1))
            }
            (None, Some(id)) => self.qualifier(id) + &self.simple_name(ty),
            (None, None) => self.simple_name(ty),
        }
    }

    fn qualifier(&self, id: DefId) -> String {
        let def = self.def(id);
        let outer = match def.outer {
            Some(outer) => self.full_name(self.header(outer).this),
            None => self.namespace(def.namespace).full_name.clone(),
        };
        if outer.is_empty() { outer } else { outer + "." }
    }

    /// As `Type.FullName` has it: a `+` follows an enclosing type.
    pub fn runtime_name(&self, ty: Ty) -> String {
        match (self.kind(ty), self.outer_type(ty)) {
            (TyKind::Array(element), _) => self.runtime_name(element) + "[]",
            (_, Some(outer)) => format!("{}+{}", self.runtime_name(outer), self.simple_name(ty)),
            (TyKind::Named(id, _), None) => self.qualifier(id) + &self.simple_name(ty),
            _ => self.simple_name(ty),
        }
    }

    /// As labels show it: `MapContainer<String,Int32>`.
    pub fn label_name(&self, ty: Ty) -> String {
        let mut name = String::new();
        self.write_label_name(ty, &mut name);
        name
    }

    fn write_label_name(&self, ty: Ty, name: &mut String) {
        if let Some((element, rank)) = self.array_shape(ty) {
            self.write_label_name(element, name);
            return name.extend(["[", &",".repeat(rank - 1), "]"]);
        }
        let args = self.args(ty);
        *name += &self.simple_name(ty);
        for (at, &arg) in args.iter().enumerate() {
            name.push(if at == 0 { '<' } else { ',' });
            self.write_label_name(arg, name);
        }
        name.extend((!args.is_empty()).then_some('>'));
    }

    /// `Type.Member`, or `Type` for a constructor.
    pub fn display_member(&self, member: Member) -> String {
        match &*self.member(member.id).name {
            names::CONSTRUCTOR => self.display(member.owner),
            name => format!("{}.{name}", self.display(member.owner)),
        }
    }

    /// `(int, out string)`.
    pub fn display_params(&self, signature: &Sig) -> String {
        let params = signature.params.iter().map(|param| {
            let prefix = match param.passing {
                Passing::Ref => "ref ",
                Passing::Out => "out ",
                Passing::In => "in ",
                _ if param.is_params => "params ",
                _ => "",
            };
            prefix.to_owned() + &self.display(param.ty)
        });
        format!("({})", params.collect::<Vec<_>>().join(", "))
    }
}
