//! What tasks that interrupt each other can see of the variables that they share.
//!
//! A run still takes the tasks one after another. In a proof, a task reads any value from what a more
//! urgent one writes, and from an input that it reads again after a more urgent one may have sampled it.
//! Where it reads the results of several writes of a less urgent one, it may come between those, and reads
//! any value too. What both write is left with any value.

use super::store::Store;
use crate::ir::Unspecified;
use crate::model::{Cell, Stmt, Term, VarId, reads, replace_cells};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// For each variable, how often each element is used. `None` is any element.
#[derive(Default)]
struct Uses(FxHashMap<VarId, FxHashMap<Option<u32>, usize>>);

impl Uses {
    fn add(&mut self, cell: &Cell, times: usize) {
        *self.0.entry(cell.var).or_default().entry(cell.element()).or_default() += times;
    }

    fn count(&self, cell: &Cell) -> usize {
        let Some(elements) = self.0.get(&cell.var) else { return 0 };
        match cell.element() {
            Some(at) => [Some(at), None].iter().filter_map(|element| elements.get(element)).sum(),
            None => elements.values().take(2).sum(),
        }
    }
}

/// Visits each statement with the number of times that it may run, counted up to two.
fn each_run(body: &[Stmt], times: usize, visit: &mut impl FnMut(&Stmt, usize)) {
    for stmt in body {
        visit(stmt, times);
        let times = if matches!(stmt, Stmt::Loop(..)) { 2 } else { times };
        stmt.children().into_iter().for_each(|inner| each_run(inner, times, visit));
    }
}

/// What the jobs of one priority read and write.
#[derive(Default)]
struct Level {
    reads: Uses,
    writes: Uses,
    /// Each write, with the number of times that it may run.
    targets: Vec<(Cell, usize)>,
}

impl Level {
    fn add(&mut self, body: &[Stmt]) {
        each_run(body, 1, &mut |stmt, times| {
            stmt.terms().for_each(|term| reads(term, &mut |cell| self.reads.add(cell, times)));
            if let Some(cell) = stmt.target() {
                self.writes.add(cell, times);
                self.targets.push((cell.clone(), times));
            }
        });
    }

    /// Whether another level, which interrupts this one, can see some of its writes without the rest.
    fn is_torn_for(&self, reader: &Self) -> bool {
        let seen = self.targets.iter().filter(|(cell, _)| reader.reads.count(cell) > 0);
        seen.map(|(_, times)| times).sum::<usize>() > 1
    }
}

/// Each job has its priority, 0 being the most urgent.
pub(super) fn allow(jobs: &mut [(u32, Vec<Stmt>)], store: &mut Store) {
    if jobs.iter().map(|job| job.0).all_equal() {
        return;
    }
    let mut levels: BTreeMap<u32, Level> = BTreeMap::new();
    jobs.iter().for_each(|(priority, body)| levels.entry(*priority).or_default().add(body));
    let mut inputs = Uses::default();
    super::inputs::sampled(store).iter().for_each(|cell| inputs.add(cell, 1));
    for (priority, body) in jobs {
        let own = &levels[priority];
        let more_urgent: Vec<&Level> = levels.range(..*priority).map(|(_, level)| level).collect();
        let less_urgent = levels.range(*priority..).skip(1).map(|(_, level)| level);
        let torn: Vec<&Level> = less_urgent.filter(|level| level.is_torn_for(own)).collect();
        let written =
            |levels: &[&Level], cell: &Cell| levels.iter().any(|level| level.writes.count(cell) > 0);
        let sampled_again = |cell: &Cell| {
            inputs.count(cell) > 0
                && own.reads.count(cell) > 1
                && more_urgent.iter().any(|level| level.reads.count(cell) > 0)
        };
        let shared = |cell: &Cell| written(&more_urgent, cell) || written(&torn, cell) || sampled_again(cell);
        *body = unsettle(body, &shared, &|cell| written(&more_urgent, cell), store);
    }
}

fn unsettle(
    body: &[Stmt],
    shared: &dyn Fn(&Cell) -> bool,
    contested: &dyn Fn(&Cell) -> bool,
    store: &mut Store,
) -> Vec<Stmt> {
    let mut out = Vec::new();
    for stmt in body {
        let mut stmt = stmt.map_children(&mut |inner| unsettle(inner, shared, contested, store));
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
        let target = stmt.target().filter(|cell| contested(cell)).cloned();
        out.push(stmt);
        out.extend(target.map(|cell| Stmt::Havoc(cell, Unspecified::Preemption)));
    }
    out
}
