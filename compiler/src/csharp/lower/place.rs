//! Where variables live, and the instructions that read and write them.

use mvm_vm::{FIRST_FIELD, Op, Reg, TypeId, TypeKind};

use super::Lowering;
use super::emit::Value;
use crate::csharp::link::Class;
use crate::csharp::problem::{Problem, with_stack};
use crate::csharp::symbols::{Member, Ty};
use crate::csharp::tree::{Expr, ExprKind, LocalId};
use crate::diagnostic::Diagnostic;

#[derive(Clone, Copy)]
pub(super) struct Place {
    root: Root,
    offset: u32,
    pub words: u32,
}

#[derive(Clone, Copy)]
enum Root {
    Registers,
    Statics,
    Address(Reg),
    /// With the class that declares the field, and whether the object is known to be new.
    Object(Reg, TypeId, bool),
    Element(Reg, Reg, TypeId),
}

/// Where a variable is, or else where the way to it is.
#[derive(Clone, Copy)]
pub(super) enum Home {
    Direct(Place),
    Address(Place),
    Cell(Place),
}

impl Place {
    pub fn part(self, offset: u32, words: u32) -> Place {
        Place { root: self.root, offset: self.offset + offset, words }
    }

    /// Words of an object or a box, counted from its first field.
    pub fn in_object(object: Reg, class: TypeId, offset: u32, words: u32) -> Place {
        Place { root: Root::Object(object, class, true), offset: FIRST_FIELD + offset, words }
    }

    pub fn in_array(array: Reg, index: Reg, ty: TypeId, words: u32) -> Place {
        Place { root: Root::Element(array, index, ty), offset: 0, words }
    }
}

impl From<Value> for Place {
    fn from(value: Value) -> Place {
        Place { root: Root::Registers, offset: value.first, words: value.words }
    }
}

impl<'a> Lowering<'a, '_> {
    /// What is not a variable is computed into registers.
    pub(super) fn place(&mut self, expr: &'a Expr) -> Place {
        let ty = self.concrete(expr.ty);
        with_stack(|| match &expr.kind {
            _ if self.current.is_none() => self.registers_for(ty).into(),
            ExprKind::Local(local) => self.variable(*local),
            ExprKind::Field(None, field) => self.static_place(self.concrete_member(*field), ty),
            ExprKind::Field(Some(receiver), field) => {
                let field = self.concrete_member(*field);
                if self.sym.is_value_type(field.owner) {
                    return self.place(receiver).part(self.linker.offset(field), self.linker.words(ty));
                }
                let object = self.owner_value(receiver).reg();
                self.field_place(object, field, ty, self.is_being_constructed(receiver))
            }
            ExprKind::Element(array, index) if array.ty != Ty::STRING => {
                let array_type = self.linker.type_id(self.concrete(array.ty));
                Place::in_array(
                    self.value(array).reg(),
                    self.value(index).reg(),
                    array_type,
                    self.linker.words(ty),
                )
            }
            // A method of a struct may change the result.
            _ if self.sym.scalar(ty).is_none() && self.sym.is_value_type(ty) => {
                let value = self.value(expr);
                self.concatenated(&[value]).into()
            }
            _ => self.value(expr).into(),
        })
    }

    pub(super) fn static_place(&mut self, field: Member, ty: Ty) -> Place {
        Place {
            root: Root::Statics,
            offset: self.linker.static_slot(field, ty),
            words: self.linker.words(ty),
        }
    }

    pub(super) fn field_place(&mut self, object: Reg, field: Member, ty: Ty, is_new: bool) -> Place {
        let owner = self.linker.type_id(field.owner);
        self.linker.list_fields(owner);
        Place {
            root: Root::Object(object, owner, is_new),
            offset: FIRST_FIELD + self.linker.offset(field),
            words: self.linker.words(ty),
        }
    }

    pub(super) fn is_this(&self, expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Local(local) if self.body.functions[0].params.first() == Some(&local))
            && self.code.is_some_and(|code| !self.sym.member(code.member.id).is_static())
    }

    /// The object whose member is used.
    pub(super) fn owner_value(&mut self, receiver: &'a Expr) -> Value {
        let (before, value) = (self.notes.passes_this, self.value(receiver));
        if self.is_this(receiver) {
            self.notes.passes_this = before;
        }
        value
    }

    fn is_being_constructed(&self, receiver: &Expr) -> bool {
        self.is_this(receiver)
            && self
                .code
                .is_some_and(|code| code.function == 0 && self.sym.member(code.member.id).is_constructor())
    }

    pub(super) fn local_type(&self, local: LocalId) -> Ty {
        self.concrete(self.body.locals[local].ty)
    }

    /// A temporary gets its registers when it is first used.
    pub(super) fn home(&mut self, local: LocalId) -> Home {
        if let Some(&home) = self.homes.get(&local) {
            return home;
        }
        let home = Home::Direct(self.registers_for(self.local_type(local)).into());
        self.homes.insert(local, home);
        home
    }

    /// The registers of a variable that keeps its first value.
    pub(super) fn unchanging(&self, local: LocalId) -> Option<Value> {
        match self.homes.get(&local).filter(|_| !self.body.locals[local].is_mutated)? {
            &Home::Direct(Place { root: Root::Registers, offset, words }) => {
                Some(Value { first: offset, words })
            }
            _ => None,
        }
    }

    pub(super) fn variable(&mut self, local: LocalId) -> Place {
        let ty = self.local_type(local);
        match self.home(local) {
            Home::Direct(place) => place,
            Home::Address(place) => {
                Place { root: Root::Address(self.load(place).reg()), offset: 0, words: self.linker.words(ty) }
            }
            Home::Cell(place) => Place::in_object(
                self.load(place).reg(),
                self.linker.class_id(Class::Cell(ty)),
                0,
                self.linker.words(ty),
            ),
        }
    }

    pub(super) fn load(&mut self, place: Place) -> Value {
        let value = self.registers(place.words);
        for (dst, offset) in value.regs().zip(place.offset..) {
            self.emit(match place.root {
                Root::Registers => Op::Move { dst, src: Reg(offset) },
                Root::Statics => Op::LoadStatic { dst, slot: offset },
                Root::Address(base) | Root::Object(base, ..) => Op::Load { dst, base, offset },
                Root::Element(array, index, ty) => Op::LoadElem { dst, array, index, offset, ty },
            });
        }
        value
    }

    pub(super) fn store(&mut self, place: Place, value: Value) {
        self.before_write(place);
        self.initialize(place, value);
    }

    /// A store into what has just been allocated.
    pub(super) fn initialize(&mut self, place: Place, value: Value) {
        for (src, offset) in value.regs().zip(place.offset..) {
            self.emit(match place.root {
                Root::Registers => Op::Move { dst: Reg(offset), src },
                Root::Statics => Op::StoreStatic { slot: offset, src },
                Root::Address(base) => Op::Store { base, offset, src, owner: None },
                Root::Object(base, owner, _) => Op::Store { base, offset, src, owner: Some(owner) },
                Root::Element(array, index, ty) => Op::StoreElem { array, index, offset, src, ty },
            });
        }
    }

    /// Whether a variable of type `ty` is a whole element of `array`, which may be of a derived type.
    fn may_be_covariant(&mut self, array: TypeId, ty: Ty) -> bool {
        !self.sym.is_sealed(ty)
            && self.linker.program.ty(array).kind.element() == Some(self.linker.type_id(ty))
    }

    /// A store that an array of a derived type may refuse.
    pub(super) fn assign(&mut self, place: Place, value: Value, element: Ty) {
        if let Root::Element(array, _, ty) = place.root
            && self.may_be_covariant(ty, element)
        {
            self.emit(Op::CheckElement { array, value: value.reg(), ty });
        }
        self.store(place, value);
    }

    /// For `ref`. Stores through an address are not checked, so an array must be of exactly its static type.
    pub(super) fn reference_to(&mut self, place: Place, element: Ty) -> Reg {
        if let Root::Element(array, _, ty) = place.root
            && self.may_be_covariant(ty, element)
            && let Some(check) = self.linker.library_method("Mvm.Casts", "CheckExactArray")
        {
            let wanted = self.number(ty.0.into());
            self.call_directly(check, vec![array, wanted]);
        }
        self.address(place)
    }

    pub(super) fn address(&mut self, place: Place) -> Reg {
        self.before_write(place);
        self.address_to_read(place)
    }

    pub(super) fn address_to_read(&mut self, Place { root, offset, words }: Place) -> Reg {
        let (base, owner) = match root {
            Root::Registers => {
                return self.define(|dst| Op::RegAddr { dst, first: Reg(offset), words });
            }
            Root::Statics => {
                return self.define(|dst| Op::StaticAddr { dst, slot: offset, words });
            }
            Root::Address(base) => (base, None),
            Root::Object(base, owner, _) => (base, Some(owner)),
            Root::Element(array, index, ty) => {
                (self.define(|dst| Op::ElemAddr { dst, array, index, ty }), None)
            }
        };
        if offset == 0 { base } else { self.define(|dst| Op::FieldAddr { dst, base, offset, words, owner }) }
    }

    fn before_write(&mut self, place: Place) {
        self.notes.writes |= match place.root {
            // A write through an address counts where the address is taken.
            Root::Registers | Root::Address(_) => false,
            Root::Object(_, owner, true) => {
                !matches!(self.linker.class(owner), Class::Declared(ty) if !self.sym.is_value_type(ty))
            }
            _ => true,
        };
        let Root::Object(object, owner, false) = place.root else {
            return;
        };
        let class = self.linker.program.ty(owner);
        match class.kind {
            TypeKind::Compound if !class.is_record || class.keeps_identity => {
                self.emit(Op::CheckMutable { object })
            }
            TypeKind::Opaque => {
                let message = format!(
                    "this write lasts only until the end of its step, since `{}` is a native type",
                    class.name
                );
                let warning = Diagnostic::warning(self.span, message)
                    .with_help("without its `NativeType` attribute, its fields are part of the state");
                self.linker.report(Problem(warning));
            }
            _ => {}
        }
    }
}
