//! `new`, initialisers, and the other expressions that make objects and arrays.

use super::Binder;
use super::call::{Arg, Receiver};
use super::operand::Operand;
use crate::csharp::Constant;
use crate::csharp::problem::{Problem, Res, fail, with_stack};
use crate::csharp::symbols::{Member, Ty, TyKind, names};
use crate::csharp::tree::{Expr, ExprKind, Stmt};
use crate::syntax::ast::{self, ExprKind as Syntax, Ident, InitialValue, Initializer, Name};

impl Binder<'_, '_> {
    pub(super) fn create(&mut self, ty: Ty, syntax: &ast::New) -> Res<Expr> {
        let mut args = self.arguments(&syntax.args)?;
        if self.sym.is_delegate(ty) && args.len() == 1 {
            return self.new_delegate(args.remove(0).value, ty);
        }
        let created = self.construct(ty, args)?;
        self.initialized(created, &syntax.initializers)
    }

    pub(super) fn construct_from(&mut self, ty: Ty, args: Vec<Expr>) -> Res<Expr> {
        self.construct(ty, args.into_iter().map(Arg::from).collect())
    }

    pub(super) fn construct(&mut self, ty: Ty, args: Vec<Arg>) -> Res<Expr> {
        let sym = self.sym;
        if let Some(problem) = sym.missing_base(ty) {
            return Err(problem);
        }
        if sym.is_abstract(ty) {
            return self.fail(format!(
                "`{}` is abstract, static or an interface, and has no instances",
                self.show(ty)
            ));
        }
        if sym.is_param(ty) && args.is_empty() && sym.is_constructible(ty) {
            return Ok(self.node(ExprKind::NewOfParameter, ty));
        }
        if sym.is_value_type(ty)
            && args.is_empty()
            && (sym.scalar(ty).is_some() || sym.parameterless_constructor(ty).is_none())
        {
            return Ok(self.default_of(ty));
        }
        self.check_constraints(ty, None)?;
        let (constructor, args) = self.choose_constructor(ty, args)?;
        self.note_callee(constructor);
        Ok(self.node(ExprKind::New(constructor, args), ty))
    }

    fn no_constructor(&self, ty: Ty) -> Problem {
        self.error(format!("`{}` has no constructor that can be used here", self.show(ty)))
    }

    pub(super) fn choose_constructor(&mut self, ty: Ty, args: Vec<Arg>) -> Res<(Member, Vec<Expr>)> {
        let mut constructors = self.sym.declared_named(ty, names::CONSTRUCTOR);
        constructors.retain(|&constructor| self.sym.is_accessible(self.scope, constructor));
        if constructors.is_empty() {
            return Err(self.no_constructor(ty));
        }
        let chosen = self.overload(&constructors, &[], &args)?;
        Ok((chosen.member, self.pass(args, &chosen)?))
    }

    fn initialized(&mut self, object: Expr, initializers: &[Initializer]) -> Res<Expr> {
        if initializers.is_empty() {
            return Ok(object);
        }
        let mut setup = Vec::new();
        let object = self.spill(object, &mut setup);
        self.initialize(&|_| Ok(object.duplicate()), initializers, &mut setup)?;
        Ok(self.sequence(setup, object))
    }

    /// `target` is evaluated anew for each entry, as a nested initialiser reads its property each time.
    fn initialize(
        &mut self,
        target: &dyn Fn(&mut Self) -> Res<Expr>,
        entries: &[Initializer],
        setup: &mut Vec<Stmt>,
    ) -> Res<()> {
        for entry in entries {
            let (name, args, value) = match entry {
                Initializer::Add(items) => {
                    let args =
                        items.iter().map(|item| self.operand(item).map(Arg::from)).collect::<Res<_>>()?;
                    let collection = target(self)?;
                    setup.push(Stmt::Expr(
                        self.at(items[0].span, |this| this.call_with(collection, "Add", args))?,
                    ));
                    continue;
                }
                Initializer::Member(name, value) => (Some(name), Vec::new(), value),
                Initializer::Index(args, value) => {
                    let values = args.iter().map(|arg| self.value(&arg.value)).collect::<Res<Vec<Expr>>>()?;
                    (None, values.into_iter().map(|arg| self.spill(arg, setup)).collect(), value)
                }
            };
            let member = |this: &mut Self| {
                let receiver = Receiver::Value(target(this)?);
                match name {
                    Some(name) => this.instance_member(receiver, name, Vec::new(), false),
                    None => {
                        this.index_with(receiver, args.iter().map(|arg| arg.duplicate().into()).collect())
                    }
                }
            };
            self.at(name.map_or(self.span, |name| name.span), |this| match value {
                InitialValue::Expr(value) => {
                    let meaning = member(this)?;
                    let place = this.place_of(meaning, true)?;
                    let value = this.value_as(value, this.place_type(&place)?)?;
                    setup.push(Stmt::Expr(this.assign(place, value)?));
                    Ok(())
                }
                InitialValue::Nested(inner) => {
                    let read = |this: &mut Self| {
                        let meaning = member(this)?;
                        this.value_of(meaning)
                    };
                    this.initialize(&read, inner, setup)
                }
            })?;
        }
        Ok(())
    }

    pub(super) fn with_expression(
        &mut self,
        original: &ast::Expr,
        initializers: &[Initializer],
    ) -> Res<Expr> {
        let original = self.typed_value(original)?;
        let ty = original.ty;
        let copy = match self.sym.lookup(ty, names::CLONE).first() {
            Some(&clone) => {
                let copy = self.call(clone, Some(original), Vec::new())?;
                self.reference_cast(copy, ty)
            }
            None if self.sym.is_value_type(ty) => original,
            None if self.sym.is_anonymous(ty) => self.node(ExprKind::Copy(Box::new(original)), ty),
            None => {
                return self.fail(format!("`with` needs a record or a struct, not `{}`", self.show(ty)));
            }
        };
        self.initialized(self.as_value(copy), initializers)
    }

    pub(super) fn new_anonymous(&mut self, members: &[(Option<Ident>, ast::Expr)]) -> Res<Expr> {
        let (mut fields, mut values) = (Vec::new(), Vec::new());
        for (name, syntax) in members {
            let Some(name) = name.as_ref().map(|ident| ident.name.clone()).or_else(|| implied_name(syntax))
            else {
                return fail(syntax.span, "this member of an anonymous type needs a name");
            };
            let value = self.typed_value(syntax)?;
            fields.push((name, value.ty));
            values.push(value);
        }
        Ok(self.node(ExprKind::Compose(values), self.sym.anonymous_type(&fields, self.span, self.scope)))
    }

    pub(super) fn new_array(&mut self, syntax: &ast::NewArray) -> Res<Expr> {
        let element = syntax.element.as_ref().map(|element| self.resolve(element)).transpose()?;
        let sizes = syntax
            .sizes
            .iter()
            .map(|size| self.operand(size).and_then(|size| self.convert_to_int_size(size)));
        let mut sizes = sizes.collect::<Res<Vec<Expr>>>()?;
        match (&syntax.items, element) {
            (Some(items), _) => self.filled_array(element, syntax.rank, items, &sizes),
            (None, Some(element)) if sizes.len() == 1 => {
                Ok(self.node(ExprKind::NewArray(Box::new(sizes.remove(0))), self.sym.array_of(element)))
            }
            (None, Some(element)) if !sizes.is_empty() => {
                self.new_rectangular(self.sym.array_of_rank(element, syntax.rank, self.span)?, sizes)
            }
            _ => self.fail("an array needs a size or an initialiser"),
        }
    }

    fn new_rectangular(&mut self, ty: Ty, sizes: Vec<Expr>) -> Res<Expr> {
        let constructor =
            self.sym.declared_named(ty, names::CONSTRUCTOR).pop().ok_or_else(|| self.no_constructor(ty))?;
        Ok(self.node(ExprKind::New(constructor, sizes), ty))
    }

    /// `{ 1, 2 }` for a variable of an array type.
    pub(super) fn array_from(&mut self, ty: Ty, items: &[ast::Expr]) -> Res<Expr> {
        let (element, rank) = self.sym.array_shape(ty).unzip();
        self.filled_array(element, rank.unwrap_or(1) as u8, items, &[])
    }

    fn filled_array(
        &mut self,
        element: Option<Ty>,
        rank: u8,
        items: &[ast::Expr],
        sizes: &[Expr],
    ) -> Res<Expr> {
        let (lengths, items) = flatten_rows(items, rank)?;
        let is_wrong =
            |(size, &length): (&Expr, &usize)| size.constant() != Some(&Constant::Integer(length as i128));
        if sizes.iter().zip(&lengths).any(is_wrong) {
            return self.fail("the size must be a constant that equals the number of items");
        }
        let operands = items.into_iter().map(|item| self.operand(item)).collect::<Res<Vec<Operand>>>()?;
        let element = element
            .or_else(|| self.best_type(&operands))
            .ok_or_else(|| self.error("the items of this array have no type in common"))?;
        let values =
            operands.into_iter().map(|item| self.convert(item, element)).collect::<Res<Vec<Expr>>>()?;
        let ty = self.sym.array_of_rank(element, rank, self.span)?;
        if rank == 1 {
            return Ok(self.node(ExprKind::ArrayOf(values), ty));
        }
        let mut setup = Vec::new();
        let array =
            self.new_rectangular(ty, lengths.iter().map(|&length| self.int(length as i128)).collect())?;
        let array = self.spill(array, &mut setup);
        for (offset, value) in values.into_iter().enumerate() {
            let slot =
                self.element(self.rectangular_items(array.duplicate())?, self.int(offset as i128), element);
            setup.push(Stmt::Expr(self.store(slot, value)));
        }
        Ok(self.sequence(setup, array))
    }

    pub(super) fn collection_converts(&mut self, elements: &[(Operand, bool)], ty: Ty) -> bool {
        let sym = self.sym;
        sym.enumerated_type(ty).filter(|_| ty != Ty::STRING).is_some_and(|wanted| {
            elements.iter().all(|(element, is_spread)| match is_spread {
                true => self
                    .natural_type(element)
                    .and_then(|ty| sym.enumerated_type(ty))
                    .is_some_and(|ty| sym.converts_implicitly(ty, wanted)),
                false => self.converts(element, wanted),
            })
        })
    }

    pub(super) fn convert_collection(&mut self, elements: Vec<(Operand, bool)>, ty: Ty) -> Res<Expr> {
        let sym = self.sym;
        let Some(element) = sym.enumerated_type(ty).filter(|_| ty != Ty::STRING) else {
            return self.fail(format!("a collection expression cannot make a `{}`", self.show(ty)));
        };
        let is_array = matches!(sym.kind(ty), TyKind::Array(_));
        if is_array && !elements.iter().any(|(_, is_spread)| *is_spread) {
            let values =
                elements.into_iter().map(|(item, _)| self.convert(item, element)).collect::<Res<_>>()?;
            return Ok(self.node(ExprKind::ArrayOf(values), ty));
        }
        // `Add` would leave an immutable collection as it is, so that is made from a list.
        let is_immutable = sym.shape(ty).is_some();
        let through_list = is_array || is_immutable || sym.is_interface(ty);
        let builder =
            if through_list { self.library_type("System.Collections.Generic.List", &[element])? } else { ty };
        let (builder, mut setup) = (self.construct(builder, Vec::new())?, Vec::new());
        let builder = self.spill(builder, &mut setup);
        for (item, is_spread) in elements {
            let add = |this: &mut Self, item: Operand| {
                let item = this.convert(item, element)?;
                this.call_named(builder.duplicate(), "Add", vec![item]).map(Stmt::Expr)
            };
            setup.push(if is_spread {
                let source = self.natural(item)?;
                self.iterate(source, |this, item, body| add(this, item.into()).map(|added| body.push(added)))
            } else {
                add(self, item)?
            });
        }
        let builder = self.sequence(setup, builder);
        match () {
            () if is_array => self.call_named(builder, "ToArray", Vec::new()),
            () if is_immutable => self.construct_from(ty, vec![builder]),
            () => self.convert_value(builder, ty),
        }
    }
}

/// The name that `x` or `a.x` gives to a member of an anonymous type or a tuple.
pub(super) fn implied_name(syntax: &ast::Expr) -> Option<Name> {
    match &syntax.kind {
        Syntax::Name(last) | Syntax::Member(_, last) => Some(last.ident.name.clone()),
        Syntax::IfNotNull(_, rest) => with_stack(|| implied_name(rest)),
        _ => None,
    }
}

/// The length of each dimension of a nested initialiser, and its items in row-major order.
fn flatten_rows(items: &[ast::Expr], rank: u8) -> Res<(Vec<usize>, Vec<&ast::Expr>)> {
    let (mut lengths, mut items) = (vec![items.len()], items.iter().collect::<Vec<_>>());
    for _ in 1..rank {
        let (mut length, mut inner) = (None, Vec::new());
        for item in items {
            match &item.kind {
                Syntax::ArrayInitializer(row) if *length.get_or_insert(row.len()) == row.len() => {
                    inner.extend(row)
                }
                _ => return fail(item.span, "expected a row in braces, as long as the others"),
            }
        }
        lengths.push(length.unwrap_or(0));
        items = inner;
    }
    Ok((lengths, items))
}
