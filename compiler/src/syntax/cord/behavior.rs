//! Parses behaviors, from the loosest operator to the tightest.

use super::{Behavior, BehaviorKind, Construct, Invocation};
use crate::diagnostic::Diagnostic;
use crate::machine::{Composition, Phase};
use crate::source::Span;
use crate::syntax::MAX_NESTING;
use crate::syntax::parser::{Parser, Result};
use crate::syntax::token::Kind;

impl Parser<'_> {
    pub(super) fn behavior(&mut self) -> Result<Behavior> {
        self.nested(Self::parallel)
    }

    fn node(&self, start: Span, kind: BehaviorKind, operands: Vec<Behavior>) -> Result<Behavior> {
        let height = 1 + operands.iter().map(|operand| operand.height).max().unwrap_or(0);
        if height > MAX_NESTING {
            return Err(self.too_deep());
        }
        Ok(Behavior { kind, operands, height, span: self.since(start) })
    }

    /// A node for several operands; a single one stands for itself.
    fn chain(&self, kind: BehaviorKind, mut operands: Vec<Behavior>) -> Result<Behavior> {
        match operands.len() {
            1 => Ok(operands.remove(0)),
            _ => self.node(operands[0].span, kind, operands),
        }
    }

    fn parallel(&mut self) -> Result<Behavior> {
        let mut left = self.permutation()?;
        loop {
            let operator = self.peek();
            let composition = match operator {
                Kind::PipePipe => Composition::Synchronized,
                Kind::Interleave => Composition::Interleaved,
                Kind::SyncInterleave => Composition::SharedSynchronized,
                _ => return Ok(left),
            };
            let mut operands = vec![left];
            while self.eat(operator) {
                operands.push(self.permutation()?);
            }
            left = self.chain(BehaviorKind::Parallel(composition), operands)?;
        }
    }

    fn permutation(&mut self) -> Result<Behavior> {
        let mut left = self.union()?;
        while self.eat(Kind::Amp) {
            let operands = vec![left, self.union()?];
            left = self.chain(BehaviorKind::Permutation, operands)?;
        }
        Ok(left)
    }

    fn union(&mut self) -> Result<Behavior> {
        let operands = self.separated(Kind::Pipe, Self::sequence)?;
        self.chain(BehaviorKind::Union, operands)
    }

    fn sequence(&mut self) -> Result<Behavior> {
        let mut operands = vec![self.prefixed()?];
        loop {
            let operator = self.span();
            if self.eat(Kind::Arrow) {
                operands.push(self.node(operator, BehaviorKind::Anything, Vec::new())?);
            } else if !(self.eat(Kind::Semicolon) && self.starts_behavior()) {
                return self.chain(BehaviorKind::Sequence, operands);
            }
            operands.push(self.prefixed()?);
        }
    }

    fn starts_behavior(&self) -> bool {
        use Kind::*;
        matches!(self.peek(), Embedded | LParen | Ellipsis | Bang | New | Event | Return)
            || self.at_cord_name(self.position)
    }

    /// Whether the next token is the keyword `word`, rather than an action of that name.
    fn at_keyword(&self, word: &str) -> bool {
        self.at_word(word) && (self.ahead(1) == Kind::Ident || self.ahead(1).is_keyword())
    }

    fn prefixed(&mut self) -> Result<Behavior> {
        let start = self.span();
        if self.at(Kind::Embedded) {
            let code = self.embedded()?;
            self.expect(Kind::Colon)?;
            let body = self.nested(Self::prefixed)?;
            return self.node(start, BehaviorKind::Precondition(code), vec![body]);
        }
        let kind = if self.at_keyword("let") {
            self.bump();
            let variables = self.separated(Kind::Comma, Self::variable)?;
            BehaviorKind::Let(variables, self.optional_constraint()?)
        } else if self.at_keyword("bind") {
            self.bump();
            BehaviorKind::Bind(self.separated(Kind::Comma, Self::invocation)?)
        } else if self.at_keyword("construct") {
            return self.construct();
        } else {
            return self.postfixed();
        };
        self.expect(Kind::In)?;
        let body = self.behavior()?;
        self.node(start, kind, vec![body])
    }

    fn construct(&mut self) -> Result<Behavior> {
        let start = self.bump();
        let first = self.span();
        let mut words = Vec::new();
        while self.at_cord_name(self.position)
            && !["from", "where", "with"].iter().any(|word| self.at_word(word))
        {
            words.push(self.token_as_ident().name.to_lowercase());
        }
        let construct = Construct {
            name: words.join(" "),
            name_span: self.since(first),
            from: self.eat_word("from").then(|| self.word()).transpose()?,
            options: self.optional_settings()?,
            with: self.eat_word("with").then(|| self.embedded()).transpose()?,
        };
        let operands = Vec::from_iter(self.after(Kind::For, Self::behavior)?);
        self.node(start, BehaviorKind::Construct(Box::new(construct)), operands)
    }

    fn postfixed(&mut self) -> Result<Behavior> {
        let start = self.span();
        let mut operand = self.simple_behavior()?;
        loop {
            let kind = match self.peek() {
                Kind::LBrace => self.rounds()?,
                _ if self.eat(Kind::Star) => BehaviorKind::Repeat { min: 0, max: None },
                _ if self.eat(Kind::Plus) => BehaviorKind::Repeat { min: 1, max: None },
                _ if self.eat(Kind::Question) => BehaviorKind::Repeat { min: 0, max: Some(1) },
                _ if !self.eat(Kind::Colon) => return Ok(operand),
                _ if self.eat_word("fail") => BehaviorKind::Fail,
                _ if self.at(Kind::Embedded) => BehaviorKind::Postcondition(self.embedded()?),
                _ => return Err(self.expected("`fail`, or C# between `{.` and `.}`")),
            };
            operand = self.node(start, kind, vec![operand])?;
        }
    }

    fn rounds(&mut self) -> Result<BehaviorKind> {
        let start = self.bump();
        let min = self.count()?;
        let max = match self.eat(Kind::Comma) {
            true => self.when(Kind::Number, Self::count)?,
            false => Some(min),
        };
        self.expect(Kind::RBrace)?;
        if let Some(max) = max.filter(|&max| max < min) {
            let message = format!("a repetition cannot have at least {min} and at most {max} rounds");
            self.errors.push(Diagnostic::error(self.since(start), message));
        }
        Ok(BehaviorKind::Repeat { min, max })
    }

    fn simple_behavior(&mut self) -> Result<Behavior> {
        let start = self.span();
        let kind = match self.peek() {
            Kind::LParen => return self.parenthesized(Self::behavior),
            _ if self.eat(Kind::Ellipsis) => BehaviorKind::Anything,
            _ if self.ahead(1) != Kind::Dot && self.eat_word("_") => BehaviorKind::Any,
            _ if self.eat(Kind::Bang) => BehaviorKind::Not(match self.peek() {
                Kind::LParen => self.parenthesized(Self::invocation)?,
                _ => self.invocation()?,
            }),
            _ if self.starts_behavior() => BehaviorKind::Invoke(self.invocation()?),
            _ => return Err(self.expected("an action, a machine or another behavior")),
        };
        self.node(start, kind, Vec::new())
    }

    pub(super) fn invocation(&mut self) -> Result<Invocation> {
        let start = self.span();
        let phase = match self.peek() {
            Kind::Return => Some(Phase::Return),
            Kind::Event => Some(Phase::Event),
            _ => (self.at_keyword("call") && self.ahead(1) != Kind::In).then_some(Phase::Call),
        };
        self.position += usize::from(phase.is_some());
        let is_new = self.eat(Kind::New);
        let mut qualifier = self.dotted_name()?;
        let name = qualifier.remove(qualifier.len() - 1);
        let arguments = self.when(Kind::LParen, |parser| {
            parser.list(Kind::LParen, |parser| Ok((parser.passing(), parser.value()?)))
        })?;
        let result = self.after(Kind::Slash, Self::result_value)?;
        Ok(Invocation { phase, is_new, qualifier, name, arguments, result, span: self.since(start) })
    }
}
