//! Instantiation: from the IR to the flat model.

mod access;
mod addresses;
mod builder;
mod calls;
mod copy;
mod escapes;
mod inputs;
mod preemption;
mod schedule;
mod signals;
mod start;
mod statements;
mod store;
mod stride;
mod terms;
mod writes;

pub use signals::{Signal, Source, Timer};

use super::{Input, Model, Term, VarId};
use crate::ir::{Program, RoutineId};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use stc_grammar::{Diagnostic, Span};
use store::Store;

/// A whole configuration as a model, and the way back from the model to the user's names.
pub struct Plant<'p> {
    pub program: &'p Program,
    pub model: Model,
    pub inputs: Vec<Input>,
    /// The variables up to this many can be looked at between scans. The rest are locals and temporaries.
    pub lasting: usize,
    /// The routines with no body that the configuration calls.
    pub externals: IndexSet<RoutineId>,
    /// For each property, the variable that holds the index in `spans` of the last write to what it names.
    last_writes: Vec<VarId>,
    spans: Vec<Span>,
    writers: FxHashMap<store::Home, Vec<Span>>,
    store: Store<'p>,
}

pub fn instantiate(program: &Program) -> Result<Plant<'_>, Diagnostic> {
    let mut builder = builder::Builder::new(Store::new(program)?);
    let start = builder.cold_start();
    builder.watch_named_variables();
    let lasting = builder.store.vars.len();
    let tick = builder.tick();
    builder.finish(start, tick, lasting)
}

impl Plant<'_> {
    /// The statement that last wrote a variable that a property names, given a way to evaluate terms.
    pub fn last_write(&self, property: usize, eval: &dyn Fn(&Term) -> u64) -> Option<Span> {
        let index = eval(&self.model.read(*self.last_writes.get(property)?));
        self.spans.get((index as usize).checked_sub(1)?).copied()
    }
}
