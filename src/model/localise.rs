//! Abstraction by distance: only the variables nearest to some sites keep their code.
//!
//! Every other variable becomes an input, with a new value wherever the code could have changed it. The
//! result has every run of the model and more, so what it proves holds.

use super::{Cell, Model, Port, SiteId, Stmt, Term, Var, VarId, reads, replace_cells, slice, walk, written};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

/// What each variable depends on. Nodes past the variables stand for the conditions around a statement.
struct Graph {
    edges: Vec<Vec<usize>>,
    roots: Vec<usize>,
}

impl Graph {
    fn node(&mut self, outer: usize, stmt: &Stmt) -> usize {
        let mut edges = vec![outer];
        stmt.terms().for_each(|term| reads(term, &mut |cell| edges.push(cell.var.index())));
        self.edges.push(edges);
        self.edges.len() - 1
    }

    fn add(&mut self, body: &[Stmt], mut context: usize, wanted: &dyn Fn(SiteId) -> bool) {
        for stmt in body {
            let own = self.node(context, stmt);
            if let Some(cell) = stmt.target() {
                self.edges[cell.var.index()].push(own);
            }
            self.roots.extend(stmt.site().filter(|&site| wanted(site)).map(|_| own));
            stmt.children().into_iter().for_each(|inner| self.add(inner, own, wanted));
            if matches!(stmt, Stmt::If(_, then, _) if matches!(then.last(), Some(Stmt::Break(_) | Stmt::Stop(_))))
            {
                context = own;
            }
        }
    }
}

/// The variables in the order of their distance from the wanted sites.
fn by_distance(model: &Model, wanted: &dyn Fn(SiteId) -> bool) -> Vec<VarId> {
    let count = model.vars.len();
    let mut graph = Graph { edges: vec![Vec::new(); count + 1], roots: Vec::new() };
    graph.add(&model.body, count, wanted);
    let mut reached: IndexSet<usize> = graph.roots.iter().copied().collect();
    let mut next = 0;
    while let Some(&node) = reached.get_index(next) {
        reached.extend(graph.edges[node].iter().copied());
        next += 1;
    }
    reached.into_iter().filter(|&node| node < count).map(|node| VarId(node as u32)).collect()
}

/// The slice for the wanted sites in which about `keep` variables are computed.
pub fn localise(model: &Model, wanted: &dyn Fn(SiteId) -> bool, keep: usize) -> Model {
    let mut cut = vec![false; model.vars.len()];
    written(&model.body).into_iter().for_each(|var| cut[var.index()] = model.vars[var].is_scalar());
    by_distance(model, wanted).into_iter().take(keep).for_each(|var| cut[var.index()] = false);
    // One input cannot stand for the values of several passes.
    walk(&model.body, &mut |stmt| {
        if let Stmt::Loop(_, _, body) = stmt {
            written(body).into_iter().for_each(|var| cut[var.index()] = false);
        }
    });
    let mut cutter =
        Cutter { model: Model { body: Vec::new(), ..model.clone() }, cut, stand_ins: FxHashMap::default() };
    cutter.model.body = cutter.list(&model.body);
    cutter.model.clocks.retain(|clock| !cutter.cut[clock.0.index()]);
    slice(&cutter.model, wanted)
}

struct Cutter {
    model: Model,
    cut: Vec<bool>,
    /// The input that stands for each variable until its next write.
    stand_ins: FxHashMap<VarId, VarId>,
}

impl Cutter {
    fn term(&mut self, term: &Term) -> Term {
        replace_cells(term, &mut |ty, cell| {
            if !self.cut[cell.var.index()] {
                return Term::leaf(ty, cell);
            }
            let Model { vars, ports, .. } = &mut self.model;
            let stand_in = self.stand_ins.entry(cell.var).or_insert_with(|| {
                let copy = Var { hidden: true, ..vars[cell.var].clone() };
                let var = VarId::push(vars, copy);
                ports.push(Port { input: usize::MAX, var, element: 0, writable: false, domain: [].into() });
                var
            });
            Term::leaf(ty, Cell::from(*stand_in))
        })
    }

    fn list(&mut self, body: &[Stmt]) -> Vec<Stmt> {
        let mut out = Vec::new();
        for stmt in body {
            if let Some(cell) = stmt.target().filter(|cell| self.cut[cell.var.index()]) {
                self.stand_ins.remove(&cell.var);
                continue;
            }
            out.push(stmt.rebuild(self, Self::term, Self::list));
        }
        out
    }
}
