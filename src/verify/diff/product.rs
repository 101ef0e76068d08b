//! The product of two plants: one model in which both run, one after the other, on the same inputs.
//!
//! The old version keeps the numbers of its variables and sites, and those of the new one follow.

use super::interface::Interface;
use super::{NEW, OLD};
use crate::ir::{BinOp, Role, Root, Scalar};
use crate::model::{
    Cell, Model, PerProcedure, Port, Procedure, SiteId, Stmt, Term, Var, VarId, replace_cells, walk,
};
use crate::plant::{Input, InputKind, Plant};
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub(super) struct Product {
    /// Its body hands the inputs to both versions. Port `i` is that of wire `i`, and the gates follow.
    pub model: Model,
    /// The tick of each version, without `ending`.
    pub bodies: [Vec<Stmt>; 2],
    /// Moves the clocks on.
    pub ending: Vec<Stmt>,
    pub wires: Vec<Wire>,
    pub numbers: Numbers,
}

/// An input of one version, or of both.
pub(super) struct Wire {
    pub inputs: [Option<usize>; 2],
    /// The port that says whether a writable input is written. If it is not, each version keeps its own value.
    pub gate: Option<usize>,
    /// Left alone, it could have another value in each version, although a sensor gives both the same.
    pub is_always_driven: bool,
}

/// Where the new version's variables and sites are in the product.
pub(super) struct Numbers {
    pub first_var: u32,
    pub first_site: u32,
    /// The clocks and the restart, for which the old version's variables stand.
    shared: FxHashMap<VarId, VarId>,
}

impl Numbers {
    pub fn var(&self, side: usize, var: VarId) -> VarId {
        if side == OLD {
            var
        } else {
            self.shared.get(&var).copied().unwrap_or(VarId(var.0 + self.first_var))
        }
    }

    pub fn site(&self, side: usize, site: SiteId) -> SiteId {
        SiteId(site.0 + side as u32 * self.first_site)
    }

    pub fn term(&self, side: usize, term: &Term) -> Term {
        replace_cells(term, &mut |ty, cell| Term::leaf(ty, Cell { var: self.var(side, cell.var), ..cell }))
    }

    /// The version that a variable belongs to, and its number there.
    pub fn owner(&self, var: VarId) -> (usize, VarId) {
        var.0.checked_sub(self.first_var).map_or((OLD, var), |own| (NEW, VarId(own)))
    }

    fn of_new(&self, body: &[Stmt], procedures: &PerProcedure<Arc<Procedure>>) -> Vec<Stmt> {
        let renumbered = body.iter().map(|stmt| {
            if let Stmt::Call(procedure) = stmt {
                let frame = VarId(procedure.frame.start.0 + self.first_var)
                    ..VarId(procedure.frame.end.0 + self.first_var);
                let copy = |body: &[Stmt]| {
                    Procedure::new(procedure.name.clone(), frame, self.of_new(body, procedures))
                };
                return Stmt::Call(procedures.get(procedure, copy));
            }
            let mut stmt = stmt.rebuild(
                &mut (),
                |(), term| self.term(NEW, term),
                |(), inner| self.of_new(inner, procedures),
            );
            stmt.target_mut().into_iter().for_each(|cell| cell.var = self.var(NEW, cell.var));
            if let Stmt::Loop(_, Some(site), _) | Stmt::Check(_, site) | Stmt::Stop(site) = &mut stmt {
                *site = self.site(NEW, *site);
            }
            stmt
        });
        renumbered.collect()
    }
}

/// The statement that moves a clock on.
fn advance(model: &Model, (clock, step): (VarId, u64)) -> Stmt {
    let now = model.read(clock);
    Stmt::Assign(clock.into(), now.clone().binary(BinOp::Add, Term::constant(now.ty, step)))
}

/// Whether only the end of a tick and a restart change a clock. A loop that waits for it does too.
fn is_steady(model: &Model, clock: (VarId, u64)) -> bool {
    let (moves_on, mut is_moved) = (advance(model, clock), false);
    for outer in model.body.iter().filter(|&stmt| !model.is_restart(stmt) && *stmt != moves_on) {
        walk(std::slice::from_ref(outer), &mut |stmt| {
            is_moved |= stmt.target().is_some_and(|it| it.var == clock.0)
        });
    }
    !is_moved && model.body.contains(&moves_on)
}

impl Product {
    /// The plants have one tick, and either both have a restart or neither has.
    pub fn new(plants: [&Plant; 2], interface: &Interface) -> Self {
        let [old, new] = plants.map(|plant| &plant.model);
        let twin = |&clock: &(VarId, u64)| {
            let is_twin =
                |it: &&(VarId, u64)| it.1 == clock.1 && old.vars[it.0].ty() == new.vars[clock.0].ty();
            let twin = *old.clocks.iter().find(is_twin)?;
            (is_steady(old, twin) && is_steady(new, clock)).then_some([twin, clock])
        };
        let twins: Vec<_> = new.clocks.iter().filter_map(twin).collect();
        let shared =
            twins.iter().map(|[old, new]| (new.0, old.0)).chain(new.restart.zip(old.restart)).collect();
        let numbers =
            Numbers { first_var: old.vars.len() as u32, first_site: old.sites.len() as u32, shared };
        let own_clocks = new.clocks.iter().filter(|it| !numbers.shared.contains_key(&it.0));
        let model = Model {
            vars: [&old.vars[..], &new.vars].concat(),
            ports: Vec::new(),
            sites: Arc::new([&old.sites[..], &new.sites].concat()),
            body: Vec::new(),
            clocks: old
                .clocks
                .iter()
                .copied()
                .chain(own_clocks.map(|it| (numbers.var(NEW, it.0), it.1)))
                .collect(),
            hyperperiod: (old.hyperperiod / num_integer::gcd(old.hyperperiod, new.hyperperiod))
                .saturating_mul(new.hyperperiod),
            ..*old
        };
        let ending: Vec<_> = twins.iter().map(|twin| advance(&model, twin[OLD])).collect();
        let mut bodies = [old.body.clone(), numbers.of_new(&new.body, &PerProcedure::default())];
        bodies.iter_mut().for_each(|body| body.retain(|stmt| !ending.contains(stmt)));
        let mut product = Self { model, bodies, ending, wires: Vec::new(), numbers };
        let mut gates = Vec::new();
        interface.inputs.iter().for_each(|&inputs| product.add_wire(plants, interface, inputs, &mut gates));
        product.model.ports.append(&mut gates);
        product
    }

    fn port(&self, plants: [&Plant; 2], side: usize, input: usize) -> Port {
        let port = &plants[side].model.ports[input];
        Port { input: self.wires.len(), var: self.numbers.var(side, port.var), ..port.clone() }
    }

    fn add_wire(
        &mut self,
        plants: [&Plant; 2],
        interface: &Interface,
        inputs: [Option<usize>; 2],
        gates: &mut Vec<Port>,
    ) {
        let mut wire = Wire { inputs, gate: None, is_always_driven: false };
        let [Some(old), Some(new)] = inputs else {
            let lone = [OLD, NEW].into_iter().find_map(|side| Some(self.port(plants, side, inputs[side]?)));
            self.model.ports.extend(lone);
            return self.wires.push(wire);
        };
        let both = [&plants[OLD].inputs[old], &plants[NEW].inputs[new]];
        let ports = [self.port(plants, OLD, old), self.port(plants, NEW, new)];
        let types = both.map(|input| input.notation.scalar());
        let source = if types[NEW].bits() < types[OLD].bits() { NEW } else { OLD };
        let mut port = ports[source].clone();
        if ports[OLD].domain != ports[NEW].domain {
            port.domain = [].into();
        }
        let cells = ports.each_ref().map(|port| port.cell(&self.model));
        let initial = cells.each_ref().map(|cell| self.model.initial(&self.model.read(cell.clone())));
        let is_written = |side: usize| {
            let port = &plants[side].model.ports[[old, new][side]];
            both[side].gate.is_some() || interface.written[side].has(port.var, Some(port.element))
        };
        // The caller of an entry need not set an input, and then sees its default, or what the entry has left in it.
        let may_be_left = |side: usize| {
            let Some(place) = both[side].place().filter(|_| both[side].role == Role::Free) else {
                return false;
            };
            let configuration = &plants[side].program.configuration;
            let is_pin = configuration.jobs.iter().any(|job| place.root == Root::Global(job.instance));
            configuration.is_entry
                && plants[side].area(place).is_none()
                && (initial[OLD] != initial[NEW] || is_pin && (is_written(OLD) || is_written(NEW)))
        };
        if both.iter().all(|input| input.role == Role::Writable) || may_be_left(OLD) && may_be_left(NEW) {
            self.detach(&mut port);
            let gate = self.model.add_var(&format!("<write:{}>", both[NEW].name), Scalar::Bool, 0);
            let input = *wire.gate.insert(interface.inputs.len() + gates.len());
            gates.push(Port { input, var: gate, element: 0, writable: true, domain: [].into() });
            for side in [OLD, NEW] {
                self.write_if(gate, port.var, side, both[side], &ports[side]);
            }
        } else {
            wire.is_always_driven = initial[OLD] != initial[NEW] || is_written(OLD) || is_written(NEW);
            // Both versions then store an element in the same way, and so their arrays can be seen to be equal.
            if cells.iter().any(|cell| cell.index.is_some()) {
                self.detach(&mut port);
            }
            let from = port.cell(&self.model);
            for (cell, ty) in cells.into_iter().zip(types).filter(|it| it.0 != from) {
                self.model.body.push(Stmt::Assign(cell, self.model.read(from.clone()).cast(ty)));
            }
        }
        self.model.ports.push(port);
        self.wires.push(wire);
    }

    /// Gives a port a variable of its own.
    fn detach(&mut self, port: &mut Port) {
        let own = Var { retained: false, ..self.model.vars[port.var].element(port.element) };
        (port.var, port.element) = (VarId::push(&mut self.model.vars, own), 0);
    }

    /// Has one version take the value of a writable input where its gate is open, and keep its own otherwise.
    fn write_if(&mut self, gate: VarId, value: VarId, side: usize, input: &Input, port: &Port) {
        let (model, ty) = (&mut self.model, input.notation.scalar());
        let (cell, is_open) = (port.cell(model), model.read(gate));
        let write = Stmt::Assign(cell.clone(), model.read(value).cast(ty));
        if let Some(own) = input.gate {
            return model.body.extend([write, Stmt::Assign(self.numbers.var(side, own).into(), is_open)]);
        }
        if let Some(restart) = model.restart.filter(|_| input.is_lost_in_restart) {
            let initial = Term::constant(ty, model.vars[port.var].init[port.element as usize]);
            model.body.push(Stmt::when(model.read(restart), vec![Stmt::Assign(cell, initial)]));
        }
        model.body.push(Stmt::when(is_open, vec![write]));
    }

    /// Uses what is known to be equal between scans: each pair is a cell of the old version and one of the new. The new
    /// one starts each scan as a copy, so that it is no state of a slice.
    pub fn merge(&mut self, plants: [&Plant; 2], equal: &[[Cell; 2]]) {
        let mut opening: Vec<_> = equal.iter().map(|cells| self.copy(cells)).collect();
        let equal: rustc_hash::FxHashSet<_> = equal.iter().collect();
        for wire in &self.wires {
            let (Some(gate), [Some(old), Some(new)]) = (wire.gate, wire.inputs) else { continue };
            let cells =
                [(OLD, old), (NEW, new)].map(|(side, at)| self.port(plants, side, at).cell(&self.model));
            // To keep a value that both have is the same as to write it to both.
            if plants[OLD].inputs[old].gate.is_none()
                && plants[NEW].inputs[new].gate.is_none()
                && equal.contains(&cells)
            {
                opening.push(Stmt::Assign(self.model.ports[gate].var.into(), Term::bool(true)));
            }
        }
        self.model.body.splice(0..0, opening);
    }

    /// The whole model, with some code in place of the two ticks.
    pub fn around(&self, code: impl IntoIterator<Item = Stmt>) -> Model {
        let mut model = self.model.clone();
        model.body.extend(code.into_iter().chain(self.ending.iter().cloned()));
        model
    }

    /// The statement that has the new version's cell start a scan as a copy of the old version's.
    pub fn copy(&self, [old, new]: &[Cell; 2]) -> Stmt {
        Stmt::Assign(new.clone(), self.model.read(old.clone()))
    }

    /// What each port is called: as in the new version, if that has it.
    pub fn inputs(&self, plants: [&Plant; 2]) -> Vec<Input> {
        let named = self.wires.iter().zip(&self.model.ports).filter_map(|(wire, port)| {
            let input =
                [NEW, OLD].into_iter().find_map(|side| Some(&plants[side].inputs[wire.inputs[side]?]))?;
            Some(Input { notation: self.model.vars[port.var].notation.clone(), ..input.clone() })
        });
        let gates = self.model.ports[self.wires.len()..].iter().map(|port| Input {
            name: self.model.vars[port.var].name.to_string(),
            notation: self.model.vars[port.var].notation.clone(),
            role: Role::Event,
            kind: InputKind::Late,
            domain: [].into(),
            gate: None,
            is_lost_in_restart: false,
            unsettled: None,
        });
        named.chain(gates).collect()
    }
}
