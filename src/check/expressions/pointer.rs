//! Following pointers and references.

use super::name::{Access, Named};
use crate::check::declarations::Class;
use crate::check::operations::{Operand, address, pointee, read};
use crate::check::{Body, Checked, calls};
use crate::ir::{BinOp, ExprKind, Place, Read, Root, Scalar, Term, TypeId};
use stc_grammar::Span;
use stc_grammar::ast::Expr;

impl Body<'_, '_> {
    /// What a variable stands for: itself, or what it refers to if it is a REFERENCE TO.
    pub fn follow(&mut self, mut place: Place, access: Access) -> Named {
        self.unchain(&mut place);
        let Some(referent) = self.cx.types.referent(place.ty) else { return Named::Place(place, access) };
        self.touch(&place);
        Named::Place(pointee(read(&place, Scalar::U64), referent), Access::Free)
    }

    /// Likewise for a value, such as the result of a call.
    pub fn follow_value(&mut self, operand: Operand) -> Named {
        match (operand.ty().and_then(|ty| self.cx.types.referent(ty)), operand) {
            (Some(referent), Operand::Scalar(pointer, _)) => {
                Named::Place(pointee(pointer, referent), Access::Free)
            }
            (_, operand) => Named::Value(operand),
        }
    }

    /// The REFERENCE TO variable that [`Self::follow`] went through to give this place.
    pub fn reference_behind(&self, place: &Place) -> Option<Place> {
        let Root::Deref(pointer, _) = &place.root else { return None };
        let ExprKind::Leaf(Read::Place(reference)) = &pointer.kind else { return None };
        (place.steps.is_empty() && self.cx.types.referent(reference.ty).is_some()).then(|| reference.clone())
    }

    /// `p^`, or with an index `p[i]`.
    pub(super) fn dereference(
        &mut self,
        pointer: Operand,
        index: Option<Term>,
        span: Span,
    ) -> Checked<Named> {
        let (Some(Class::Pointer(to)), Operand::Scalar(term, _)) = (self.class_of(&pointer), &pointer) else {
            return self.refuse_operand(&pointer, "is not a pointer", span);
        };
        let mut term = term.clone();
        if let Some(index) = index {
            let size = self.cx.layout(to)?.size as i128;
            term = term.binary(BinOp::Add, index.cast(Scalar::U64).with(BinOp::Mul, size));
        }
        let term = self.check_pointer(term, to, span)?;
        Ok(self.follow(pointee(term, to), Access::Free))
    }

    /// The pointer that binds a REFERENCE TO `referent` to a variable, or to nothing, and whether that is a variable of a
    /// missing library. A run then binds it to a copy, and a proof knows no target.
    pub fn reference_to(&mut self, expr: &Expr, referent: TypeId) -> Checked<(Term, bool)> {
        let named = self.designate(expr, Some(referent))?;
        let is_copy = match &named {
            Named::Value(Operand::Int(0)) => return Ok((Term::int(Scalar::U64, 0), false)),
            Named::Place(original, _) => self.cx.is_stub_for(original, referent),
            Named::Stub(_) | Named::Value(Operand::Unknown(_)) => !self.cx.is_stub(referent),
            _ => false,
        };
        // Nothing would copy a string of another size back, so the reference leads to that string itself.
        let (place, original) = calls::shared_place(self, named, referent, false, expr.span)?;
        Ok((address(original.unwrap_or(place)), is_copy))
    }
}
