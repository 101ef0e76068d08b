//! The result of an analysis as a formula for ESBMC to check and use.

use crate::ir::{BinOp, Scalar};
use crate::model::ranges::{Analysis, Range, State};
use crate::model::{Cell, Term};
use crate::verify::question::Question;
use rustc_hash::FxHashMap;

/// A larger formula would cost ESBMC more than it is likely to give.
const MOST_FACTS: usize = 6000;

/// Between scans, all the facts of some case hold.
pub(in crate::verify) struct Invariant {
    pub(super) cases: Vec<Vec<Term>>,
}

impl Invariant {
    /// `None` if it would say nothing, or too much.
    pub fn of(question: &Question, analysis: &Analysis) -> Option<Self> {
        let model = &question.model;
        let ported = |cell: &Cell| model.ports.iter().any(|port| port.var == cell.var);
        let detailed = question.traits.state.iter().filter(|&&var| !analysis.layout.is_summary(var));
        let cells = detailed
            .flat_map(|&var| (0..model.vars[var].init.len() as u32).map(move |element| (var, element)));
        let cells =
            cells.map(|(var, element)| (analysis.layout.slot(var, element), model.element(var, element)));
        let cells: Vec<(usize, Cell)> = cells.filter(|(_, cell)| !ported(cell)).collect();
        let by_slot: FxHashMap<usize, &Cell> = cells.iter().map(|(slot, cell)| (*slot, cell)).collect();
        let facts = |state: &State| {
            let ranges = cells.iter().map(|(slot, cell)| state.get(*slot).holds(model.read(cell.clone())));
            let differences = state.relations().filter_map(|(first, second, most)| {
                let (a, b) = (state.get(first).bounds(), state.get(second).bounds());
                let wide = |slot: usize| Some(model.read((*by_slot.get(&slot)?).clone()).cast(Scalar::I64));
                let fits = Range::Ints(a.0 - b.1, a.1 - b.0).fits(Scalar::I64);
                Some(wide(first).filter(|_| fits)?.binary(BinOp::Sub, wide(second)?).with(BinOp::Le, most))
            });
            ranges.chain(differences).filter(|fact| fact.as_const() != Some(1)).collect::<Vec<_>>()
        };
        let cases: Vec<Vec<Term>> = analysis.invariant.iter().take(MOST_FACTS + 1).map(facts).collect();
        let useful = cases.iter().all(|case| !case.is_empty())
            && cases.iter().map(Vec::len).sum::<usize>() <= MOST_FACTS;
        useful.then_some(Self { cases })
    }
}
