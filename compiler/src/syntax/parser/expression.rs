//! Operators, by precedence, and lambdas.

use super::{Parser, Result};
use crate::source::Span;
use crate::syntax::ast::{BinaryOp, Code, Expr, ExprKind, Lambda, Modifiers, Param, SwitchArm, UnaryOp};
use crate::syntax::token::Kind;
use crate::syntax::with_stack;

/// How tightly a binary operator binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    /// Looser than any operator.
    None,
    Coalesce,
    OrElse,
    AndAlso,
    Or,
    Xor,
    And,
    Equality,
    Relational,
    Shift,
    Additive,
    Multiplicative,
}

#[derive(Clone, Copy)]
pub(super) struct Operator {
    pub op: BinaryOp,
    precedence: Precedence,
    /// `>=` and `>>` are several tokens.
    pub tokens: usize,
}

/// How many `>` come next with no blank between them, and whether a `=` follows as closely.
fn angles(parser: &Parser<'_>) -> (usize, bool) {
    let joins = |count: usize, kind| {
        let at = parser.position + count;
        parser.kind_at(at) == kind && parser.gap_before(at).is_empty()
    };
    let count = (1..3).take_while(|&count| joins(count, Kind::Gt)).count() + 1;
    (count, joins(count, Kind::Eq))
}

pub(super) fn binary_operator(parser: &Parser<'_>) -> Option<Operator> {
    let (op, precedence, tokens) = match parser.peek() {
        Kind::QuestionQuestion => (BinaryOp::Coalesce, Precedence::Coalesce, 1),
        Kind::PipePipe => (BinaryOp::OrElse, Precedence::OrElse, 1),
        Kind::AmpAmp => (BinaryOp::AndAlso, Precedence::AndAlso, 1),
        Kind::Pipe => (BinaryOp::Or, Precedence::Or, 1),
        Kind::Caret => (BinaryOp::Xor, Precedence::Xor, 1),
        Kind::Amp => (BinaryOp::And, Precedence::And, 1),
        Kind::EqEq => (BinaryOp::Equal, Precedence::Equality, 1),
        Kind::BangEq => (BinaryOp::NotEqual, Precedence::Equality, 1),
        Kind::Lt => (BinaryOp::Less, Precedence::Relational, 1),
        Kind::LtEq => (BinaryOp::LessOrEqual, Precedence::Relational, 1),
        Kind::Gt => match angles(parser) {
            (1, false) => (BinaryOp::Greater, Precedence::Relational, 1),
            (1, true) => (BinaryOp::GreaterOrEqual, Precedence::Relational, 2),
            (2, false) => (BinaryOp::ShiftRight, Precedence::Shift, 2),
            (_, false) => (BinaryOp::ShiftRightUnsigned, Precedence::Shift, 3),
            (_, true) => return None,
        },
        Kind::LtLt => (BinaryOp::ShiftLeft, Precedence::Shift, 1),
        Kind::Plus => (BinaryOp::Add, Precedence::Additive, 1),
        Kind::Minus => (BinaryOp::Subtract, Precedence::Additive, 1),
        Kind::Star => (BinaryOp::Multiply, Precedence::Multiplicative, 1),
        Kind::Slash => (BinaryOp::Divide, Precedence::Multiplicative, 1),
        Kind::Percent => (BinaryOp::Remainder, Precedence::Multiplicative, 1),
        _ => return None,
    };
    Some(Operator { op, precedence, tokens })
}

/// The operator that an assignment applies, and the assignment's number of tokens.
fn assignment_operator(parser: &Parser<'_>) -> Option<(Option<BinaryOp>, usize)> {
    let op = match parser.peek() {
        Kind::Eq => return Some((None, 1)),
        Kind::PlusEq => BinaryOp::Add,
        Kind::MinusEq => BinaryOp::Subtract,
        Kind::StarEq => BinaryOp::Multiply,
        Kind::SlashEq => BinaryOp::Divide,
        Kind::PercentEq => BinaryOp::Remainder,
        Kind::AmpEq => BinaryOp::And,
        Kind::PipeEq => BinaryOp::Or,
        Kind::CaretEq => BinaryOp::Xor,
        Kind::LtLtEq => BinaryOp::ShiftLeft,
        Kind::QuestionQuestionEq => BinaryOp::Coalesce,
        Kind::Gt if angles(parser) == (2, true) => return Some((Some(BinaryOp::ShiftRight), 3)),
        Kind::Gt => return Some((Some(BinaryOp::ShiftRightUnsigned), 4)),
        _ => return None,
    };
    Some((Some(op), 1))
}

impl UnaryOp {
    /// The prefix operator that a token stands for.
    pub(super) fn of(kind: Kind) -> Option<Self> {
        Some(match kind {
            Kind::Plus => Self::Plus,
            Kind::Minus => Self::Minus,
            Kind::Bang => Self::Not,
            Kind::Tilde => Self::Complement,
            Kind::PlusPlus => Self::PreIncrement,
            Kind::MinusMinus => Self::PreDecrement,
            Kind::Caret => Self::FromEnd,
            _ => return None,
        })
    }
}

impl Parser<'_> {
    pub(in crate::syntax) fn expr(&self, start: Span, kind: ExprKind) -> Expr {
        Expr { kind, span: self.since(start) }
    }

    pub(super) fn expression(&mut self) -> Result<Expr> {
        self.nested(Self::assignment)
    }

    pub(super) fn boxed_expression(&mut self) -> Result<Box<Expr>> {
        self.expression().map(Box::new)
    }

    /// The last operand of `=` or `?:`. Such a chain does not count as nesting.
    fn chained(&mut self) -> Result<Box<Expr>> {
        with_stack(|| self.assignment().map(Box::new))
    }

    fn assignment(&mut self) -> Result<Expr> {
        let left = self.binary(Precedence::None)?;
        let start = left.span;
        let kind = if self.eat(Kind::Question) {
            let then = self.boxed_expression()?;
            self.expect(Kind::Colon)?;
            ExprKind::Conditional(Box::new(left), then, self.chained()?)
        } else if let Some((op, tokens)) = assignment_operator(self) {
            self.position = (self.position + tokens).min(self.tokens.len() - 1);
            ExprKind::Assign(op, Box::new(left), self.chained()?)
        } else {
            return Ok(left);
        };
        Ok(self.expr(start, kind))
    }

    /// An expression of the operators that bind more tightly than `floor`.
    pub(super) fn binary(&mut self, floor: Precedence) -> Result<Expr> {
        let mut left = self.range_or_switch()?;
        loop {
            let start = left.span;
            let kind = match (self.peek(), binary_operator(self)) {
                (Kind::Is, _) if floor < Precedence::Relational => {
                    self.bump();
                    ExprKind::Is(Box::new(left), Box::new(self.is_pattern()?))
                }
                (Kind::As, _) if floor < Precedence::Relational => {
                    self.bump();
                    ExprKind::As(Box::new(left), Box::new(self.type_in_expression()?))
                }
                (_, Some(Operator { op, precedence, tokens })) if floor < precedence => {
                    self.position += tokens;
                    let right = match precedence {
                        Precedence::Coalesce => with_stack(|| self.binary(Precedence::None))?,
                        _ => self.binary(precedence)?,
                    };
                    ExprKind::Binary(op, Box::new(left), Box::new(right))
                }
                _ => return Ok(left),
            };
            left = self.expr(start, kind);
        }
    }

    /// `a..b`, then `switch` and `with`.
    fn range_or_switch(&mut self) -> Result<Expr> {
        let start = self.span();
        let mut value = match self.peek() {
            Kind::DotDot => self.range_rest(start, None)?,
            _ => self.unary()?,
        };
        loop {
            let kind = match (self.peek(), self.ahead(1)) {
                (Kind::DotDot, _) => {
                    value = self.range_rest(start, Some(Box::new(value)))?;
                    continue;
                }
                (Kind::Switch, Kind::LBrace) => {
                    self.bump();
                    ExprKind::Switch(Box::new(value), self.list(Kind::LBrace, Self::switch_arm)?)
                }
                (Kind::Ident, Kind::LBrace) if self.eat_word("with") => {
                    ExprKind::With(Box::new(value), self.initializers()?)
                }
                _ => return Ok(value),
            };
            value = self.expr(start, kind);
        }
    }

    fn range_rest(&mut self, start: Span, from: Option<Box<Expr>>) -> Result<Expr> {
        self.bump();
        let to = self.starts_expression(self.position).then(|| self.operand()).transpose()?;
        Ok(self.expr(start, ExprKind::Range(from, to)))
    }

    fn switch_arm(&mut self) -> Result<SwitchArm> {
        let start = self.position;
        while !matches!(self.peek(), Kind::FatArrow | Kind::RBrace | Kind::End) {
            self.skip();
        }
        let arrow = std::mem::replace(&mut self.position, start);
        let outer_arrow = std::mem::replace(&mut self.arm_arrow, arrow);
        let pattern = self.case_pattern()?;
        let guard = self.eat_word("when").then(|| self.expression()).transpose()?;
        self.arm_arrow = outer_arrow;
        self.expect(Kind::FatArrow)?;
        Ok(SwitchArm { pattern, guard, value: self.expression()? })
    }

    fn operand(&mut self) -> Result<Box<Expr>> {
        self.nested(Self::unary).map(Box::new)
    }

    fn unary(&mut self) -> Result<Expr> {
        let start = self.span();
        let kind = match self.peek() {
            _ if self.at_lambda() => ExprKind::Lambda(Box::new(self.lambda()?)),
            _ if self.at_lambda_with_result() => {
                self.ty()?;
                self.lambda().map(|_| ExprKind::Unsupported("a lambda with a declared result type"))?
            }
            Kind::LParen if self.at_cast() => {
                ExprKind::Cast(Box::new(self.parenthesized(Self::ty)?), self.operand()?)
            }
            Kind::Ident if self.at_await() => self.unsupported_prefix("`await`")?,
            Kind::Amp | Kind::Star => self.unsupported_prefix("a pointer")?,
            _ if self.eat(Kind::Throw) => ExprKind::Throw(self.boxed_expression()?),
            _ if self.eat(Kind::Ref) => ExprKind::Ref(self.operand()?),
            kind => match UnaryOp::of(kind) {
                Some(op) => {
                    self.bump();
                    ExprKind::Unary(op, self.operand()?)
                }
                None => return self.primary(),
            },
        };
        Ok(self.expr(start, kind))
    }

    fn at_await(&self) -> bool {
        self.at_word("await")
            && self.starts_expression(self.position + 1)
            && UnaryOp::of(self.ahead(1)).is_none()
    }

    fn unsupported_prefix(&mut self, what: &'static str) -> Result<ExprKind> {
        self.bump();
        self.operand().map(|_| ExprKind::Unsupported(what))
    }

    fn lambda(&mut self) -> Result<Lambda> {
        let mut modifiers = Modifiers::default();
        while self.is_lambda_modifier(self.position) {
            modifiers = modifiers | if self.at(Kind::Static) { Modifiers::STATIC } else { Modifiers::ASYNC };
            self.bump();
        }
        if self.eat(Kind::Delegate) {
            let params = self.when(Kind::LParen, |parser| parser.parameters(Kind::LParen))?;
            return Ok(Lambda { modifiers, params, body: Code::Block(self.block()?) });
        }
        let params = match self.peek() {
            Kind::LParen => self.list(Kind::LParen, |parser| parser.parameter(false))?,
            _ => vec![Param::untyped(self.ident()?)],
        };
        self.expect(Kind::FatArrow)?;
        let body = match self.peek() {
            Kind::LBrace => Code::Block(self.block()?),
            _ => Code::Expr(self.expression()?),
        };
        Ok(Lambda { modifiers, params: Some(params), body })
    }
}
