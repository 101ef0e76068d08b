//! Lines of Instruction List.

use super::{Builder, Part};
use crate::Span;
use crate::ast::{Expr, Ident, IlArg, IlKind, IlLine};
use crate::lex::{Token, pragma_text};

fn line(span: Span, kind: IlKind) -> Box<IlLine> {
    Box::new(IlLine { kind, span })
}

pub fn il_label(name: Ident) -> Box<IlLine> {
    line(name.span, IlKind::Label(name))
}

pub fn il_simple(operator: Ident, operands: Vec<Expr>) -> Box<IlLine> {
    let span = operands.last().map_or(operator.span, |last| operator.span.to(last.span));
    line(span, IlKind::Simple { operator, operands })
}

pub fn il_deferred(operator: Ident, operand: Option<Expr>, lines: Vec<IlLine>) -> Box<IlLine> {
    let span = operand.as_ref().map_or(operator.span, |operand| operator.span.to(operand.span));
    line(span, IlKind::Deferred { operator, operand, lines })
}

impl Builder<'_> {
    pub fn il(&self, start: Token, lines: Vec<IlLine>) -> Part {
        Part::Il(lines.first().map_or(self.span(start), |first| first.span), lines)
    }

    /// `&` and `&N` are other spellings of `AND` and `ANDN`.
    pub fn il_operator(&self, token: Token) -> Ident {
        match self.report.text(token) {
            "&" => Ident::new("AND", self.span(token)),
            "&N" | "&n" => Ident::new("ANDN", self.span(token)),
            _ => self.ident(token),
        }
    }

    pub fn il_pragma(&self, pragma: Token) -> Box<IlLine> {
        line(self.span(pragma), IlKind::Pragma(pragma_text(self.report.text(pragma)).into()))
    }

    pub fn il_call(&self, first: Ident, callee: Option<Expr>, args: Vec<IlArg>, close: Token) -> Box<IlLine> {
        let span = first.span.to(self.span(close));
        match callee {
            Some(callee) => line(span, IlKind::Call { operator: Some(first), callee, args }),
            None => line(span, IlKind::Call { operator: None, callee: Expr::name(&first), args }),
        }
    }
}
