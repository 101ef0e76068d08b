//! The open brackets, and a bound on the depth of the expression that is being read.

use crate::lex::Kind;
use crate::limits::{MAX_NESTING, MAX_OPERATORS};

#[derive(Default)]
pub struct Brackets {
    /// Each open bracket or structure, with the count of the list that it stands in.
    open: Vec<(Kind, Depth)>,
    current: Depth,
}

/// Bounds the depth of the trees in one list of expressions.
#[derive(Clone, Copy, Default)]
struct Depth {
    /// Of the deepest finished expression.
    finished: usize,
    operators: usize,
    /// Of the deepest bracket in the current expression.
    inner: usize,
}

impl Depth {
    fn deepest(self) -> usize {
        self.finished.max(self.operators + self.inner)
    }
}

impl Brackets {
    pub fn innermost(&self) -> Option<Kind> {
        self.open.last().map(|&(kind, _)| kind)
    }

    /// Takes account of a token. The error says which limit it passes.
    pub fn track(&mut self, kind: Kind) -> Result<(), String> {
        use Kind::*;
        match kind {
            Open | OpenSquare | OpenFields | OpenDeferred | OpenCall | Struct | Union => {
                self.current.operators += 1;
                self.open.push((kind, std::mem::take(&mut self.current)));
                if self.open.len() > MAX_NESTING {
                    return Err(format!("brackets are nested more than {MAX_NESTING} deep"));
                }
            }
            Close | CloseSquare | EndStruct | EndUnion => {
                if let Some((_, outer)) = self.open.pop() {
                    self.current = Depth { inner: outer.inner.max(self.current.deepest()), ..outer };
                }
            }
            Semicolon | Then | Do | EndIl => {
                let structures = self.open.iter().rposition(|(kind, _)| matches!(kind, Struct | Union));
                self.open.truncate(structures.map_or(0, |last| last + 1));
                self.current =
                    Depth { finished: structures.map_or(0, |_| self.current.deepest()), ..Depth::default() };
            }
            Comma | Colon | EndLine => {
                self.current = Depth { finished: self.current.deepest(), ..Depth::default() }
            }
            Plus | Minus | Star | Slash | Power | Mod | Not | And | AndThen | Or | OrElse | Xor | Implies
            | Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual | Assign | Latch | Dot | Caret
            | Pointer | Reference | RefTo => self.current.operators += 1,
            Until | EndRepeat => self.current = Depth::default(),
            _ => return Ok(()),
        }
        match self.current.deepest() > MAX_OPERATORS {
            true => Err(format!("this expression has more than {MAX_OPERATORS} operators")),
            false => Ok(()),
        }
    }
}
