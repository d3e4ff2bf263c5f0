//! Properties, indexers and the elements of arrays.

use super::Binder;
use super::call::{Arg, Receiver};
use super::names::Meaning;
use super::operand::Operand;
use crate::csharp::problem::Res;
use crate::csharp::symbols::{Member, MemberKind, Ty, TyKind, names};
use crate::csharp::tree::{Expr, Stmt};
use crate::syntax::ast::{self, BinaryOp, Ident, Modifiers};

/// A property, an indexer or an event, which is yet to be read or written.
pub(super) struct Access {
    pub receiver: Option<Expr>,
    pub property: Member,
    pub args: Vec<Expr>,
    /// The class in which `base.` looks.
    pub base: Option<Ty>,
}

impl Access {
    pub fn duplicate(&self) -> Access {
        Access {
            receiver: self.receiver.as_ref().map(Expr::duplicate),
            args: self.args.iter().map(Expr::duplicate).collect(),
            ..*self
        }
    }
}

impl Binder<'_, '_> {
    /// An override may leave an accessor to the property that it overrides.
    pub(super) fn accessor(&self, property: Member, is_setter: bool) -> Option<Member> {
        std::iter::successors(Some(property), |&property| self.sym.overridden(property)).find_map(
            |property| {
                let MemberKind::Property { getter, setter, .. } = self.sym.member(property.id).kind else {
                    return None;
                };
                Some(property.sibling(if is_setter { setter? } else { getter? }))
            },
        )
    }

    pub(super) fn backing_field(&self, property: Member) -> Option<Member> {
        match self.sym.member(property.id).kind {
            MemberKind::Property { backing, .. } => Some(property.sibling(backing?)),
            _ => None,
        }
    }

    pub(super) fn is_event(&self, member: Member) -> bool {
        self.sym.member(member.id).modifiers.has(Modifiers::EVENT)
    }

    pub(super) fn call_accessor(
        &mut self,
        access: Access,
        is_setter: bool,
        value: Option<Expr>,
    ) -> Res<Expr> {
        let name = || self.sym.display_member(access.property);
        let verb = if is_setter { "assigned" } else { "read" };
        let accessor = match self.accessor(access.property, is_setter) {
            Some(accessor) if self.sym.is_accessible(self.scope, accessor) => accessor,
            Some(_) => return self.fail(format!("`{}` cannot be {verb} from here", name())),
            None => return self.fail(format!("`{}` cannot be {verb}", name())),
        };
        let args = access.args.into_iter().chain(value).collect();
        self.dispatch(accessor, access.receiver, args, access.base)
    }

    pub(super) fn read(&mut self, mut access: Access) -> Res<Expr> {
        if self.is_event(access.property) {
            return match self.backing_field(access.property) {
                Some(field) => self.field(access.receiver, field),
                None => self.fail("this event can only stand before `+=` or `-=`"),
            };
        }
        let is_length = &*self.sym.member(access.property.id).name == "Length";
        match access.receiver.take_if(|receiver| is_length && self.element_type(receiver.ty).is_some()) {
            Some(array) => Ok(self.length(array)),
            None => self.call_accessor(access, false, None),
        }
    }

    /// Reads a field or a property for code that the compiler writes.
    pub(super) fn read_named(&mut self, receiver: Expr, name: &str) -> Res<Expr> {
        let ident = Ident { name: name.into(), span: self.span };
        self.read_member(receiver, &ident)
    }

    pub(super) fn read_member(&mut self, receiver: Expr, ident: &Ident) -> Res<Expr> {
        let meaning = self.instance_member(Receiver::Value(receiver), ident, Vec::new(), false)?;
        self.value_of(meaning)
    }

    /// Of an array of rank 1 or a string, which the VM indexes itself.
    pub(super) fn element_type(&self, ty: Ty) -> Option<Ty> {
        match self.sym.kind(ty) {
            TyKind::Array(element) => Some(element),
            _ => (ty == Ty::STRING).then_some(Ty::CHAR),
        }
    }

    /// The array of rank 1 that holds a rectangular array's elements.
    pub(super) fn rectangular_items(&self, array: Expr) -> Res<Expr> {
        match self.sym.lookup(array.ty, "Items").first() {
            Some(&items) => self.field(Some(array), items),
            None => self.unsupported("rectangular arrays"),
        }
    }

    pub(super) fn index<'s>(&mut self, target: &ast::Expr, args: &[ast::Argument]) -> Res<Meaning<'s>> {
        let receiver = match target.kind {
            ast::ExprKind::Base => self.base_receiver()?,
            _ => Receiver::Value(self.typed_value(target)?),
        };
        let args = self.arguments(args)?;
        self.index_with(receiver, args)
    }

    pub(super) fn index_with<'s>(&mut self, receiver: Receiver, mut args: Vec<Arg>) -> Res<Meaning<'s>> {
        let ty = receiver.lookup_type().unwrap_or(Ty::OBJECT);
        let indexers = self.candidates(ty, names::INDEXER, &[], false);
        let sole_type =
            args.first().filter(|_| args.len() == 1).and_then(|arg| self.natural_type(&arg.value));
        let is = |name| sole_type.is_some_and(|ty| self.sym.is_library(ty, "System", name));
        let takes_it = |indexer: &Member| {
            self.sym.signature(*indexer).is_ok_and(|signature| Some(signature.params[0].ty) == sole_type)
        };
        let is_positional = (is("Index") || is("Range")) && !indexers.iter().any(takes_it);
        let shape = self.sym.array_shape(ty).or((ty == Ty::STRING).then_some((Ty::CHAR, 1)));
        match (receiver, shape) {
            (Receiver::Value(target), _) if is_positional => {
                let position = self.natural(args.remove(0).value)?;
                self.index_by_position(target, position)
            }
            (Receiver::Value(array), Some((element, rank))) if args.len() == rank => {
                self.array_element(array, args, element).map(Meaning::from)
            }
            (_, Some((_, rank))) => {
                self.fail(format!("`{}` takes {rank} index(es), not {}", self.show(ty), args.len()))
            }
            _ if indexers.is_empty() => Err(self
                .sym
                .missing_base(ty)
                .unwrap_or_else(|| self.error(format!("`{}` has no indexer", self.show(ty))))),
            (receiver, None) => {
                let chosen = self.overload(&indexers, &[], &args)?;
                let (property, base) = (chosen.member, receiver.base_type());
                let receiver = self.receiver_for(property, receiver)?;
                Ok(Meaning::Property(Access { receiver, property, args: self.pass(args, &chosen)?, base }))
            }
        }
    }

    /// An index or a size: any of the four wide integer types.
    pub(super) fn convert_to_size(&mut self, operand: Operand) -> Res<Expr> {
        let ty = [Ty::INT, Ty::UINT, Ty::LONG, Ty::ULONG].into_iter().find(|&ty| self.converts(&operand, ty));
        self.convert(operand, ty.unwrap_or(Ty::INT))
    }

    pub(super) fn convert_to_int_size(&mut self, operand: Operand) -> Res<Expr> {
        let size = self.convert_to_size(operand)?;
        self.with_checked(true, |this| this.standard_cast(size, Ty::INT))
    }

    fn array_element(&mut self, array: Expr, mut args: Vec<Arg>, element: Ty) -> Res<Expr> {
        if args.len() == 1 {
            let index = self.convert_to_size(args.remove(0).value)?;
            return Ok(self.element(array, index, element));
        }
        let indices = args.into_iter().map(|arg| self.convert_to_int_size(arg.value)).collect::<Res<_>>()?;
        let mut setup = Vec::new();
        let array = self.spill(array, &mut setup);
        let offset = self.call_internal(array.duplicate(), "Offset", indices)?;
        let items = self.rectangular_items(self.sequence(setup, array))?;
        Ok(self.element(items, offset, element))
    }

    /// `target[^1]` or `target[1..]`, where the target knows only its length and integer indices.
    fn index_by_position<'s>(&mut self, target: Expr, position: Expr) -> Res<Meaning<'s>> {
        let is_range = self.sym.is_library(position.ty, "System", "Range");
        if is_range && self.element_type(target.ty).is_some() {
            return self
                .call_library("Mvm.Lowering", "Slice", &[], vec![target, position])
                .map(Meaning::from);
        }
        let mut setup: Vec<Stmt> = Vec::new();
        let target = self.spill(target, &mut setup);
        let offset_of = |this: &mut Self, index: Expr| {
            let count = this.count_of(target.duplicate())?;
            this.call_named(index, "GetOffset", vec![count])
        };
        if !is_range {
            let offset = offset_of(self, position)?;
            return self.index_with(Receiver::Value(self.sequence(setup, target)), vec![offset.into()]);
        }
        let range = self.spill(position, &mut setup);
        let mut bound = |name| {
            let index = self.read_named(range.duplicate(), name)?;
            let offset = offset_of(self, index)?;
            Ok(self.spill(offset, &mut setup))
        };
        let (start, end) = (bound("Start")?, bound("End")?);
        let count = self.operate(BinaryOp::Subtract, end, start.duplicate())?;
        let slice = self.call_named(target, "Slice", vec![start, count])?;
        Ok(self.sequence(setup, slice).into())
    }

    /// `Length` or `Count`, whichever the type has.
    pub(super) fn count_of(&mut self, collection: Expr) -> Res<Expr> {
        let has_length = !self.candidates(collection.ty, "Length", &[], false).is_empty();
        self.read_named(collection, if has_length { "Length" } else { "Count" })
    }
}
