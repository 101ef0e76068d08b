//! Assignment: `:=`, `S=`, `R=` and `REF=`, to a variable, a bit or a property.

use super::name::{Access, Named};
use crate::check::calls::CallSite;
use crate::check::declarations::{BOOL, Property};
use crate::check::operations::{Operand, read};
use crate::check::stubs::StubPath;
use crate::check::{Body, Checked, calls, codes, stubs};
use crate::ir::{BinOp, Place, Root, Scalar, StmtKind, Term, TypeId, Unspecified, Value};
use stc_grammar::Span;
use stc_grammar::ast::{Arg, AssignOp, Expr, ExprKind};

impl Body<'_, '_> {
    pub fn assign_statement(&mut self, op: AssignOp, target: &Expr, value: &Expr) -> Checked<()> {
        self.assign_with(op, target, value, false).map(drop)
    }

    /// With `keep`, it stands inside an expression: `:=` gives what it stored, and `S=` and `R=` their condition.
    pub fn assign_with(&mut self, op: AssignOp, target: &Expr, value: &Expr, keep: bool) -> Checked<Operand> {
        let mut named = self.designate(target, None)?;
        if op == AssignOp::Bind {
            self.bind_reference(named, target.span, value)?;
            return Ok(Operand::Int(0));
        }
        let (mark, ty) =
            (self.out.len(), if op == AssignOp::Store { self.stored_type(&named)? } else { Some(BOOL) });
        let mut operand = self.expr(value, ty)?;
        if let Named::Place(place, _) | Named::Bit(place, ..) | Named::Part(place, ..) = &mut named {
            self.protect_place(place, mark);
        }
        if let Some(ty) = ty.filter(|_| keep) {
            operand = match self.coerce(operand, ty, value.span)? {
                Value::Scalar(term) if term.as_const().is_some() => Operand::Scalar(term, ty),
                value => {
                    let copy = self.temporary(ty);
                    self.write(copy.clone(), value);
                    self.contents(copy)
                }
            };
        }
        let kept = if keep { operand.clone() } else { Operand::Int(0) };
        if op == AssignOp::Store {
            self.store(named, operand, target.span, value.span)?;
        } else {
            let condition = self.term(operand, BOOL, value.span)?;
            let level = Operand::bool(Term::bool(op == AssignOp::Set));
            self.only_if(condition, |body| body.store(named, level, target.span, target.span))?;
        }
        Ok(kept)
    }

    /// The type that a store to this converts to, where that is known beforehand.
    pub fn stored_type(&mut self, named: &Named) -> Checked<Option<TypeId>> {
        Ok(match named {
            Named::Place(place, _) => Some(place.ty).filter(|&ty| !self.cx.is_stub(ty)),
            Named::Bit(..) => Some(BOOL),
            Named::Part(_, part, _) => Some(part.ty()),
            &Named::Property(_, Property { set: Some(setter), .. }) => {
                self.cx.signature(setter)?;
                let ty = self.cx.routines[setter].locals[0].ty;
                Some(self.cx.types.referent(ty).unwrap_or(ty))
            }
            _ => None,
        })
    }

    /// Stores a value that has been evaluated in the variable that an expression names.
    pub fn store_in(&mut self, target: &Expr, mut operand: Operand) -> Checked<()> {
        let mark = self.out.len();
        let named = self.designate(target, None)?;
        self.protect(&mut operand, mark);
        self.store(named, operand, target.span, target.span)
    }

    pub fn store(&mut self, named: Named, operand: Operand, target: Span, source: Span) -> Checked<()> {
        match named {
            Named::Stub(path) => stubs::store_stub(self, &path, operand, source),
            Named::Place(place, Access::Free) if self.cx.is_stub(place.ty) => {
                self.store(Named::Stub(StubPath::of(place)), operand, target, source)
            }
            Named::Place(place, access) => {
                self.admit_write(access, target)?;
                let value = self.coerce(operand, place.ty, source)?;
                self.write_result(place, value);
                Ok(())
            }
            Named::Bit(place, bit, access) => {
                self.admit_write(access, target)?;
                let value = self.term(operand, BOOL, source)?;
                self.store_bits(place, value, bit);
                Ok(())
            }
            Named::Part(place, part, access) => {
                self.admit_write(access, target)?;
                let value = self.term(operand, part.ty(), source)?;
                self.store_bits(place, value, part.shift);
                Ok(())
            }
            Named::Inferred(var) => {
                let place = self.infer_from(var, &operand, source)?;
                self.store(Named::Place(place, Access::Free), operand, target, source)
            }
            Named::Property(receiver, property) => {
                calls::set_property(self, receiver, property, operand, target)
            }
            _ => self.cx.fail(codes::NOT_WRITABLE.at(target, "only a variable can be assigned")),
        }
    }

    /// Stores a bit or a narrower integer in part of an integer, with `shift` bits below it.
    fn store_bits(&mut self, place: Place, value: Term, shift: u32) {
        let (scalar, mask) =
            (self.cx.types.scalar(place.ty).unwrap_or(Scalar::U64), value.ty.range().1 << shift);
        let others = read(&place, scalar).with(BinOp::And, !mask);
        let whole = others.or(value.cast(scalar).with(BinOp::Shl, shift.into()));
        self.mark_leaving_subrange(&whole, place.ty);
        self.assign(place, whole);
    }

    pub fn admit_write(&mut self, access: Access, span: Span) -> Checked<()> {
        let message = match access {
            Access::Free => return Ok(()),
            Access::Constant(..) | Access::ReadOnly => "a constant cannot be written",
            Access::Output => "only an instance itself can write its outputs",
        };
        self.cx.fail(codes::NOT_WRITABLE.at(span, message))
    }

    fn bind_reference(&mut self, named: Named, span: Span, value: &Expr) -> Checked<()> {
        match named {
            Named::Place(place, _) if let Some(mut reference) = self.reference_behind(&place) => {
                let mark = self.out.len();
                let (pointer, is_copy) = self.reference_to(value, place.ty)?;
                self.protect_place(&mut reference, mark);
                self.assign(reference.clone(), pointer);
                if is_copy {
                    self.emit(StmtKind::Unspecified(reference, Unspecified::External));
                }
                Ok(())
            }
            Named::Property(receiver, Property { set: Some(setter), .. }) => {
                let argument = [Arg::Positional(value.clone())];
                calls::call_routine(self, setter, Some(receiver), &argument, span).map(drop)
            }
            Named::Stub(path) => {
                let pointer = calls::address_operand(self, value)?;
                stubs::store_stub(self, &path, pointer, span)
            }
            _ => self.cx.fail(codes::NOT_WRITABLE.at(span, "`REF=` needs a REFERENCE TO on its left")),
        }
    }

    /// Evaluates an expression for its effects.
    pub fn discard(&mut self, expr: &Expr) -> Checked<()> {
        let ExprKind::Call(callee, args) = &expr.kind else {
            return match self.designate(expr, None)? {
                // CoDeSys 2 calls an action or a program without brackets.
                Named::Method(..) | Named::Declared(_) => self.discard(&expr.clone().call(Vec::new())),
                named => self.read(named, None, expr.span).map(drop),
            };
        };
        let mark = self.out.len();
        calls::lower_call(self, callee, CallSite::new(args, expr.span))?;
        if let Some(StmtKind::Call(call)) = self.out[mark..].last_mut().map(|stmt| &mut stmt.kind)
            && let Some(result) = call.result.take_if(|result| matches!(result.root, Root::Local(_)))
        {
            self.release(&result);
        }
        Ok(())
    }
}
