//! What tasks that interrupt each other can see of the variables that they share.
//!
//! A run still takes the tasks one after another. In a proof, a task reads any value from what a more
//! urgent one writes, and from what a less urgent one writes more than once, since it may come between
//! those writes. So it does from the less urgent ones if it reads two things that they write. What both
//! write is left with any value.

use super::store::Store;
use crate::ir::Unspecified;
use crate::model::{Cell, Stmt, Term, VarId, reads, replace_cells, walk};
use rustc_hash::{FxHashMap, FxHashSet};

/// For each variable, the element of each write to it, where that is known.
#[derive(Default)]
struct Writes(FxHashMap<VarId, Vec<Option<u32>>>);

impl Writes {
    fn add(&mut self, body: &[Stmt], in_loop: bool) {
        for stmt in body {
            if let Some(cell) = stmt.target() {
                self.0
                    .entry(cell.var)
                    .or_default()
                    .extend(std::iter::repeat_n(cell.element(), 1 + usize::from(in_loop)));
            }
            stmt.children()
                .into_iter()
                .for_each(|inner| self.add(inner, in_loop || matches!(stmt, Stmt::Loop(..))));
        }
    }

    fn count(&self, cell: &Cell) -> usize {
        let overlaps = |element: &&Option<u32>| element.zip(cell.element()).is_none_or(|(a, b)| a == b);
        self.0.get(&cell.var).map_or(0, |elements| elements.iter().filter(overlaps).take(2).count())
    }
}

/// Each job has its priority, 0 being the most urgent.
pub(super) fn allow(jobs: &mut [(u32, Vec<Stmt>)], store: &mut Store) {
    let others = |urgent: bool, priority: u32| {
        let mut writes = Writes::default();
        jobs.iter()
            .filter(|job| job.0 != priority && (job.0 < priority) == urgent)
            .for_each(|job| writes.add(&job.1, false));
        writes
    };
    let writes: Vec<_> = jobs.iter().map(|job| (others(true, job.0), others(false, job.0))).collect();
    for ((_, body), (more_urgent, less_urgent)) in jobs.iter_mut().zip(writes) {
        if more_urgent.0.is_empty() && less_urgent.0.is_empty() {
            continue;
        }
        let mut heard = FxHashSet::default();
        walk(body, &mut |stmt| {
            for term in stmt.terms() {
                reads(term, &mut |cell| heard.extend((less_urgent.count(cell) > 0).then_some(cell)));
            }
        });
        let is_torn = heard.len() > 1 || heard.iter().any(|cell| cell.element().is_none());
        let shared =
            |cell: &Cell| more_urgent.count(cell) > 0 || less_urgent.count(cell) > usize::from(!is_torn);
        *body = unsettle(body, &shared, &more_urgent, store);
    }
}

fn unsettle(
    body: &[Stmt],
    shared: &dyn Fn(&Cell) -> bool,
    more_urgent: &Writes,
    store: &mut Store,
) -> Vec<Stmt> {
    let mut out = Vec::new();
    for stmt in body {
        let mut stmt = stmt.map_children(&mut |inner| unsettle(inner, shared, more_urgent, store));
        let mut term = |term: &Term| {
            replace_cells(term, &mut |ty, cell| {
                if !shared(&cell) {
                    return Term::leaf(ty, cell);
                }
                let seen = Cell::from(store.temporary("seen", ty));
                out.extend([
                    Stmt::Assign(seen.clone(), Term::leaf(ty, cell)),
                    Stmt::Havoc(seen.clone(), Unspecified::Preemption),
                ]);
                Term::leaf(ty, seen)
            })
        };
        match &mut stmt {
            Stmt::Assign(cell, value) => (*value, *cell) = (term(value), cell.map_index(&mut term)),
            Stmt::If(condition, ..) | Stmt::Check(condition, _) => *condition = term(condition),
            _ => {}
        }
        let contested = stmt.target().filter(|cell| more_urgent.count(cell) > 0).cloned();
        out.push(stmt);
        out.extend(contested.map(|cell| Stmt::Havoc(cell, Unspecified::Preemption)));
    }
    out
}
