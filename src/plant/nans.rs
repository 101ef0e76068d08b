//! The bits of a NaN that arithmetic makes. Processors differ in its sign, and in which payload they pass on.

use crate::ir::{BinOp, ExprKind, Scalar, UnOp, Unspecified};
use crate::model::{Cell, Model, Stmt, Term, rewrite, subterms};

/// The name of the variable that holds the bits.
const BITS: &str = "nan";

/// Where the program can see the bits of a real, lets a proof take each computed NaN for any quiet NaN.
pub(super) fn unspecify_computed_nans(model: &mut Model) {
    if !model.sees_float_bits() {
        return;
    }
    let body = std::mem::take(&mut model.body);
    model.body = rewrite(&body, &mut |stmt, out| {
        let computed = if let Stmt::Assign(cell, value) = &stmt {
            may_make_nan(value).then(|| cell.clone())
        } else {
            None
        };
        out.push(stmt);
        let Some(cell) = computed else { return };
        let result = model.read(cell.clone());
        let (raw, quiet) =
            if result.ty == Scalar::F32 { (Scalar::U32, 0x7FC << 20) } else { (Scalar::U64, 0x7FF8 << 48) };
        let bits = model.add_var(BITS, raw, 0);
        let any_nan = model.read(bits).with(BinOp::Or, quiet).convert(UnOp::Reinterpret, result.ty);
        let replace = vec![
            Stmt::Assign(bits.into(), Term::constant(raw, 0)),
            Stmt::Havoc(bits.into(), Unspecified::TargetDependent),
            Stmt::when(model.read(bits).with(BinOp::Ne, 0), vec![Stmt::Assign(cell, any_nan)]),
        ];
        out.push(Stmt::when(result.clone().binary(BinOp::Ne, result), replace));
    });
}

/// The cell whose NaN a statement replaces, if it is one of those that [`unspecify_computed_nans`] adds.
pub(crate) fn replaced_nan<'a>(stmt: &'a Stmt, model: &Model) -> Option<&'a Cell> {
    let Stmt::If(_, replace, _) = stmt else { return None };
    let [_, Stmt::Havoc(bits, Unspecified::TargetDependent), Stmt::If(_, store, _)] = &replace[..] else {
        return None;
    };
    let bits = &model.vars[bits.var];
    store.first()?.target().filter(|_| bits.hidden && &*bits.name == BITS)
}

fn may_make_nan(value: &Term) -> bool {
    let mut computes = false;
    subterms(value, &mut |part| {
        computes |= part.ty.is_float()
            && match &part.kind {
                ExprKind::Unary(UnOp::Reinterpret | UnOp::Neg | UnOp::Abs, _) => false,
                ExprKind::Unary(_, operand) => operand.ty.is_float(),
                other => matches!(other, ExprKind::Binary(..)),
            }
    });
    computes && value.ty.is_float()
}
