//! The `main` of a query: where runs start, and their inputs.

use super::scan::{Describe, INVARIANT, Writer};
use super::{Invariant, Query, Start};
use crate::ir::{Bits, Scalar, UnOp};
use crate::model::{Term, VarId};
use itertools::Itertools;

/// The variables of `main` that a counterexample is read from.
pub(super) const COLD: &str = "stc_cold";
pub(super) const ORIGIN: &str = "stc_origin";

pub(super) fn input_name(scan: u32, port: usize) -> String {
    format!("in_{scan}_{port}")
}

pub(super) fn skip_name(scan: u32) -> String {
    format!("skip_{scan}")
}

/// The whole C file. With `describe` it is for people, and its scans are a loop.
pub(super) fn program(query: &Query, describe: Option<Describe>) -> String {
    let mut writer = Writer::new(query, describe);
    writer.declare_variables();
    if query.proves() {
        writer.line(format!("{} stc_checked;", writer.printer.type_name(Scalar::Bool)));
    }
    writer.line("");
    writer.line("void stc_scan(void) {");
    writer.body(&query.question.model.body);
    writer.line("}");
    writer.line("");
    if let Start::Any(Some(invariant)) = query.start {
        writer.invariant(invariant);
    }
    writer.line("int main(void) {");
    writer.line("__ESBMC_rounding_mode = 0;");
    writer.start();
    if describe.is_some() {
        writer.line(format!("for (int scan = 0; scan < {}; scan++) {{", query.scans));
        writer.tick(0);
        writer.line("}");
    } else {
        (0..query.scans).for_each(|scan| writer.tick(scan));
    }
    writer.line("return 0;");
    writer.line("}");
    format!("{}\n{}", writer.printer.helpers(), writer.text)
}

impl Writer<'_> {
    pub(super) fn declare(&mut self, ty: Scalar, name: &str, value: &str) {
        self.line(format!("{} {name} = {value};", self.printer.type_name(ty)));
    }

    fn invariant(&mut self, invariant: &Invariant) {
        self.line(format!("{} stc_invariant(void) {{", self.printer.type_name(Scalar::Bool)));
        self.line("return 0");
        for facts in &invariant.cases {
            let facts = facts.iter().map(|fact| format!(" && ({})", self.term(fact))).join("");
            self.line(format!("  || (1{facts})"));
        }
        self.line("  ;");
        self.line("}");
    }

    fn start(&mut self) {
        let question = self.query.question;
        match self.query.start {
            Start::Cold => {}
            Start::Among(slots, states) => {
                self.declare(Scalar::U8, ORIGIN, &self.printer.nondet(Scalar::U8));
                self.line(format!("__ESBMC_assume({ORIGIN} < {});", states.len()));
                let cells: Vec<_> =
                    (0..question.model.vars.len() as u32).flat_map(|var| self.cells(VarId(var))).collect();
                for (at, &(slot, ty)) in slots.iter().enumerate() {
                    let constant = |value: Bits| self.printer.constant(ty, value);
                    let others = states.iter().enumerate().filter(|(_, state)| state[at] != states[0][at]);
                    let others = others
                        .map(|(number, state)| format!("{ORIGIN} == {number} ? {} : ", constant(state[at])))
                        .join("");
                    self.line(format!("{} = {others}{};", self.cell(&cells[slot]), constant(states[0][at])));
                }
            }
            Start::Any(invariant) => {
                self.declare(Scalar::Bool, COLD, &self.printer.nondet(Scalar::Bool));
                self.line(format!("if (!{COLD}) {{"));
                question.traits.state.iter().for_each(|&var| self.forget(var));
                if invariant.is_some() {
                    self.line("__ESBMC_assume(stc_invariant());");
                }
                self.line("}");
                self.assert_invariant();
            }
        }
    }

    fn assert_invariant(&mut self) {
        if let Start::Any(Some(_)) = self.query.start {
            self.line(format!("__ESBMC_assert(stc_invariant(), \"{INVARIANT}\");"));
        }
    }

    fn sample(&mut self, scan: u32) {
        let model = &self.query.question.model;
        for (number, port) in model.ports.iter().enumerate() {
            let (cell, name) = (port.cell(model), input_name(scan, number));
            let ty = model.vars[port.var].ty();
            if self.describe.is_some() {
                self.line(format!("{} = {};", self.cell(&cell), self.printer.nondet(ty)));
            } else {
                // A float is read from its bits, which a trace shows exactly.
                let raw = if ty.is_float() { ty.unsigned() } else { ty };
                self.declare(raw, &name, &self.printer.nondet(raw));
                let value = crate::ir::Expr::leaf(raw, ())
                    .convert(if ty.is_float() { UnOp::Reinterpret } else { UnOp::Cast }, ty);
                self.line(format!(
                    "{} = {};",
                    self.cell(&cell),
                    self.printer.expr(&value, &mut |_, ()| name.clone())
                ));
            }
            let within = |&(low, high): &(i128, i128)| {
                crate::model::ranges::Range::Ints(low, high).holds(model.read(cell.clone()))
            };
            if let Some(admitted) = port.domain.iter().map(within).reduce(Term::or) {
                self.line(format!("__ESBMC_assume({});", self.term(&admitted)));
            }
        }
    }

    fn tick(&mut self, scan: u32) {
        self.sample(scan);
        self.before_skippable_scan(scan);
        if self.query.proves() {
            self.line(format!("stc_checked = {};", if scan + 1 == self.query.scans { "1" } else { COLD }));
        }
        self.line("stc_scan();");
        if scan == 0 {
            self.assert_invariant();
        }
        self.skip_after(scan);
    }
}
