//! What a task can see while other tasks, or the clients of a symbol configuration, run beside it.
//!
//! A run takes the tasks one after another, and a proof must allow for more:
//!
//! - A task reads any value that a more urgent one can store, and that of an input which it reads again after
//!   a more urgent one may have sampled it.
//! - The writes of a less urgent task land at any time before its next start. The input `<late:TASK>` holds them
//!   back, so a witness can show this. A task that could see them half done reads any value that can be stored.
//! - A variable that tasks of different priority both write may hold any value that can be stored.
//! - The outside world may write while such a task is running, and the power may fail before its writes have landed.
//! - An event that rises and falls within one tick may start its task.
//! - An event task may start as soon as the code has raised its event, before the writes that follow.
//! - A freewheeling task has no rate. It reads any value that another task can store, and they any that it can.
//! - A variable of the symbol configuration may change after the first time that a scan uses it.

mod starts;
mod stored;
mod uses;

pub(super) use starts::Raisers;

use super::inputs::{Candidate, Input, InputKind};
use super::schedule::Tick;
use super::store::Store;
use crate::ir::{BinOp, Role, Scalar, Unspecified};
use crate::model::{
    Cell, Model, Rebuilt, SiteId, Stmt, Term, VarId, as_var, deciding, reads, remove, replace_cells, walk,
};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use uses::{Footprint, UseCounts, most_writes};

/// What is left to do once the inputs of the model are known.
#[derive(Default)]
pub(super) struct Shared {
    /// For each variable that stands for one read of a shared cell, the variable that is read.
    sources: FxHashMap<VarId, VarId>,
    /// The name of each task whose writes may be late, and the variable that says so.
    late: Vec<(String, VarId)>,
    waiting_loops: FxHashSet<SiteId>,
    /// Undoes the writes to retained variables that had not landed when the power failed.
    pub at_restart: Vec<Stmt>,
}

/// A task whose writes may land in a later tick than the one in which it starts.
struct SlowTask {
    number: usize,
    priority: u32,
    writes: Footprint,
    /// Its writes have not landed yet.
    pending: Option<VarId>,
    /// The copies of what it writes, as they were before it started.
    before: IndexMap<Cell, VarId>,
}

impl SlowTask {
    /// If the power fails while the task is late, a run loses all its retained writes, and a proof any of them.
    fn lose_retained_writes(&mut self, model: &mut Model, store: &Store) -> Option<Stmt> {
        let is_retained = |cell: &&Cell| {
            model.vars[cell.var].retained
                && (cell.element().is_none() || store.is_retained(&model.vars, (cell.var, cell.element())))
        };
        let (cells, mut undo) =
            (self.writes.written().filter(is_retained).cloned().collect_vec(), Vec::new());
        let is_lost = (!cells.is_empty()).then(|| model.add_var("lost", Scalar::Bool, 0))?;
        for cell in &cells {
            if cell.element().is_some() {
                let copy = *self
                    .before
                    .entry(cell.clone())
                    .or_insert_with(|| model.add_var("before", model.vars[cell.var].ty(), 0));
                undo.push(Stmt::Assign(is_lost.into(), Term::bool(true)));
                undo.extend((cells.len() > 1).then(|| Stmt::Havoc(is_lost.into(), Unspecified::Preemption)));
                undo.push(Stmt::when(
                    model.read(is_lost),
                    vec![Stmt::Assign(cell.clone(), model.read(copy))],
                ));
            } else {
                undo.push(Stmt::Havoc(cell.clone(), Unspecified::Preemption));
            }
        }
        let pending = *self.pending.get_or_insert_with(|| model.add_var("pending", Scalar::Bool, 0));
        Some(Stmt::when(model.read(pending), undo))
    }
}

/// Who is reading.
#[derive(Clone, Copy, PartialEq)]
enum Reader {
    /// The tasks of this priority. Zero is the most urgent.
    Level(u32),
    Monitor,
}

struct Weaver<'a> {
    model: &'a mut Model,
    shared: Shared,
    levels: BTreeMap<u32, Footprint>,
    /// The levels whose writes the more urgent ones and the properties, taken together, can see half done.
    torn: FxHashSet<u32>,
    /// For each level, what it may read at another moment than the order of a tick says.
    unordered: BTreeMap<u32, UseCounts>,
    slow: Vec<SlowTask>,
    sampled: UseCounts,
    /// What the outside world may write between two ticks, unless the code turns out to compute it.
    writable: UseCounts,
    /// The inputs of one tick are subject to assumptions.
    assumes: bool,
    symbols: UseCounts,
    /// The variables of the symbol configuration that the scan has used so far.
    used: UseCounts,
    rebuilt: Rebuilt,
}

/// An event that rises and falls within one tick may start its task, or be missed. `due` is that of each event task.
/// Each job has the number of times that it may run in a tick, counted up to two.
fn catch_pulses<'a>(
    dispatch: &mut Vec<Stmt>,
    jobs: &[(&Vec<Stmt>, usize)],
    due: impl Iterator<Item = &'a Term>,
) {
    let (due, mut may_pulse) = (due.filter_map(as_var).collect_vec(), false);
    walk(if due.is_empty() { &[] } else { dispatch }, &mut |stmt| {
        let mut note = |cell: &Cell| {
            may_pulse |= jobs.iter().map(|(job, runs)| runs * most_writes(job, cell)).sum::<usize>() > 1
        };
        stmt.terms().for_each(|term| reads(term, &mut note));
    });
    dispatch.extend(
        due.into_iter().filter(|_| may_pulse).map(|due| Stmt::Havoc(due.into(), Unspecified::Preemption)),
    );
}

/// Joins the parts of a tick into the body of the model.
pub(super) fn weave(model: &mut Model, store: &mut Store, tick: Tick, candidates: &[Candidate]) -> Shared {
    let Tick { before, mut dispatch, jobs, early, after, due, triggers, phases } = tick;
    let (runtime, configuration) = (store.program.controller.runtime(), &store.program.configuration);
    let priority =
        |job: &crate::ir::Job| job.task.map_or(u32::MAX, |task| configuration.tasks[task].priority);
    let priorities =
        configuration.jobs.iter().map(|job| if runtime.preempts { priority(job) } else { 0 }).collect_vec();
    let mut unordered = BTreeMap::new();
    if runtime.preempts {
        unordered = starts::unordered_reads(configuration, (&jobs, &priorities), &triggers);
        let runs = |job: &crate::ir::Job| {
            1 + usize::from(job.task.is_some_and(|it| configuration.tasks[it].freewheels))
        };
        catch_pulses(
            &mut dispatch,
            &jobs.iter().zip(configuration.jobs.iter().map(runs)).collect_vec(),
            configuration.tasks.iter().zip(&due).filter(|it| it.0.single.is_some()).map(|it| it.1),
        );
    }
    let (mut sampled, mut symbols) = (UseCounts::default(), UseCounts::default());
    let is_symbol = |candidate: &Candidate| candidate.is_symbol && runtime.writes_symbols_in_scan;
    if priorities.iter().all_equal() && unordered.is_empty() && !candidates.iter().any(is_symbol) {
        let jobs = jobs.into_iter().chain(early.into_iter().map(|(_, body)| body));
        model.body = [before, dispatch].into_iter().chain(jobs).chain([after]).flatten().collect();
        return Shared::default();
    }
    let mut writable = UseCounts::default();
    for candidate in candidates.iter().filter(|it| !it.is(Role::Constant)) {
        for cell in store.cells_of(&candidate.part.loc) {
            if candidate.is(Role::Free) {
                sampled.add(&cell, 1);
            }
            if !candidate.is(Role::Free) || candidate.is_listed && !candidate.is_sampled {
                writable.add(&cell, 1);
            }
            if is_symbol(candidate) {
                symbols.add(&cell, 1);
            }
        }
    }

    let mut levels = BTreeMap::<u32, Footprint>::new();
    let mut slow = IndexMap::<usize, SlowTask>::new();
    for ((job, body), &priority) in configuration.jobs.iter().zip(&jobs).zip(&priorities) {
        levels.entry(priority).or_default().add(body);
        let is_slow = |&task: &usize| {
            let task = &configuration.tasks[task];
            (task.period != Some(1) || task.freewheels) && priorities.iter().any(|&it| it < priority)
        };
        if let Some(number) = job.task.filter(is_slow) {
            let task = || SlowTask {
                number,
                priority,
                writes: Footprint::default(),
                pending: None,
                before: IndexMap::new(),
            };
            slow.entry(number).or_insert_with(task).writes.add(body);
        }
    }
    let monitor = Footprint::of(&after);
    let is_torn = |&priority: &u32| {
        levels[&priority]
            .is_torn_for(&levels.range(..priority).map(|it| it.1).chain([&monitor]).collect_vec())
    };
    let torn = levels.keys().copied().filter(is_torn).collect();
    let (shared, slow, used) = (Shared::default(), slow.into_values().collect(), UseCounts::default());
    let assumes = !before.is_empty();
    let rebuilt = Rebuilt::default();
    let mut weaver = Weaver {
        model,
        shared,
        levels,
        torn,
        unordered,
        slow,
        sampled,
        writable,
        assumes,
        symbols,
        used,
        rebuilt,
    };

    let early = early
        .iter()
        .map(|(job, body)| (body, job.map_or(Reader::Monitor, |it| Reader::Level(priorities[it]))));
    let jobs = jobs
        .iter()
        .zip(priorities.iter().map(|&priority| Reader::Level(priority)))
        .chain(early)
        .map(|(body, reader)| weaver.list(body, reader))
        .collect_vec();
    let [before, dispatch, after] = [before, dispatch, after].map(|body| weaver.list(&body, Reader::Monitor));
    let Weaver { mut shared, mut slow, .. } = weaver;
    if !store.program.monitor.without_restarts {
        shared.at_restart =
            slow.iter_mut().flat_map(|task| task.lose_retained_writes(model, store)).collect();
    }
    let (mut remember, mut land) = (Vec::new(), Vec::new());
    for SlowTask { number, pending, before, .. } in slow {
        let Some(pending) = pending else { continue };
        store.schedule_state.push(pending);
        let copies = before.into_iter().map(|(cell, copy)| Stmt::Assign(copy.into(), model.read(cell)));
        let landed = Stmt::Assign(pending.into(), Term::bool(false));
        remember.push(Stmt::when(due[number].clone(), copies.chain([landed]).collect()));
        let late = model.add_var("late", Scalar::Bool, 0);
        let has_time = phases[number].map_or(Term::bool(true), |phase| model.read(phase).with(BinOp::Ne, 0));
        let is_running = due[number].clone().or(model.read(pending));
        land.push(Stmt::Assign(pending.into(), is_running.and(model.read(late)).and(has_time)));
        shared.late.push((configuration.tasks[number].name.to_string(), late));
    }
    model.body =
        [before, dispatch, remember].into_iter().chain(jobs).chain([land, after]).flatten().collect();
    shared
}

impl Weaver<'_> {
    fn list(&mut self, body: &[Stmt], reader: Reader) -> Vec<Stmt> {
        let mut out = Vec::new();
        for stmt in body {
            if let (Stmt::Loop(_, site, pass), Reader::Level(priority)) = (stmt, reader) {
                // A later pass follows every use in the loop.
                walk(pass, &mut |inner| self.note_uses(inner));
                let awaited = site.filter(|_| self.awaits_urgent_task(stmt, priority));
                self.shared.waiting_loops.extend(awaited);
            }
            if let Stmt::Call(_) = stmt {
                // Each procedure belongs to one reader. A later call follows every use in it.
                out.push(self.rebuilt.clone().map_children(stmt, &mut |body| {
                    walk(if self.symbols.is_empty() { &[] } else { body }, &mut |inner| {
                        self.note_uses(inner)
                    });
                    self.list(body, reader)
                }));
                continue;
            }
            let mut own = stmt.map_children(&mut |_| Vec::new());
            let mut term =
                |term: &Term| replace_cells(term, &mut |ty, cell| self.read(ty, cell, reader, &mut out));
            match &mut own {
                Stmt::Assign(cell, value) => (*value, *cell) = (term(value), cell.map_index(&mut term)),
                Stmt::Havoc(cell, _) => *cell = cell.map_index(&mut term),
                Stmt::If(condition, ..) | Stmt::Check(condition, _) | Stmt::Assume(condition) => {
                    *condition = term(condition)
                }
                Stmt::Block(..) | Stmt::Loop(..) | Stmt::Break(_) | Stmt::Stop(_) | Stmt::Call(_) => {}
            }
            own.target()
                .into_iter()
                .filter(|cell| self.symbols.has(cell))
                .cloned()
                .collect_vec()
                .iter()
                .for_each(|cell| self.used.add(cell, 1));
            let mut children = stmt.children().into_iter();
            out.push(own.map_children(&mut |_| self.list(children.next().unwrap_or_default(), reader)));
        }
        out
    }

    fn note_uses(&mut self, stmt: &Stmt) {
        let mut note = |cell: &Cell| {
            if self.symbols.has(cell) {
                self.used.add(cell, 1);
            }
        };
        stmt.target().into_iter().for_each(&mut note);
        stmt.terms().for_each(|term| reads(term, &mut |cell| note(cell)));
    }

    fn is_written_by_urgent(&self, cell: &Cell, priority: u32) -> bool {
        self.levels.range(..priority).any(|(_, level)| level.writes.has(cell))
    }

    /// Whether a loop's end depends on something that a more urgent task writes.
    fn awaits_urgent_task(&self, looping: &Stmt, priority: u32) -> bool {
        let mut shared = Vec::new();
        walk(std::slice::from_ref(looping), &mut |stmt| {
            let is_shared = |cell: &Cell| self.is_written_by_urgent(cell, priority);
            stmt.terms()
                .for_each(|term| reads(term, &mut |cell| shared.extend(is_shared(cell).then_some(cell.var))));
        });
        !shared.is_empty() && {
            let deciding = deciding(looping, &|_| false);
            shared.iter().any(|var| deciding.binary_search(var).is_ok())
        }
    }

    /// Why a read may give any value that can be stored, whether or not any task is late.
    fn interference(&self, cell: &Cell, reader: Reader) -> Option<Unspecified> {
        let is_contested = self.levels.values().filter(|level| level.writes.has(cell)).count() > 1;
        let Reader::Level(priority) = reader else { return is_contested.then_some(Unspecified::Preemption) };
        if self.symbols.has(cell) && self.used.has(cell) {
            return Some(Unspecified::SymbolWrite);
        }
        let is_torn = |(&other, level): (&u32, &Footprint)| {
            other > priority && self.torn.contains(&other) && level.writes.has(cell)
        };
        let is_sampled_again = self.sampled.has(cell)
            && (self.levels[&priority].reads.count(cell) > 1 || self.assumes && self.is_slow(priority))
            && self.levels.range(..priority).any(|(_, level)| level.reads.has(cell));
        let is_unordered = self.unordered.get(&priority).is_some_and(|cells| cells.has(cell));
        let level = &self.levels[&priority];
        let is_written_meanwhile = self.is_slow(priority)
            && self.writable.has(cell)
            && level.reads.count(cell) + level.writes.count(cell) > 1;
        (is_contested
            || self.is_written_by_urgent(cell, priority)
            || self.levels.iter().any(is_torn)
            || is_sampled_again)
            .then_some(Unspecified::Preemption)
            .or(is_unordered.then_some(Unspecified::TaskStart))
            .or(is_written_meanwhile.then_some(Unspecified::OutsideWriteInTask))
    }

    fn is_slow(&self, priority: u32) -> bool {
        self.slow.iter().any(|task| task.priority == priority)
    }

    /// What a read of a cell gives, after the statements that are added to `out`.
    fn read(&mut self, ty: Scalar, cell: Cell, reader: Reader, out: &mut Vec<Stmt>) -> Term {
        let interference = self.interference(&cell, reader);
        if self.symbols.has(&cell) && reader != Reader::Monitor {
            self.used.add(&cell, 1);
        }
        let (mut value, mut in_doubt) = (Term::leaf(ty, cell.clone()), Term::bool(false));
        // The writes may land between two reads.
        let is_read_again = matches!(reader, Reader::Level(it) if self.levels[&it].reads.count(&cell) > 1);
        let outranks = |task: &SlowTask| !matches!(reader, Reader::Level(it) if it >= task.priority);
        for task in self.slow.iter_mut().filter(|task| outranks(task) && task.writes.writes.has(&cell)) {
            let pending = *task.pending.get_or_insert_with(|| self.model.add_var("pending", Scalar::Bool, 0));
            let pending = self.model.read(pending);
            if cell.element().is_some() {
                let copy =
                    *task.before.entry(cell.clone()).or_insert_with(|| self.model.add_var("before", ty, 0));
                value = pending.clone().select(self.model.read(copy), value);
            }
            if cell.element().is_none() || is_read_again {
                in_doubt = in_doubt.or(pending);
            }
        }
        if interference.is_none() && in_doubt.as_const() == Some(0) {
            return value;
        }
        let seen = self.model.add_var("seen", ty, 0);
        self.shared.sources.insert(seen, cell.var);
        out.push(Stmt::Assign(seen.into(), value));
        out.extend(interference.map(|why| Stmt::Havoc(seen.into(), why)));
        // `finish` may take back the doubt about an outside write, so that one cannot stand for this.
        if in_doubt.as_const().is_none()
            && matches!(interference, None | Some(Unspecified::OutsideWriteInTask))
        {
            out.push(Stmt::when(in_doubt, vec![Stmt::Havoc(seen.into(), Unspecified::Preemption)]));
        }
        self.model.read(seen)
    }
}

impl Shared {
    /// Adds the inputs that make tasks late and, for a proof, narrows each shared read to the values that can be
    /// stored. `open` are the variables that hold inputs. Gives the loops that wait for a more urgent task.
    pub fn finish(
        mut self,
        model: &mut Model,
        inputs: &mut Vec<Input>,
        open: &FxHashSet<VarId>,
        is_for_proof: bool,
    ) -> FxHashSet<SiteId> {
        if !self.sources.is_empty() {
            let is_void = |stmt: &Stmt| matches!(stmt, Stmt::Havoc(seen, Unspecified::OutsideWriteInTask) if !open.contains(&self.sources[&seen.var]));
            remove(&mut model.body, &is_void);
            let mut havocs = FxHashSet::default();
            walk(&model.body, &mut |stmt| {
                if let Stmt::Havoc(seen, _) = stmt {
                    havocs.insert(seen.var);
                }
            });
            self.sources.retain(|seen, _| havocs.contains(seen));
        }
        for (task, late) in self.late {
            let input = Input::add_event(model, inputs, format!("<late:{task}>"), InputKind::Late);
            model.body.insert(0, Stmt::Assign(late.into(), model.read(input)));
        }
        if is_for_proof && !self.sources.is_empty() {
            stored::narrow(model, &self.sources);
        }
        self.waiting_loops
    }
}
