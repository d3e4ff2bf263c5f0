//! Query expressions.

use super::{Parser, Result};
use crate::syntax::ast::{Join, QueryClause, RangeVariable};
use crate::syntax::token::Kind;

impl Parser<'_> {
    pub(super) fn at_query(&self) -> bool {
        self.at_word("from")
            && ((self.ahead(1), self.ahead(2)) == (Kind::Ident, Kind::In)
                || self.past_typed_name(self.position + 1).is_some_and(|past| self.kind_at(past) == Kind::In))
    }

    pub(super) fn query(&mut self) -> Result<Vec<QueryClause>> {
        let was_in_query = std::mem::replace(&mut self.is_in_query, true);
        let clauses = self.query_clauses();
        self.is_in_query = was_in_query;
        clauses
    }

    fn query_clauses(&mut self) -> Result<Vec<QueryClause>> {
        let mut clauses = Vec::new();
        loop {
            let clause = self.query_clause()?;
            let is_last = matches!(clause, QueryClause::Select(_) | QueryClause::Group(..));
            clauses.push(clause);
            if is_last {
                if !self.eat_word("into") {
                    return Ok(clauses);
                }
                clauses.push(QueryClause::Into(self.ident()?));
            }
        }
    }

    fn query_clause(&mut self) -> Result<QueryClause> {
        Ok(if self.eat_word("from") {
            QueryClause::From(self.range_variable()?)
        } else if self.eat_word("let") {
            let name = self.ident()?;
            self.expect(Kind::Eq)?;
            QueryClause::Let(name, self.expression()?)
        } else if self.eat_word("where") {
            QueryClause::Where(self.expression()?)
        } else if self.eat_word("join") {
            QueryClause::Join(Box::new(self.join()?))
        } else if self.eat_word("orderby") {
            QueryClause::OrderBy(self.separated(Kind::Comma, |parser| {
                let key = parser.expression()?;
                Ok((key, !parser.eat_word("ascending") && parser.eat_word("descending")))
            })?)
        } else if self.eat_word("select") {
            QueryClause::Select(self.expression()?)
        } else if self.eat_word("group") {
            let element = self.expression()?;
            self.expect_word("by")?;
            QueryClause::Group(element, self.expression()?)
        } else {
            return Err(self.expected("`select`, `group` or another query clause"));
        })
    }

    fn range_variable(&mut self) -> Result<RangeVariable> {
        let ty = (self.ahead(1) != Kind::In).then(|| self.ty()).transpose()?;
        let name = self.ident()?;
        self.expect(Kind::In)?;
        Ok(RangeVariable { ty, name, source: self.expression()? })
    }

    fn join(&mut self) -> Result<Join> {
        let variable = self.range_variable()?;
        self.expect_word("on")?;
        let outer_key = self.expression()?;
        self.expect_word("equals")?;
        let inner_key = self.expression()?;
        let into = self.eat_word("into").then(|| self.ident()).transpose()?;
        Ok(Join { variable, outer_key, inner_key, into })
    }
}
