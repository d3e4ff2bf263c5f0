//! Fields, properties and methods, and their signatures.

use std::cell::OnceCell;
use std::rc::Rc;

use ahash::HashMap;
use mvm_vm::Span;
use smallvec::SmallVec;

use super::attributes::default_value;
use super::{DefId, Scope, Subst, Symbols, Ty, Tys, names};
use crate::csharp::problem::{Res, Shared, fail};
use crate::syntax::ast::{self, AccessorKind, Ident, Modifiers, Name, Passing};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(in crate::csharp) struct MemberId(pub(super) u32);

/// A member of a type, with the type arguments of both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    pub(in crate::csharp) id: MemberId,
    pub(in crate::csharp) owner: Ty,
    pub(in crate::csharp) args: Tys,
}

impl Member {
    /// Another member of the same type.
    pub(in crate::csharp) fn sibling(self, id: MemberId) -> Member {
        Member { id, ..self }
    }
}

#[derive(Clone)]
pub(in crate::csharp) struct MemberDef<'w> {
    pub owner: DefId,
    pub name: Name,
    pub span: Span,
    /// With those that C# implies, such as `public abstract` in an interface.
    pub modifiers: Modifiers,
    /// Has the member's own type parameters.
    pub scope: Scope,
    pub attributes: &'w [ast::Attribute],
    /// The interface of which it is an explicit implementation.
    pub interface: Option<&'w ast::Type>,
    pub type_params: Tys,
    pub kind: MemberKind<'w>,
    /// The type of a field or property, or the result of a method. `None` is the owner.
    pub(super) type_syntax: Option<&'w ast::Type>,
    pub param_syntax: &'w [ast::Param],
    pub(super) signature: OnceCell<Shared<Sig>>,
}

#[derive(Clone, Copy)]
pub(in crate::csharp) enum MemberKind<'w> {
    Field {
        value: Option<&'w ast::Deferred>,
        /// The parameter of the primary constructor that it starts from.
        parameter: Option<usize>,
    },
    /// An enum's member without a value follows the `previous` one.
    Constant {
        value: Option<&'w ast::Deferred>,
        previous: Option<MemberId>,
    },
    /// Also an indexer. An event's `getter` is `add`, its `setter` is `remove`.
    Property {
        getter: Option<MemberId>,
        setter: Option<MemberId>,
        backing: Option<MemberId>,
    },
    Method(Role<'w>, Implementation<'w>),
}

#[derive(Clone, Copy)]
pub(in crate::csharp) enum Role<'w> {
    Ordinary,
    /// Its first type parameters, this many, are those of the functions around it.
    LocalFunction(usize),
    Accessor(AccessorKind),
    Constructor(Option<&'w ast::ConstructorCall>),
    /// With the arguments for the base class.
    PrimaryConstructor(&'w [ast::Argument]),
}

#[derive(Clone, Copy)]
pub(in crate::csharp) enum Implementation<'w> {
    Source(&'w ast::Deferred),
    /// Abstract, `extern`, or a partial method that nobody implements.
    Absent,
    Synthesized(Synthesized),
}

/// A body that the compiler supplies.
#[derive(Clone, Copy)]
pub(in crate::csharp) enum Synthesized {
    Empty,
    /// An accessor of this backing field.
    Accessor(MemberId),
    EqualsObject,
    EqualsSameType,
    EqualityOperator {
        negated: bool,
    },
    GetHashCode,
    ToString,
    Deconstruct,
    Clone,
}

pub(in crate::csharp) struct Sig {
    pub params: Vec<Param>,
    /// For a field or a property, its type.
    pub returns: Ty,
}

#[derive(Clone)]
pub(in crate::csharp) struct Param {
    pub name: Ident,
    pub ty: Ty,
    pub passing: Passing,
    pub is_params: bool,
    pub default: Option<Rc<ast::Expr>>,
}

impl Param {
    pub fn plain(name: &str, ty: Ty, span: Span) -> Param {
        Param {
            name: Ident { name: name.into(), span },
            ty,
            passing: Passing::Value,
            is_params: false,
            default: None,
        }
    }

    pub fn is_out(&self) -> bool {
        self.passing == Passing::Out
    }

    /// Whether its argument is a variable that the method may change.
    pub fn is_writable_ref(&self) -> bool {
        matches!(self.passing, Passing::Ref | Passing::Out)
    }

    /// Whether the method gets an address. The argument of an `in` parameter may be any value.
    pub fn is_by_ref(&self) -> bool {
        self.passing != Passing::Value
    }
}

#[derive(Default)]
pub(in crate::csharp) struct MemberTable {
    /// In the order of declaration, those that the compiler adds too.
    pub all: Vec<MemberId>,
    pub(super) by_name: HashMap<Name, SmallVec<[MemberId; 1]>>,
    pub(super) explicit: Vec<MemberId>,
}

impl MemberTable {
    pub fn named(&self, name: &str) -> &[MemberId] {
        self.by_name.get(name).map_or(&[], |ids| ids)
    }
}

impl<'w> MemberDef<'w> {
    /// A public instance member with nothing else to it.
    pub(super) fn new(owner: DefId, name: &str, span: Span, scope: Scope, kind: MemberKind<'w>) -> Self {
        MemberDef {
            owner,
            name: name.into(),
            span,
            modifiers: Modifiers::PUBLIC,
            scope,
            attributes: &[],
            interface: None,
            type_params: Tys::EMPTY,
            kind,
            type_syntax: None,
            param_syntax: &[],
            signature: OnceCell::new(),
        }
    }

    pub fn is_static(&self) -> bool {
        self.modifiers.has(Modifiers::STATIC)
    }

    pub fn is_virtual(&self) -> bool {
        self.modifiers.has(Modifiers::VIRTUAL | Modifiers::ABSTRACT | Modifiers::OVERRIDE)
    }

    pub fn is_method(&self) -> bool {
        matches!(self.kind, MemberKind::Method(..))
    }

    pub fn is_field(&self) -> bool {
        matches!(self.kind, MemberKind::Field { .. })
    }

    pub fn is_constructor(&self) -> bool {
        *self.name == *names::CONSTRUCTOR
    }

    pub fn inherited_type_params(&self) -> usize {
        match self.kind {
            MemberKind::Method(Role::LocalFunction(count), _) => count,
            _ => 0,
        }
    }

    pub fn is_extension(&self) -> bool {
        self.param_syntax.first().is_some_and(|first| first.is_this)
    }
}

impl<'w> Symbols<'w> {
    pub fn member(&self, id: MemberId) -> Rc<MemberDef<'w>> {
        self.members.get(id.0)
    }

    pub fn member_table(&self, id: DefId) -> Rc<MemberTable> {
        let def = self.def(id);
        def.members.get_or_init(|| Rc::new(self.declare_members(id))).clone()
    }

    /// The member `id` of `owner`. A generic method's arguments are its own parameters.
    pub fn member_of(&self, owner: Ty, id: MemberId) -> Member {
        let args = self.member(id).type_params;
        Member { id, owner, args }
    }

    /// All members that `ty` itself declares.
    pub fn declared_members(&self, ty: Ty) -> Vec<Member> {
        let Some(id) = self.def_of(ty) else {
            return Vec::new();
        };
        self.member_table(id).all.iter().map(|&id| self.member_of(ty, id)).collect()
    }

    /// The members of one name that `ty` itself declares.
    pub fn declared_named(&self, ty: Ty, name: &str) -> Vec<Member> {
        let Some(id) = self.def_of(ty) else {
            return Vec::new();
        };
        self.member_table(id).named(name).iter().map(|&id| self.member_of(ty, id)).collect()
    }

    /// The instance fields that `ty` itself declares, less those of a type that cannot be resolved.
    pub fn instance_fields(&self, ty: Ty) -> Vec<(Member, Ty)> {
        let is_stored = |field: &Member| {
            let def = self.member(field.id);
            def.is_field() && !def.is_static()
        };
        self.declared_members(ty)
            .into_iter()
            .filter(is_stored)
            .filter_map(|field| Some((field, self.type_of(field).ok()?)))
            .collect()
    }

    /// The same member, with no names of tuple elements in its type arguments.
    pub fn erased_member(&self, member: Member) -> Member {
        Member {
            id: member.id,
            owner: self.erased(member.owner),
            args: self.map_list(member.args, |ty| self.erased(ty)),
        }
    }

    /// For an `extern` constructor of the library, the static method that makes the object: its size
    /// depends on the arguments.
    pub fn factory(&self, constructor: Member) -> Option<Member> {
        let is_extern = self.member(constructor.id).modifiers.has(Modifiers::EXTERN)
            && self.is_from_library(constructor.owner);
        let methods = is_extern.then(|| self.declared_named(constructor.owner, "New"))?;
        methods.into_iter().find_map(|method| self.matching(method, constructor))
    }

    pub fn member_subst(&self, member: Member) -> Subst {
        Subst { of_type: self.arg_list(member.owner), of_method: member.args }
    }

    /// The type of a field or a property, or the result of a method.
    pub fn type_of(&self, member: Member) -> Res<Ty> {
        let declared = self.declared_signature(member.id)?.returns;
        Ok(self.substitute(declared, self.member_subst(member)))
    }

    pub fn signature(&self, member: Member) -> Shared<Sig> {
        let declared = self.declared_signature(member.id)?;
        Ok(self.substitute_signature(declared, self.member_subst(member)))
    }

    pub fn substitute_signature(&self, declared: Rc<Sig>, subst: Subst) -> Rc<Sig> {
        if subst == Subst::default() {
            return declared;
        }
        let params = declared
            .params
            .iter()
            .map(|param| Param { ty: self.substitute(param.ty, subst), ..param.clone() });
        Rc::new(Sig { params: params.collect(), returns: self.substitute(declared.returns, subst) })
    }

    /// In terms of the type parameters of the member and its owner.
    pub fn declared_signature(&self, id: MemberId) -> Shared<Sig> {
        let def = self.member(id);
        def.signature.get_or_init(|| self.read_signature(&def).map(Rc::new)).clone()
    }

    fn read_signature(&self, def: &MemberDef<'w>) -> Res<Sig> {
        let mut params = self.resolve_params(def.scope, def.param_syntax)?;
        let ty = match def.type_syntax {
            Some(syntax) if def.is_method() => self.resolve_type(def.scope, syntax)?,
            Some(syntax) => self.resolve_value_type(def.scope, syntax)?,
            None => self.header(def.owner).this,
        };
        let returns = match def.kind {
            MemberKind::Method(Role::Accessor(kind), _) if kind != AccessorKind::Get => {
                params.push(Param::plain("value", ty, def.span));
                Ty::VOID
            }
            MemberKind::Method(Role::Constructor(_) | Role::PrimaryConstructor(_), _) => Ty::VOID,
            _ => ty,
        };
        Ok(Sig { params, returns })
    }

    pub fn resolve_params(&self, scope: Scope, syntax: &[ast::Param]) -> Res<Vec<Param>> {
        let resolve = |param: &ast::Param| {
            let Some(ty) = &param.ty else {
                return fail(param.name.span, "this parameter needs a type");
            };
            Ok(Param {
                name: param.name.clone(),
                ty: self.resolve_value_type(scope, ty)?,
                passing: param.passing,
                is_params: param.is_params,
                default: default_value(param).map(Rc::new),
            })
        };
        syntax.iter().map(resolve).collect()
    }

    pub fn parameterless_constructor(&self, ty: Ty) -> Option<Member> {
        let mut constructors = self.declared_named(ty, names::CONSTRUCTOR).into_iter();
        constructors.find(|constructor| self.member(constructor.id).param_syntax.is_empty())
    }

    /// The `Invoke` method of a delegate type.
    pub fn invoke_method(&self, ty: Ty) -> Option<Member> {
        self.is_delegate(ty).then(|| self.declared_named(ty, "Invoke").pop())?
    }

    /// The signature of a delegate type, if `ty` is one and it can be resolved.
    pub fn delegate_signature(&self, ty: Ty) -> Option<Rc<Sig>> {
        self.signature(self.invoke_method(ty)?).ok()
    }
}
