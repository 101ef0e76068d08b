//! Slicing: keeping only what can affect some sites.
//!
//! A loop or a stop that is dropped no longer ends a run, so a slice has every run of its model and
//! perhaps more. What it proves holds; what it finds must be replayed.

use super::{Folding, Label, Model, SiteId, Stmt, Term, clock, compact, fold, reads};
use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

/// A pass follows a value back by one scan, so a shift register would need one for each of its stages.
const EXACT_PASSES: u32 = 40;

/// The part of a model that decides whether the wanted sites fail, folded and with its variables renumbered.
pub fn slice(model: &Model, wanted: &dyn Fn(SiteId) -> bool) -> Model {
    let mut sliced = compact::compact(model, &relevant(model, wanted));
    fold(&mut sliced, Folding::Expressions(wanted));
    sliced = compact::compact(&sliced, &relevant(&sliced, wanted));
    clock::make_relative(&mut sliced);
    fold(&mut sliced, Folding::Expressions(wanted));
    compact::compact(&sliced, &relevant(&sliced, wanted))
}

/// The variables that the wanted sites depend on, constants included.
pub fn cone(model: &Model, wanted: &dyn Fn(SiteId) -> bool) -> FixedBitSet {
    let mut cone = FixedBitSet::with_capacity(model.vars.len());
    super::walk(&relevant(model, wanted), &mut |stmt| {
        stmt.terms().for_each(|term| reads(term, &mut |cell| cone.insert(cell.var.index())));
    });
    cone
}

fn relevant(model: &Model, wanted: &dyn Fn(SiteId) -> bool) -> Vec<Stmt> {
    let mut slicer = Slicer::new(wanted, false);
    slicer.across_scans(model);
    slicer.rebuild(&model.body)
}

/// The variables whose value after one scan may be read in the next, inputs aside.
pub(super) fn state(model: &Model) -> FixedBitSet {
    Slicer::new(&|_| true, true).across_scans(model)
}

/// The variables, at the head of a loop, that decide whether it is left and whether a site in it fails.
pub(super) fn deciding(model: &Model, looping: &Stmt) -> FixedBitSet {
    let mut live = FixedBitSet::with_capacity(model.vars.len());
    Slicer::new(&|_| true, false).stmt(looping, &mut live);
    live
}

/// Adds every variable that feeds one of `vars`, whatever the order of the statements.
fn add_influences(model: &Model, vars: &mut FixedBitSet) {
    /// The first nodes are the variables, and the rest are conditions.
    fn link(body: &[Stmt], guard: Option<usize>, sources: &mut Vec<Vec<usize>>) {
        for stmt in body {
            let node = stmt.target().map(|cell| cell.var.index()).unwrap_or_else(|| {
                sources.push(Vec::new());
                sources.len() - 1
            });
            sources[node].extend(guard);
            stmt.terms().for_each(|term| reads(term, &mut |cell| sources[node].push(cell.var.index())));
            stmt.children().into_iter().for_each(|inner| link(inner, Some(node), sources));
        }
    }
    let mut sources = vec![Vec::new(); model.vars.len()];
    link(&model.body, None, &mut sources);
    let mut pending: Vec<usize> = vars.ones().collect();
    while let Some(node) = pending.pop() {
        if node < model.vars.len() {
            vars.insert(node);
        }
        pending.append(&mut sources[node]);
    }
}

struct Exit {
    live: FixedBitSet,
    /// How many statements had been kept when the pass reached the end of the block.
    kept_before: usize,
    /// How many kept loops enclose the block.
    loops: usize,
}

/// A backward pass over the live variables that marks the statements to keep. Marks only ever grow.
struct Slicer<'a> {
    wanted: &'a dyn Fn(SiteId) -> bool,
    keep_all: bool,
    kept: FxHashSet<usize>,
    count: usize,
    loops: usize,
    exits: FxHashMap<Label, Exit>,
    heads: FxHashMap<usize, FixedBitSet>,
}

impl<'a> Slicer<'a> {
    fn new(wanted: &'a dyn Fn(SiteId) -> bool, keep_all: bool) -> Self {
        let (kept, exits, heads) = Default::default();
        Self { wanted, keep_all, kept, count: 0, loops: 0, exits, heads }
    }

    fn across_scans(&mut self, model: &Model) -> FixedBitSet {
        let mut state = FixedBitSet::with_capacity(model.vars.len());
        let mut ports = vec![0; model.vars.len()];
        model.ports.iter().for_each(|port| ports[port.var.index()] += 1);
        let mut passes = 0;
        loop {
            passes += 1;
            if passes == EXACT_PASSES {
                add_influences(model, &mut state);
            }
            let mut live = state.clone();
            self.list(&model.body, &mut live);
            for port in
                model.ports.iter().filter(|port| ports[port.var.index()] == model.vars[port.var].init.len())
            {
                live.remove(port.var.index());
            }
            if live.is_subset(&state) {
                return state;
            }
            state.union_with(&live);
        }
    }

    fn list(&mut self, body: &[Stmt], live: &mut FixedBitSet) {
        body.iter().rev().for_each(|stmt| self.stmt(stmt, live));
    }

    fn stmt(&mut self, stmt: &Stmt, live: &mut FixedBitSet) {
        let before = self.count;
        let forced =
            self.keep_all || self.kept.contains(&stmt.identity()) || stmt.site().is_some_and(self.wanted);
        let keep = match stmt {
            Stmt::Assign(cell, _) | Stmt::Havoc(cell, _) => {
                let keep = forced || live.contains(cell.var.index());
                if matches!(stmt, Stmt::Assign(..)) && cell.index.is_none() {
                    live.remove(cell.var.index());
                }
                keep
            }
            Stmt::If(_, then, otherwise) => {
                let mut other = live.clone();
                self.list(then, live);
                self.list(otherwise, &mut other);
                live.union_with(&other);
                self.count > before
            }
            Stmt::Block(label, body) => {
                self.open(*label, live);
                self.list(body, live);
                self.count > before
            }
            Stmt::Loop(label, _, body) => self.looping(stmt, *label, body, forced, live),
            Stmt::Break(label) => match self.exits.get(label) {
                Some(exit) => {
                    live.clone_from(&exit.live);
                    forced || self.count > exit.kept_before || self.loops > exit.loops
                }
                // It leaves the statements that are being sliced.
                None => {
                    live.clear();
                    true
                }
            },
            Stmt::Stop(_) if forced => {
                live.clear();
                true
            }
            Stmt::Check(..) | Stmt::Stop(_) => forced,
            Stmt::Assume(_) => true,
        };
        if keep {
            self.kept.insert(stmt.identity());
            self.count += 1;
            stmt.terms().for_each(|term: &Term| reads(term, &mut |cell| live.insert(cell.var.index())));
        }
    }

    fn open(&mut self, label: Label, live: &FixedBitSet) {
        self.exits.insert(label, Exit { live: live.clone(), kept_before: self.count, loops: self.loops });
    }

    fn looping(
        &mut self,
        stmt: &Stmt,
        label: Label,
        body: &[Stmt],
        forced: bool,
        live: &mut FixedBitSet,
    ) -> bool {
        let before = self.count;
        self.open(label, live);
        if !forced {
            self.list(body, &mut live.clone());
            if self.count == before {
                return false;
            }
        }
        // Starting from the last result keeps nested loops from costing a power of their depth.
        let mut head =
            self.heads.remove(&stmt.identity()).unwrap_or_else(|| FixedBitSet::with_capacity(live.len()));
        self.loops += 1;
        loop {
            live.clone_from(&head);
            self.list(body, live);
            if live.is_subset(&head) {
                break;
            }
            head.union_with(live);
        }
        self.loops -= 1;
        live.clone_from(&head);
        self.heads.insert(stmt.identity(), head);
        true
    }

    fn rebuild(&self, body: &[Stmt]) -> Vec<Stmt> {
        let kept = body.iter().filter(|stmt| self.kept.contains(&stmt.identity()));
        kept.map(|stmt| stmt.map_children(&mut |inner| self.rebuild(inner))).collect()
    }
}
