//! One scan of the product as a graph of values, made in time that is linear in the code.
//!
//! Every statement is run, under the condition that control reaches it: `x := v` gives `x` the value `path ? v : x`. A
//! stop only notes its condition, since what follows it matters in no run.

use super::product::Product;
use super::region::{Region, Regions, Slot, is_stray_read};
use super::{NEW, OLD, foreign};
use crate::ir::{BinOp, Bits, ExprKind, Scalar, UnOp, Unspecified};
use crate::model::{Cell, Initial, Label, Model, PerProcedure, SiteId, Stmt, Term, Var, VarId, walk};
use crate::plant::{MEMORY, replaced_nan};
use crate::transition::{Op, TermId};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::cell::OnceCell;
use std::sync::Arc;

/// A procedure that runs more statements than this is taken as a whole.
const LARGEST_INLINED: u64 = 400;
const MOST_NODES: usize = 60_000_000;

/// The index of a node, which is above those of its operands.
pub(super) type NodeId = TermId;
const FALSE: NodeId = TermId(0);
const TRUE: NodeId = TermId(1);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Node {
    /// A state is its value when the scan begins, and an input is the number of a [`Symbol`].
    Term(Op),
    Apply(Function, NodeId, NodeId),
}

/// All that is known of these is that equal operands give equal results.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Function {
    Pair,
    /// Of an array and an index.
    Load,
    /// Of an array, and a pair of an index and a value.
    Store,
    /// Of a region with its operands, and the number of a result.
    Result,
    /// Of a choice, and the value that a run takes.
    Havoc,
}

impl Node {
    pub fn map(self, mut to: impl FnMut(NodeId) -> NodeId) -> Self {
        match self {
            Self::Term(op) => Self::Term(op.map(to)),
            Self::Apply(function, a, b) => Self::Apply(function, to(a), to(b)),
        }
    }

    pub fn for_each_operand(self, mut visit: impl FnMut(NodeId)) {
        match self {
            Self::Term(op) => op.operands().for_each(visit),
            Self::Apply(_, a, b) => [a, b].into_iter().for_each(&mut visit),
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Symbol {
    Port(usize),
    Table(Initial),
    Shape(usize),
    /// How the processor picks the bits of a NaN.
    Nan,
    /// Tells an instance from others that hold the same values.
    Name(String),
    /// The n-th havoc that a write to a variable of this name follows. It is one version's own, or else the same in both.
    Choice(Arc<str>, Unspecified, usize, Option<usize>),
}

pub(super) struct State {
    pub slot: Slot,
    pub now: NodeId,
    pub next: NodeId,
}

pub(super) struct Graph {
    pub nodes: Vec<(Scalar, Node)>,
    pub states: Vec<State>,
    /// For each version, the values that decide whether it stops or hangs at each site.
    pub stops: [Vec<(SiteId, NodeId)>; 2],
    /// For each version, in order, all that it tells the POUs with no body and the missing libraries, and when.
    pub told: [Vec<NodeId>; 2],
    /// The same for what it passes to the outside through the vendors' libraries.
    pub requests: [Vec<NodeId>; 2],
    /// The same for the calls that clients make, and for what those write.
    pub served: [Vec<NodeId>; 2],
    /// The same for what it writes through a pointer that is an input.
    pub handed_back: [Vec<NodeId>; 2],
    /// The user's variables that are read, and that nothing writes.
    pub constants: Vec<VarId>,
    /// The values of the terms that were asked for, at the end of the scan.
    pub observed: Vec<NodeId>,
    /// The user's variables that hold some of the values.
    pub holders: Vec<(NodeId, VarId)>,
}

struct Builder<'a> {
    product: &'a Product,
    model: &'a Model,
    graph: Graph,
    regions: Regions<'a>,
    symbols: IndexSet<Symbol, FxBuildHasher>,
    constants: FxHashMap<(Scalar, Bits), NodeId>,
    /// The present value of each variable that is one slot, and of the elements of the others.
    scalars: Vec<Option<NodeId>>,
    elements: FxHashMap<Slot, NodeId>,
    is_written: Vec<bool>,
    /// The condition under which control is here, and some that it implies.
    path: NodeId,
    implied: Vec<NodeId>,
    /// The open blocks, each with the condition that it has been left, and the outermost that has been.
    open: Vec<(Label, NodeId)>,
    outermost_left: usize,
    sizes: PerProcedure<u64>,
    side: usize,
    /// The choices of the havocs since the last write to a variable of the user.
    unnamed: Vec<(NodeId, Unspecified)>,
    choices: FxHashMap<(Arc<str>, Unspecified), usize>,
    /// The cell of the user that the latest assignment has read last.
    source: Option<Slot>,
    /// The variable that says whether a client makes its next call, and whether control is in such a call.
    is_called: Option<VarId>,
    is_serving: bool,
    /// What may be an address that a missing library gave, and the writes that may go there.
    answers: Vec<NodeId>,
    memory_writes: Vec<foreign::Write>,
    members: OnceCell<FxHashSet<String>>,
    is_shared: &'a dyn Fn(Unspecified) -> bool,
}

impl Graph {
    /// `is_shared` says whether a havoc in the same code does the same in both versions. `None` if the graph is too large.
    pub fn new(
        product: &Product,
        observed: &[&Term],
        is_shared: &dyn Fn(Unspecified) -> bool,
    ) -> Option<Self> {
        let model = &product.model;
        let bodies = [&model.body[..], &product.bodies[OLD], &product.bodies[NEW], &product.ending];
        let mut is_written = vec![false; model.vars.len()];
        for body in bodies {
            walk(body, &mut |stmt| {
                stmt.target().into_iter().for_each(|cell| is_written[cell.var.index()] = true)
            });
        }
        let (
            nodes,
            states,
            stops,
            told,
            holders,
            symbols,
            constants,
            elements,
            implied,
            open,
            sizes,
            choices,
        ) = Default::default();
        let mut builder = Builder {
            product,
            members: OnceCell::new(),
            model,
            graph: Graph {
                nodes,
                states,
                stops,
                told,
                requests: Default::default(),
                served: Default::default(),
                handed_back: Default::default(),
                constants: Vec::new(),
                observed: Vec::new(),
                holders,
            },
            source: None,
            is_called: None,
            is_serving: false,
            answers: Vec::new(),
            memory_writes: Vec::new(),
            regions: Regions::new(model, &bodies),
            symbols,
            constants,
            scalars: vec![None; model.vars.len()],
            elements,
            is_written,
            path: TRUE,
            implied,
            open,
            outermost_left: usize::MAX,
            sizes,
            side: OLD,
            unnamed: Vec::new(),
            choices,
            is_shared,
        };
        [FALSE, TRUE].into_iter().for_each(|truth| _ = builder.constant(Scalar::Bool, truth.0.into()));
        let mut pointers = Vec::new();
        for (at, port) in model.ports.iter().enumerate() {
            let ty = model.vars[port.var].ty();
            let value = builder.symbol(ty, Symbol::Port(at));
            builder.write(&port.cell(model), value);
            pointers.extend((ty.is_integer() && ty.bits() >= 32).then_some(value));
        }
        for (side, body) in [OLD, OLD, NEW, NEW].into_iter().zip(bodies) {
            builder.side = side;
            builder.choices.clear();
            builder.list(body);
            builder.name_choices("");
        }
        builder.graph.observed = observed.iter().map(|term| builder.term(term)).collect();
        for at in 0..builder.graph.states.len() {
            builder.graph.states[at].next = builder.get(builder.graph.states[at].slot);
        }
        for write in foreign::among(&builder.memory_writes, &builder.graph, &builder.answers) {
            builder.graph.told[write.side].push(write.event);
        }
        for write in foreign::among(&builder.memory_writes, &builder.graph, &pointers) {
            builder.graph.handed_back[write.side].push(write.event);
        }
        (builder.graph.nodes.len() < MOST_NODES).then_some(builder.graph)
    }
}

impl Builder<'_> {
    fn push(&mut self, ty: Scalar, node: Node) -> NodeId {
        self.graph.nodes.push((ty, node));
        TermId(self.graph.nodes.len() as u32 - 1)
    }

    fn add(&mut self, ty: Scalar, op: Op) -> NodeId {
        self.push(ty, Node::Term(op))
    }

    fn constant(&mut self, ty: Scalar, bits: Bits) -> NodeId {
        self.constants.get(&(ty, bits)).copied().unwrap_or_else(|| {
            let node = self.add(ty, Op::Const(bits));
            *self.constants.entry((ty, bits)).or_insert(node)
        })
    }

    fn symbol(&mut self, ty: Scalar, symbol: Symbol) -> NodeId {
        let number = self.symbols.insert_full(symbol).0;
        self.add(ty, Op::Input(number as u32))
    }

    fn pair(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.push(Scalar::Bool, Node::Apply(Function::Pair, a, b))
    }

    fn and(&mut self, a: NodeId, b: NodeId) -> NodeId {
        match (a, b) {
            (FALSE, _) | (_, FALSE) => FALSE,
            (TRUE, only) | (only, TRUE) => only,
            _ => self.add(Scalar::Bool, Op::Binary(BinOp::And, a, b)),
        }
    }

    fn or(&mut self, a: NodeId, b: NodeId) -> NodeId {
        match (a, b) {
            (FALSE, only) | (only, FALSE) => only,
            _ => self.add(Scalar::Bool, Op::Binary(BinOp::Or, a, b)),
        }
    }

    fn not(&mut self, a: NodeId) -> NodeId {
        if a <= TRUE { TermId(TRUE.0 - a.0) } else { self.add(Scalar::Bool, Op::Unary(UnOp::Not, a)) }
    }

    fn get(&mut self, slot @ (id, element): Slot) -> NodeId {
        let var = &self.model.vars[id];
        let known = if element.is_none_or(|it| it == 0) {
            self.scalars[id.index()]
        } else {
            self.elements.get(&slot).copied()
        };
        known.unwrap_or_else(|| {
            if !(self.is_written[id.index()] || var.is_local || var.hidden || var.constant) {
                self.graph.constants.push(id);
            }
            let value = match element {
                _ if self.is_written[id.index()] && !var.is_local => {
                    let now = self.add(var.ty(), Op::State(self.graph.states.len() as u32));
                    self.graph.states.push(State { slot, now, next: now });
                    now
                }
                Some(element) => self.constant(var.ty(), var.init[element as usize]),
                None => self.symbol(var.ty(), Symbol::Table(var.init.clone())),
            };
            self.put(slot, value);
            value
        })
    }

    fn put(&mut self, slot: Slot, value: NodeId) {
        match slot.1 {
            None | Some(0) => self.scalars[slot.0.index()] = Some(value),
            Some(_) => _ = self.elements.insert(slot, value),
        }
        if !self.model.vars[slot.0].hidden {
            self.graph.holders.push((value, slot.0));
        }
    }

    /// The value of a slot, given that control is here.
    fn current(&mut self, slot: Slot) -> NodeId {
        /// Only the innermost conditions are looked at, so that a long list of statements costs no more than its length.
        const REMEMBERED: usize = 32;
        let value = self.get(slot);
        match self.graph.nodes[value.index()].1 {
            Node::Term(Op::Select(path, then, _))
                if path == self.path || self.implied.iter().rev().take(REMEMBERED).any(|&it| it == path) =>
            {
                then
            }
            _ => value,
        }
    }

    fn set(&mut self, slot: Slot, mut value: NodeId) {
        if self.path != TRUE {
            let mut before = self.get(slot);
            if let Node::Term(Op::Select(path, _, earlier)) = self.graph.nodes[before.index()].1
                && path == self.path
            {
                before = earlier;
            }
            value = self.add(self.model.vars[slot.0].ty(), Op::Select(self.path, value, before));
        }
        self.put(slot, value);
    }

    fn index(&mut self, cell: &Cell) -> NodeId {
        match &cell.index {
            Some(index) => self.term(index),
            None => self.constant(Scalar::I32, 0),
        }
    }

    fn read(&mut self, cell: &Cell) -> NodeId {
        let slot = self.regions.slot(cell);
        let (value, var) = (self.current(slot), &self.model.vars[cell.var]);
        self.source = Some(slot).filter(|_| !var.hidden).or(self.source);
        if slot.1.is_some() {
            return value;
        }
        let index = self.index(cell);
        self.push(self.model.vars[cell.var].ty(), Node::Apply(Function::Load, value, index))
    }

    fn write(&mut self, cell: &Cell, mut value: NodeId) {
        let slot = self.regions.slot(cell);
        if self.is_serving && !self.model.vars[cell.var].is_local {
            let index = self.index(cell);
            let entry = self.pair(index, value);
            self.serve(entry, [slot]);
        }
        if slot.1.is_none() {
            let (array, index) = (self.current(slot), self.index(cell));
            let entry = self.pair(index, value);
            self.note_write(cell.var, index, entry);
            value = self.push(self.model.vars[cell.var].ty(), Node::Apply(Function::Store, array, entry));
        }
        self.set(slot, value);
    }

    fn note_write(&mut self, var: VarId, address: NodeId, written: NodeId) {
        if var == self.product.numbers.var(self.side, MEMORY) {
            let event = self.pair(self.path, written);
            self.memory_writes.push(foreign::Write { side: self.side, address, event });
        }
    }

    fn term(&mut self, term: &Term) -> NodeId {
        let op = match &term.kind {
            ExprKind::Const(bits) => return self.constant(term.ty, *bits),
            ExprKind::Leaf(cell) => return self.read(cell),
            ExprKind::Unary(op, operand) => Op::Unary(*op, self.term(operand)),
            ExprKind::Binary(op, both) => Op::Binary(*op, self.term(&both[0]), self.term(&both[1])),
            ExprKind::Select(all) => Op::Select(self.term(&all[0]), self.term(&all[1]), self.term(&all[2])),
        };
        self.add(term.ty, op)
    }

    /// Notes that a value goes to code that stc does not have, along with the instances that hold some cells.
    fn tell(&mut self, value: NodeId, cells: impl IntoIterator<Item = Slot>) {
        let told = self.event(value, cells);
        self.graph.told[self.side].push(told);
    }

    fn serve(&mut self, value: NodeId, cells: impl IntoIterator<Item = Slot>) {
        let served = self.event(value, cells);
        self.graph.served[self.side].push(served);
    }

    /// A value, with the condition that control is here and the names of some cells.
    fn event(&mut self, value: NodeId, cells: impl IntoIterator<Item = Slot>) -> NodeId {
        let mut told = self.pair(self.path, value);
        for (var, element) in cells {
            let Var { name, hidden, .. } = &self.model.vars[var];
            // The number of a temporary changes with unrelated code.
            let name = if *hidden { name.rsplit_once('.').map_or("", |it| it.0) } else { name };
            let name =
                self.symbol(Scalar::Bool, Symbol::Name(format!("{} {element:?}", name.to_lowercase())));
            told = self.pair(told, name);
        }
        told
    }

    fn request(&mut self, value: NodeId) {
        let request = self.pair(self.path, value);
        self.graph.requests[self.side].push(request);
    }

    /// [`Self::name_choices`] gives it its symbol, unless it is an answer to what is told next.
    fn choice(&mut self, why: Unspecified) -> NodeId {
        if why == Unspecified::External {
            let owner = (!(self.is_shared)(why)).then_some(self.side);
            return self.symbol(
                Scalar::Bool,
                Symbol::Choice("".into(), why, self.graph.told[self.side].len(), owner),
            );
        }
        let node = self.add(Scalar::Bool, Op::Input(u32::MAX));
        self.unnamed.push((node, why));
        node
    }

    /// No two havocs of one version make the same choice. They are counted for each member's name, so that one which is
    /// added elsewhere does not put the versions out of step. Names that only one version has count as one.
    fn name_choices(&mut self, written: &str) {
        for (node, why) in std::mem::take(&mut self.unnamed) {
            let member = self.members.get_or_init(|| common_members(self.product)).get(&member(written));
            // Which method a client calls must not depend on what that method writes.
            let member = member.filter(|_| why != Unspecified::ClientCall);
            let member: Arc<str> = member.map_or("", String::as_str).into();
            let count = self.choices.entry((member.clone(), why)).or_default();
            *count += 1;
            let symbol = Symbol::Choice(member, why, *count, (!(self.is_shared)(why)).then_some(self.side));
            self.graph.nodes[node.index()].1 =
                Node::Term(Op::Input(self.symbols.insert_full(symbol).0 as u32));
        }
    }

    fn list(&mut self, body: &[Stmt]) {
        for stmt in body {
            if self.path == FALSE || self.graph.nodes.len() >= MOST_NODES {
                return;
            }
            let before = self.path;
            self.stmt(stmt);
            self.implied.extend((self.path != before).then_some(before));
        }
    }

    /// Runs statements under a further condition, and gives that under which control reaches their end.
    fn nested(&mut self, path: NodeId, body: &[Stmt]) -> NodeId {
        let (outer, known) = (self.path, self.implied.len());
        self.implied.push(outer);
        self.path = path;
        self.list(body);
        self.implied.truncate(known);
        std::mem::replace(&mut self.path, outer)
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Assign(cell, value) => {
                self.source = None;
                let (value, var) = (self.term(value), &self.model.vars[cell.var]);
                self.write(cell, value);
                if !var.hidden {
                    self.name_choices(&var.name);
                }
            }
            Stmt::Havoc(cell, Unspecified::Request) => {
                let value = self.read(cell);
                self.request(value);
            }
            Stmt::Havoc(cell, why) => {
                let source = self.source.take().filter(|_| self.model.vars[cell.var].hidden);
                if *why == Unspecified::ClientCall {
                    self.is_called = Some(cell.var);
                }
                let (choice, taken) = (self.choice(*why), self.read(cell));
                let value =
                    self.push(self.model.vars[cell.var].ty(), Node::Apply(Function::Havoc, choice, taken));
                if *why == Unspecified::External {
                    self.graph.constants.pop_if(|last| source.is_some_and(|it| it.0 == *last));
                    self.tell(value, [self.regions.slot(cell)].into_iter().chain(source));
                    self.answers.extend((self.model.vars[cell.var].ty() != Scalar::Bool).then_some(value));
                }
                self.write(cell, value);
                let var = &self.model.vars[cell.var];
                if !var.hidden {
                    self.name_choices(&var.name);
                }
            }
            // One processor gives one operation the same NaN, wherever it stands in the code.
            Stmt::If(is_nan, ..)
                if let Some(cell) = replaced_nan(stmt, self.model)
                    && (self.is_shared)(Unspecified::TargetDependent) =>
            {
                let (is_nan, computed, ty) =
                    (self.term(is_nan), self.read(cell), self.model.vars[cell.var].ty());
                let choice = self.symbol(Scalar::Bool, Symbol::Nan);
                let nan = self.push(ty, Node::Apply(Function::Havoc, choice, computed));
                let value = self.add(ty, Op::Select(is_nan, nan, computed));
                self.write(cell, value);
            }
            Stmt::If(condition, then, otherwise) => {
                let holds = self.term(condition);
                let fails = self.not(holds);
                let paths = [self.and(self.path, holds), self.and(self.path, fails)];
                let was_serving = self.is_serving;
                if matches!(&condition.kind, ExprKind::Leaf(cell) if Some(cell.var) == self.is_called) {
                    self.is_serving = true;
                    self.serve(holds, []);
                }
                let ends = [self.nested(paths[0], then), self.nested(paths[1], otherwise)];
                self.is_serving = was_serving;
                if ends != paths {
                    self.path = self.or(ends[0], ends[1]);
                }
            }
            Stmt::Block(label, body) => {
                let earlier = std::mem::replace(&mut self.outermost_left, usize::MAX);
                self.open.push((*label, FALSE));
                let end = self.nested(self.path, body);
                let left = self.open.pop().map_or(FALSE, |it| it.1);
                if self.outermost_left < self.open.len() {
                    self.path = self.or(left, end);
                }
                self.outermost_left = self.outermost_left.min(earlier);
            }
            Stmt::Break(label) => self.leave(*label, TRUE),
            Stmt::Stop(site) => self.graph.stops[self.side].push((*site, self.path)),
            Stmt::Loop(..) => {
                let region = self.regions.of(std::slice::from_ref(stmt));
                self.apply(&region);
            }
            Stmt::Call(procedure)
                if inlined_size(std::slice::from_ref(stmt), &self.sizes) > LARGEST_INLINED =>
            {
                let region = self.regions.of_procedure(procedure);
                self.apply(&region);
            }
            Stmt::Call(procedure) => _ = self.nested(self.path, &procedure.body),
            &Stmt::Check(_, site) if is_stray_read(self.model, site) => {
                self.graph.stops[self.side].push((site, self.path))
            }
            // What is equal in all runs is equal in those that an assumption admits.
            Stmt::Check(..) | Stmt::Assume(_) => {}
        }
    }

    fn leave(&mut self, label: Label, condition: NodeId) {
        let at = self.open.iter().rposition(|it| it.0 == label).expect("a break lies in its block");
        let (leaves, stays) = (self.and(self.path, condition), self.not(condition));
        self.open[at].1 = self.or(self.open[at].1, leaves);
        self.outermost_left = self.outermost_left.min(at);
        self.path = self.and(self.path, stays);
    }

    fn apply(&mut self, region: &Region) {
        let mut call = self.symbol(Scalar::Bool, Symbol::Shape(region.shape));
        for &slot in &region.slots {
            let operand = self.current(slot);
            call = self.pair(call, operand);
        }
        for &why in region.havocs.iter().filter(|&&why| why != Unspecified::Request) {
            let choice = self.choice(why);
            call = self.pair(call, choice);
        }
        if region.havocs.contains(&Unspecified::External) {
            self.tell(call, region.slots.iter().copied());
            self.answers.push(call);
        }
        if region.havocs.contains(&Unspecified::Request) {
            self.request(call);
        }
        if self.is_serving || region.havocs.contains(&Unspecified::ClientCall) {
            self.serve(call, region.slots.iter().copied());
        }
        let result = |builder: &mut Self, ty, number: usize| {
            let number = builder.constant(Scalar::U64, number as Bits);
            builder.push(ty, Node::Apply(Function::Result, call, number))
        };
        for &at in &region.written {
            let slot = region.slots[at];
            let value = result(self, self.model.vars[slot.0].ty(), at);
            if slot.1.is_none() {
                self.note_write(slot.0, call, call);
            }
            self.set(slot, value);
        }
        let runs = self.pair(self.path, call);
        self.graph.stops[self.side].extend(region.sites.iter().map(|&site| (site, runs)));
        for (at, &label) in region.exits.iter().enumerate() {
            let is_taken = result(self, Scalar::Bool, region.slots.len() + at);
            self.leave(label, is_taken);
        }
    }
}

fn inlined_size(body: &[Stmt], known: &PerProcedure<u64>) -> u64 {
    let inner = body.iter().map(|stmt| match (stmt, stmt.children()) {
        (Stmt::Call(procedure), _) => known.get(procedure, |body| inlined_size(body, known)),
        (_, [first, second]) => inlined_size(first, known).saturating_add(inlined_size(second, known)),
    });
    inner.fold(body.len() as u64, u64::saturating_add)
}

/// The last part of a variable's name.
fn member(name: &str) -> String {
    name.rsplit('.').next().unwrap_or_default().to_lowercase()
}

fn common_members(product: &Product) -> FxHashSet<String> {
    let (old, new) = product.model.vars.split_at(product.numbers.first_var as usize);
    let old: FxHashSet<_> = old.iter().map(|var| member(&var.name)).collect();
    new.iter().map(|var| member(&var.name)).filter(|name| old.contains(name)).collect()
}
