//! Looks ahead without building anything, where C#'s grammar is ambiguous.

use super::Parser;
use super::types::type_keyword;
use crate::syntax::token::Kind;
use crate::syntax::with_stack;

const QUERY_WORDS: &[&str] = &[
    "from",
    "let",
    "where",
    "join",
    "on",
    "equals",
    "into",
    "orderby",
    "ascending",
    "descending",
    "select",
    "group",
    "by",
];

impl Parser<'_> {
    /// The position after the type at `position`, if one stands there.
    pub(in crate::syntax) fn past_type(&self, position: usize) -> Option<usize> {
        self.past_type_at_depth(position, 0)
    }

    fn past_type_at_depth(&self, mut at: usize, depth: u32) -> Option<usize> {
        match self.kind_at(at) {
            Kind::LParen => at = self.past_tuple_type(at, depth)?,
            Kind::Ident => loop {
                at += 1;
                if self.kind_at(at) == Kind::Lt {
                    at = self.past_type_arguments(at, depth)?;
                }
                match (self.kind_at(at), self.kind_at(at + 1)) {
                    (Kind::Dot | Kind::ColonColon, Kind::Ident) => at += 1,
                    _ => break,
                }
            },
            kind => at = type_keyword(kind).map(|_| at + 1)?,
        }
        loop {
            at = match self.kind_at(at) {
                Kind::Question if self.kind_at(at - 1) != Kind::Question => at + 1,
                Kind::Star if self.is_pointer_mark(at) => at + 1,
                Kind::LBracket if self.is_rank(at) => self.past_brackets(at)?,
                _ => return Some(at),
            };
        }
    }

    /// A `*` after a type keyword, or with no operand after it, cannot multiply.
    pub(super) fn is_pointer_mark(&self, at: usize) -> bool {
        type_keyword(self.kind_at(at - 1)).is_some()
            || self.kind_at(at - 1) == Kind::Star
            || matches!(self.kind_at(at + 1), Kind::RParen | Kind::Star | Kind::Gt)
            || (self.kind_at(at + 1), self.kind_at(at + 2)) == (Kind::Ident, Kind::Eq)
    }

    /// Whether `[]` or `[,]` stands at `at`.
    pub(super) fn is_rank(&self, at: usize) -> bool {
        self.kind_at(at) == Kind::LBracket && matches!(self.kind_at(at + 1), Kind::Comma | Kind::RBracket)
    }

    fn past_tuple_type(&self, mut at: usize, depth: u32) -> Option<usize> {
        let mut count = 0;
        while count == 0 || self.kind_at(at) == Kind::Comma {
            at = self.past_inner_type(at + 1, depth)?;
            at += usize::from(self.kind_at(at) == Kind::Ident);
            count += 1;
        }
        (count > 1 && self.kind_at(at) == Kind::RParen).then_some(at + 1)
    }

    pub(super) fn past_type_arguments(&self, mut at: usize, depth: u32) -> Option<usize> {
        loop {
            at += 1;
            if !matches!(self.kind_at(at), Kind::Comma | Kind::Gt) {
                at = self.past_inner_type(at, depth)?;
            }
            match self.kind_at(at) {
                Kind::Comma => {}
                Kind::Gt => return Some(at + 1),
                _ => return None,
            }
        }
    }

    fn past_inner_type(&self, at: usize, depth: u32) -> Option<usize> {
        (depth < self.deepest()).then(|| with_stack(|| self.past_type_at_depth(at, depth + 1)))?
    }

    /// In an expression, `<` opens type arguments only if one of these tokens follows the `>`.
    pub(super) fn at_type_arguments(&self) -> bool {
        use Kind::*;
        self.at(Lt)
            && self.past_type_arguments(self.position, 0).is_some_and(|past| {
                matches!(
                    self.kind_at(past),
                    LParen
                        | RParen
                        | LBracket
                        | RBracket
                        | RBrace
                        | Colon
                        | Semicolon
                        | Comma
                        | Dot
                        | Question
                        | EqEq
                        | BangEq
                        | Pipe
                        | Caret
                        | AmpAmp
                        | PipePipe
                        | Amp
                        | End
                )
            })
    }

    /// The position after `T name` at `position`, if that stands there.
    pub(super) fn past_typed_name(&self, position: usize) -> Option<usize> {
        self.past_type(position).filter(|&past| self.is_variable(past)).map(|past| past + 1)
    }

    pub(super) fn is_variable(&self, position: usize) -> bool {
        self.kind_at(position) == Kind::Ident
            && !(self.is_in_query && QUERY_WORDS.contains(&self.text_at(position)))
    }

    pub(super) fn starts_expression(&self, position: usize) -> bool {
        use Kind::*;
        match self.kind_at(position) {
            Ident => self.is_variable(position),
            Number | CharLiteral | StringLiteral | True | False | Null | This | Base | New | Typeof
            | Sizeof | Default | Checked | Unchecked | Delegate | Throw | Stackalloc | Ref | LParen
            | LBracket | Plus | Minus | Bang | Tilde | PlusPlus | MinusMinus | Caret | DotDot => true,
            kind => type_keyword(kind).is_some(),
        }
    }

    /// `(T)x` is a cast if `T` cannot be an expression, or if an operand clearly follows.
    pub(super) fn at_cast(&self) -> bool {
        use Kind::*;
        let Some(past) = self.past_brackets(self.position) else {
            return false;
        };
        if self.past_type(self.position + 1) != Some(past - 1) {
            return false;
        }
        let last = self.kind_at(past - 2);
        let is_surely_type = last != Ident && last != RParen;
        match self.kind_at(past) {
            Plus | Minus | PlusPlus | MinusMinus | Caret | DotDot | LBracket | Amp | Star => is_surely_type,
            Bang => self.starts_expression(past + 1),
            Ident if self.is_word(past, "with") => self.kind_at(past + 1) != LBrace,
            Ident if ["and", "or", "when"].contains(&self.text_at(past)) => is_surely_type,
            _ => self.starts_expression(past),
        }
    }

    pub(super) fn at_lambda(&self) -> bool {
        let mut at = self.position;
        while self.is_lambda_modifier(at) {
            at += 1;
        }
        let past_parameters = match self.kind_at(at) {
            Kind::Delegate => return true,
            Kind::Ident => Some(at + 1),
            Kind::LParen => self.past_brackets(at),
            _ => None,
        };
        past_parameters.is_some_and(|past| self.kind_at(past) == Kind::FatArrow && past != self.arm_arrow)
    }

    /// `int (int a) => a`.
    pub(super) fn at_lambda_with_result(&self) -> bool {
        type_keyword(self.peek()).is_some() && self.ahead(1) == Kind::LParen
    }

    pub(super) fn is_lambda_modifier(&self, at: usize) -> bool {
        (self.kind_at(at) == Kind::Static || self.is_word(at, "async"))
            && self.kind_at(at + 1) != Kind::FatArrow
            && at < self.position + 2
    }

    /// Tells `a ? [b] : c` from `a?[b]`.
    pub(super) fn at_conditional(&self) -> bool {
        self.past_brackets(self.position + 1).is_some_and(|past| self.kind_at(past) == Kind::Colon)
            && !self.gap_before(self.position + 1).is_empty()
    }
}
