//! Variables declared `__AUTO`, which take the type of the first value stored in them.
//!
//! A feedback wire is read before that store. The store is then tried first, with the wire itself
//! taking whatever type the rest of the statement suggests.

use super::body::Body;
use super::operand::Operand;
use super::stmt::inner_statements;
use super::stub::Unknown;
use super::types::BOOL;
use super::variable::VarId;
use super::{Checked, codes};
use crate::ir::{Place, TypeId};
use stc_grammar::Span;
use stc_grammar::ast::{Arg, Expr, ExprKind, Name, Stmt, StmtKind};

fn is_named(expr: &Expr, wanted: &Name) -> bool {
    matches!(&expr.kind, ExprKind::Name(name) if name == wanted)
}

fn has_output_to(expr: &Expr, name: &Name) -> bool {
    let is_output =
        |arg: &Arg| matches!(arg, Arg::Output { target: Some(target), .. } if is_named(target, name));
    matches!(&expr.kind, ExprKind::Call(_, args) if args.iter().any(is_output))
}

fn first_store<'s>(stmt: &'s Stmt, name: &Name) -> Option<&'s Stmt> {
    match &stmt.kind {
        StmtKind::Assign { target, value, .. } => {
            (is_named(target, name) || has_output_to(value, name)).then_some(stmt)
        }
        StmtKind::Expr(call) => has_output_to(call, name).then_some(stmt),
        _ => inner_statements(stmt).find_map(|stmt| first_store(stmt, name)),
    }
}

impl Body<'_, '_> {
    /// The variable, typed by a value that is about to be stored in it.
    pub fn infer_from(&mut self, var: VarId, value: &Operand, span: Span) -> Checked<Place> {
        if self.cx.var(var).awaits_type() {
            let ty = match value {
                Operand::Unknown(unknown) if unknown.is_external() => self.cx.unknown_type(span),
                Operand::Unknown(_) => BOOL,
                _ => self.natural_type(value, None)?,
            };
            self.cx.infer(var, ty)?;
        }
        self.var_place(var)
    }

    /// Reads a variable that has no type yet.
    pub fn read_early(&mut self, var: VarId, hint: Option<TypeId>, span: Span) -> Checked<Operand> {
        if self.inferring.contains(&var) {
            return Ok(Operand::Unknown(Unknown::lost_wire()));
        }
        let name = &self.cx.var(var).decl.name.name;
        if let Some(store) = self.code.iter().find_map(|stmt| first_store(stmt, name)) {
            super::limits::DECLARATION_DEPTH.admit(self.cx, self.inferring.len() as u128, span)?;
            self.inferring.push(var);
            let tried = self.capture(|body| match &store.kind {
                StmtKind::Assign { op, target, value } => body.assign_statement(*op, target, value),
                StmtKind::Expr(call) => body.discard(call),
                _ => Ok(()),
            });
            self.inferring.pop();
            tried?;
        } else if let Some(ty) = hint {
            self.cx.infer(var, ty)?;
        } else {
            return self.cx.fail(codes::MISMATCH.at(span, "nothing gives this value a type"));
        }
        let place = self.var_place(var)?;
        self.read(super::name::Named::Place(place, super::name::Access::Free), hint, span)
    }
}
