//! The flat model: one tick of the whole configuration as statements over scalar variables.
//!
//! Every instance has its own variables, every call is inlined, and the scheduler and the monitors are
//! ordinary statements. The simulator runs it, the analyses read it, and ESBMC gets it as C.

mod build;
mod clock;
pub mod codes;
mod compact;
mod fold;
mod localise;
mod loops;
pub mod ranges;
mod slice;
mod stmt;
mod traits;

pub use build::{Plant, Signal, Source, Timer, instantiate};
pub use fold::{Folding, fold};
pub use localise::localise;
pub use loops::{loop_state, most_passes};
pub use slice::{cone, slice};
pub use stmt::*;
pub use traits::Traits;

use crate::ir::{self, Bits, Role, Scalar, index};
use crate::value::Notation;
use stc_grammar::Span;
use std::sync::Arc;

index!(VarId into Var);
index!(SiteId into Site);

#[derive(Clone, Debug)]
pub struct Model {
    pub vars: Vec<Var>,
    /// The cells that the outside world may set before each tick.
    pub ports: Vec<Port>,
    /// Shared by every slice, so a [`SiteId`] means the same in all of them.
    pub sites: Arc<Vec<Site>>,
    pub body: Vec<Stmt>,
    /// The variables that only the passing of time changes, and by how much in a tick. The end of
    /// `body` adds that; the abstract clock adds a multiple.
    pub clocks: Vec<(VarId, Bits)>,
    /// Nanoseconds between scans.
    pub tick: i64,
    /// The ticks after which the tasks' phase repeats.
    pub hyperperiod: u64,
}

/// A scalar, or one scalar field of all the elements of an array.
#[derive(Clone, Debug, PartialEq)]
pub struct Var {
    pub name: Arc<str>,
    pub notation: Notation,
    /// One value for each element.
    pub init: Vec<Bits>,
    /// Made by stc, so it means nothing to the user.
    pub hidden: bool,
}

impl Var {
    pub fn ty(&self) -> Scalar {
        self.notation.scalar()
    }

    pub fn is_scalar(&self) -> bool {
        self.init.len() == 1
    }
}

/// Where an input enters a model.
#[derive(Clone, Debug, PartialEq)]
pub struct Port {
    /// Its index in [`Plant::inputs`].
    pub input: usize,
    pub var: VarId,
    pub element: u32,
    pub writable: bool,
    /// The ascending ranges of an enumeration or subrange; empty where any value of the type will do.
    pub domain: Arc<[(i128, i128)]>,
}

impl Port {
    pub fn admits(&self, ty: Scalar, value: Bits) -> bool {
        self.domain.is_empty()
            || self.domain.iter().any(|&(low, high)| (low..=high).contains(&ty.to_int(value)))
    }

    pub fn cell(&self, model: &Model) -> Cell {
        model.element(self.var, self.element)
    }
}

/// A leaf that the outside world can set.
#[derive(Clone, Debug)]
pub struct Input {
    pub name: String,
    pub notation: Notation,
    pub role: Role,
    pub place: ir::Place,
}

/// A point at which a run can fail.
#[derive(Clone, Debug)]
pub struct Site {
    pub kind: SiteKind,
    pub span: Span,
    pub instance: Arc<str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SiteKind {
    Loop,
    Fault(ir::Fault),
    Overflow,
    Property(usize),
    /// The run does something that the model cannot follow.
    Unmodelled(&'static str),
    /// The assumptions of a scan hold; also any other question of stc's own.
    Admitted,
}

impl Model {
    pub fn add_var(&mut self, name: &str, ty: Scalar, init: Bits) -> VarId {
        let var = Var { name: name.into(), notation: Notation::Plain(ty), init: vec![init], hidden: true };
        VarId::push(&mut self.vars, var)
    }

    /// A site for a question of stc's own, which no property includes.
    pub fn add_site(&mut self) -> SiteId {
        let site = Site { kind: SiteKind::Admitted, span: Span::default(), instance: "".into() };
        SiteId::push(Arc::make_mut(&mut self.sites), site)
    }

    pub fn element(&self, var: VarId, element: u32) -> Cell {
        let index = (!self.vars[var].is_scalar()).then(|| Box::new(Term::int(Scalar::I32, element.into())));
        Cell { var, index }
    }

    pub fn read(&self, cell: impl Into<Cell>) -> Term {
        let cell = cell.into();
        Term::leaf(self.vars[cell.var].ty(), cell)
    }

    /// The sites that the body holds, in order.
    pub fn sites_in_body(&self) -> Vec<SiteId> {
        let mut sites = Vec::new();
        walk(&self.body, &mut |stmt| sites.extend(stmt.site()));
        sites.sort();
        sites.dedup();
        sites
    }

    /// The number of statements.
    pub fn size(&self) -> u64 {
        let mut size = 1;
        walk(&self.body, &mut |_| size += 1);
        size
    }

    /// Where each variable starts when all the elements are laid in a row, and the length of the row.
    pub fn offsets(&self) -> (Vec<u32>, usize) {
        let mut total = 0;
        let starts = self.vars.iter().map(|var| {
            total += var.init.len();
            (total - var.init.len()) as u32
        });
        (starts.collect(), total)
    }
}
