//! Statements.

use std::sync::Arc;

use super::{Parser, Result};
use crate::source::Span;
use crate::syntax::ast::{
    Block, Catch, Code, Expr, ExprKind, LocalFunction, Locals, Stmt, StmtKind, SwitchLabel, SwitchSection,
};
use crate::syntax::token::Kind;
use crate::syntax::with_stack;

#[derive(Clone, Copy)]
pub enum Form {
    Block,
    /// A block without its braces.
    Statements,
    /// An expression or an array initialiser.
    Value,
}

impl Parser<'_> {
    /// Parses all the tokens as code of one form. A failure is recorded, and gives an error node.
    pub fn code(&mut self, form: Form) -> Code {
        let span = self.span();
        let code = match form {
            Form::Block => self.block().map(Code::Block),
            Form::Value => self.variable_value().map(Code::Expr),
            Form::Statements => {
                let statements = self.statements_until(|_| false);
                Ok(Code::Block(Block { statements, span: self.since(span) }))
            }
        };
        code.and_then(|code| self.expect_end().map(|()| code)).unwrap_or_else(|error| {
            self.errors.push(error);
            Code::Expr(Expr { kind: ExprKind::Error, span })
        })
    }

    pub(super) fn block(&mut self) -> Result<Block> {
        let start = self.span();
        self.expect(Kind::LBrace)?;
        let statements = self.statements_until(|_| false);
        self.expect(Kind::RBrace)?;
        Ok(Block { statements, span: self.since(start) })
    }

    fn statements_until(&mut self, ends: fn(&Self) -> bool) -> Vec<Stmt> {
        let mut statements = Vec::new();
        while !matches!(self.peek(), Kind::RBrace | Kind::End) && !ends(self) {
            let start = self.span();
            let statement = self.recovering(Self::statement);
            statements.push(statement.unwrap_or_else(|| self.stmt(start, StmtKind::Error)));
        }
        statements
    }

    fn stmt(&self, start: Span, kind: StmtKind) -> Stmt {
        Stmt { kind, span: self.since(start) }
    }

    pub(super) fn statement(&mut self) -> Result<Stmt> {
        let start = self.span();
        let kind = self.nested(Self::statement_kind)?;
        Ok(self.stmt(start, kind))
    }

    fn boxed_statement(&mut self) -> Result<Box<Stmt>> {
        self.statement().map(Box::new)
    }

    fn statement_kind(&mut self) -> Result<StmtKind> {
        let rule: fn(&mut Self) -> Result<StmtKind> = match (self.peek(), self.ahead(1)) {
            (Kind::LBrace, _) => return self.block().map(StmtKind::Block),
            (Kind::Semicolon, _) => |_| Ok(StmtKind::Empty),
            (Kind::If, _) => Self::if_rest,
            (Kind::While, _) => |p| Ok(StmtKind::While(p.condition()?, p.boxed_statement()?)),
            (Kind::Do, _) => Self::do_rest,
            (Kind::For, _) => Self::for_rest,
            (Kind::Foreach, _) => Self::foreach_rest,
            (Kind::Switch, _) => Self::switch_rest,
            (Kind::Break, _) => |p| p.ended(StmtKind::Break),
            (Kind::Continue, _) => |p| p.ended(StmtKind::Continue),
            (Kind::Return, _) => |p| p.optional_operand().map(StmtKind::Return),
            (Kind::Throw, _) => |p| p.optional_operand().map(StmtKind::Throw),
            (Kind::Goto, _) => Self::goto_rest,
            (Kind::Try, _) => Self::try_rest,
            (Kind::Using, _) => Self::using_rest,
            (Kind::Lock, _) => |p| Ok(StmtKind::Lock(p.condition()?, p.boxed_statement()?)),
            (Kind::Checked, Kind::LBrace) => |p| Ok(StmtKind::Checked(true, p.block()?)),
            (Kind::Unchecked, Kind::LBrace) => |p| Ok(StmtKind::Checked(false, p.block()?)),
            (Kind::Unsafe, Kind::LBrace) => |p| p.unsupported_statement("`unsafe`"),
            (Kind::Fixed, _) => |p| {
                p.skip();
                p.unsupported_statement("`fixed`")
            },
            (Kind::Ident, Kind::Return | Kind::Break) if self.at_word("yield") => Self::yield_rest,
            (Kind::Ident, Kind::Foreach | Kind::Using) if self.at_word("await") => {
                |p| p.unsupported_statement("`await`")
            }
            (Kind::Ident, Kind::Colon) => {
                let label = self.ident()?;
                self.bump();
                return Ok(StmtKind::Labeled(label, self.boxed_statement()?));
            }
            _ if self.at_local_function() => return self.local_function(),
            _ => {
                return self.locals_or_expression().and_then(|kind| self.ended(kind));
            }
        };
        self.bump();
        rule(self)
    }

    fn ended<T>(&mut self, parsed: T) -> Result<T> {
        self.semicolon().map(|()| parsed)
    }

    fn condition(&mut self) -> Result<Expr> {
        self.parenthesized(Self::expression)
    }

    fn optional_operand(&mut self) -> Result<Option<Expr>> {
        let operand = (!self.at(Kind::Semicolon)).then(|| self.expression()).transpose()?;
        self.ended(operand)
    }

    fn unsupported_statement(&mut self, what: &'static str) -> Result<StmtKind> {
        match self.peek() {
            Kind::LBrace => self.skip(),
            _ => drop(self.statement()?),
        }
        Ok(StmtKind::Unsupported(what))
    }

    /// A chain of `else if` is a list to its author, so it does not count as nesting.
    fn if_rest(&mut self) -> Result<StmtKind> {
        let (condition, then) = (self.condition()?, self.boxed_statement()?);
        let otherwise = self.after(Kind::Else, |parser| {
            let start = parser.span();
            match parser.after(Kind::If, |parser| with_stack(|| parser.if_rest()))? {
                Some(kind) => Ok(Box::new(parser.stmt(start, kind))),
                None => parser.boxed_statement(),
            }
        })?;
        Ok(StmtKind::If(condition, then, otherwise))
    }

    fn do_rest(&mut self) -> Result<StmtKind> {
        let body = self.boxed_statement()?;
        self.expect(Kind::While)?;
        let condition = self.condition()?;
        self.ended(StmtKind::DoWhile(body, condition))
    }

    fn for_rest(&mut self) -> Result<StmtKind> {
        self.expect(Kind::LParen)?;
        let init = match self.peek() {
            Kind::Semicolon => Vec::new(),
            _ => self.separated(Kind::Comma, Self::header_statement)?,
        };
        self.expect(Kind::Semicolon)?;
        let condition = self.optional_operand()?.map(Box::new);
        let step = match self.peek() {
            Kind::RParen => Vec::new(),
            _ => self.separated(Kind::Comma, Self::expression)?,
        };
        self.expect(Kind::RParen)?;
        Ok(StmtKind::For { init, condition, step, body: self.boxed_statement()? })
    }

    fn foreach_rest(&mut self) -> Result<StmtKind> {
        self.expect(Kind::LParen)?;
        let is_tuple = self.at(Kind::LParen) && self.past_typed_name(self.position).is_none();
        let variable = Box::new(if is_tuple { self.expression()? } else { self.declaration()? });
        self.expect(Kind::In)?;
        let source = self.boxed_expression()?;
        self.expect(Kind::RParen)?;
        Ok(StmtKind::ForEach { variable, source, body: self.boxed_statement()? })
    }

    fn switch_rest(&mut self) -> Result<StmtKind> {
        if !self.at(Kind::LParen) {
            return Err(self.expected("`(`"));
        }
        // The parentheses may be a tuple's.
        let value = self.expression()?;
        let value = match &value.kind {
            ExprKind::Parenthesized(inner) => Expr::clone(inner),
            _ => value,
        };
        let mut sections = Vec::new();
        self.braced(|parser| {
            let mut labels = vec![parser.switch_label()?];
            while parser.at_switch_label() {
                labels.push(parser.switch_label()?);
            }
            let statements = parser.statements_until(Self::at_switch_label);
            sections.push(SwitchSection { labels, statements });
            Ok(())
        })?;
        Ok(StmtKind::Switch(value, sections))
    }

    fn at_switch_label(&self) -> bool {
        self.at(Kind::Case) || (self.peek(), self.ahead(1)) == (Kind::Default, Kind::Colon)
    }

    fn switch_label(&mut self) -> Result<SwitchLabel> {
        let start = self.span();
        let pattern = self.after(Kind::Case, Self::case_pattern)?;
        if pattern.is_none() && !self.eat(Kind::Default) {
            return Err(self.expected("`case` or `default`"));
        }
        let guard = self.eat_word("when").then(|| self.expression()).transpose()?;
        self.expect(Kind::Colon)?;
        Ok(SwitchLabel { pattern, guard, span: self.since(start) })
    }

    fn goto_rest(&mut self) -> Result<StmtKind> {
        let kind = match self.after(Kind::Case, Self::expression)? {
            None if !self.eat(Kind::Default) => StmtKind::Goto(self.ident()?),
            value => StmtKind::GotoCase(value),
        };
        self.ended(kind)
    }

    fn yield_rest(&mut self) -> Result<StmtKind> {
        let value = self.after(Kind::Return, Self::expression)?;
        if value.is_none() {
            self.bump();
        }
        self.ended(value.map_or(StmtKind::YieldBreak, StmtKind::YieldReturn))
    }

    fn try_rest(&mut self) -> Result<StmtKind> {
        let body = self.block()?;
        let mut catches = Vec::new();
        while self.eat(Kind::Catch) {
            let caught = self.when(Kind::LParen, |parser| {
                parser.parenthesized(|p| Ok((p.ty()?, p.when(Kind::Ident, Self::ident)?)))
            })?;
            let (ty, name) = caught.unzip();
            let filter = self.eat_word("when").then(|| self.condition()).transpose()?;
            catches.push(Catch { ty, name: name.flatten(), filter, body: self.block()? });
        }
        let finally = self.after(Kind::Finally, Self::block)?;
        if catches.is_empty() && finally.is_none() {
            return Err(self.expected("`catch` or `finally`"));
        }
        Ok(StmtKind::Try(body, catches, finally))
    }

    fn using_rest(&mut self) -> Result<StmtKind> {
        if !self.at(Kind::LParen) {
            return self.locals(true).and_then(|locals| self.ended(locals));
        }
        let resource = self.parenthesized(Self::header_statement)?;
        Ok(StmtKind::Using(Box::new(resource), self.boxed_statement()?))
    }

    /// What stands in the parentheses of `using`, or first in those of `for`.
    fn header_statement(&mut self) -> Result<Stmt> {
        let start = self.span();
        let kind = self.locals_or_expression()?;
        Ok(self.stmt(start, kind))
    }

    fn locals_or_expression(&mut self) -> Result<StmtKind> {
        let declares = self.past_typed_name(self.position).is_some_and(|past| {
            // `a ? b : c` and `a ? b.c() : d` start as `T? name` does.
            self.kind_at(past - 2) != Kind::Question
                || matches!(self.kind_at(past), Kind::Eq | Kind::Comma | Kind::Semicolon)
        });
        if (declares && !self.at_word("await")) || matches!(self.peek(), Kind::Const | Kind::Ref) {
            return self.locals(false);
        }
        self.expression().map(StmtKind::Expr)
    }

    fn locals(&mut self, is_using: bool) -> Result<StmtKind> {
        let is_const = self.eat(Kind::Const);
        self.position += usize::from(self.at_scoped());
        let ty = self.ref_type()?;
        let variables = self.separated(Kind::Comma, |parser| {
            Ok((parser.ident()?, parser.after(Kind::Eq, Self::variable_value)?))
        })?;
        Ok(StmtKind::Locals(Box::new(Locals { is_const, is_using, ty, variables })))
    }

    fn at_local_function(&self) -> bool {
        let at = self.position + usize::from(self.at_word("async") || self.at(Kind::Ref));
        let has_signature = self.past_typed_name(at).is_some_and(|past| match self.kind_at(past) {
            Kind::Lt => self.kind_at(past - 2) != Kind::Question || self.past_type(past - 1).is_some(),
            Kind::LParen => self
                .past_brackets(past)
                .is_some_and(|past| matches!(self.kind_at(past), Kind::LBrace | Kind::FatArrow)),
            _ => false,
        });
        (has_signature && !self.at_word("await"))
            || matches!(self.peek(), Kind::Static | Kind::Unsafe | Kind::LBracket)
    }

    fn local_function(&mut self) -> Result<StmtKind> {
        self.attributes()?;
        let (modifiers, returns, name) = (self.modifiers(), self.ref_type()?, self.ident()?);
        let mut type_params = self.type_parameters()?;
        let params = self.parameters(Kind::LParen)?;
        self.constraints(&mut type_params)?;
        let body = match self.after(Kind::FatArrow, Self::expression)? {
            Some(value) => self.ended(Code::Expr(value))?,
            None => Code::Block(self.block()?),
        };
        let function = LocalFunction { modifiers, returns, name, type_params, params, body };
        Ok(StmtKind::Function(Arc::new(function)))
    }
}
