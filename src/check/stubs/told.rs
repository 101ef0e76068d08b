//! What a missing library is told, kept for `stc diff`.
//!
//! To a proof `Lib.Forward` and `Lib.Reverse` are both just unknown, and `Lib.speed := 5` does nothing. A comparison must
//! tell them apart before it lets two versions share the library's answers. So each name and each value that the IR would
//! lose is put into a temporary, which a havoc then takes.

use super::stub::StubPath;
use crate::check::declarations::{BOOL, LINT};
use crate::check::expressions::Named;
use crate::check::operations::{Operand, field};
use crate::check::{Builder, Mode};
use crate::ir::{
    Place, Root, Scalar, Step, StmtKind, Storage, Term, TypeId, TypeKind, Unspecified, Value, holds_pointers,
};
use stc_grammar::ast::{Expr, Section};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

fn is_compared(builder: &Builder) -> bool {
    builder.cx.options.keeps_unknowns && !matches!(builder.mode, Mode::Constant | Mode::Own)
}

pub(super) fn tell(builder: &mut Builder, value: Value, ty: TypeId) {
    if is_compared(builder) {
        let place = builder.temporary(ty);
        builder.write(place.clone(), value);
        builder.emit(StmtKind::Unspecified(place, Unspecified::External));
    }
}

pub fn tell_number(builder: &mut Builder, number: Term) {
    tell(builder, Value::Scalar(number.cast(Scalar::I64)), LINT);
}

pub fn tell_text(builder: &mut Builder, text: &impl ToString) {
    if is_compared(builder) {
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(text.to_string());
        tell_number(builder, Term::constant(Scalar::U64, hash));
    }
}

/// Tells the text of an expression, if its value is unknown.
pub fn tell_operand(builder: &mut Builder, expr: &Expr, operand: &Operand) {
    if matches!(operand, Operand::Unknown(it) if it.is_external()) {
        tell_text(builder, expr);
    }
}

/// Tells the text of an expression, if it names something unknown.
pub fn tell_named(builder: &mut Builder, expr: &Expr, named: &Named) {
    match named {
        Named::Stub(_) => tell_text(builder, expr),
        Named::Value(operand) => tell_operand(builder, expr, operand),
        _ => {}
    }
}

/// Tells which instance a place is, since one text may name several.
pub(super) fn tell_instance(builder: &mut Builder, place: &Place) {
    if !is_compared(builder) {
        return;
    }
    let identity = StubPath { path: "__identity".into(), ..StubPath::of(place.clone()) };
    if let Root::Deref(..) = place.root {
        place.selectors().for_each(|selector| tell_number(builder, selector.clone()));
    } else if let Some(pin) = identity.pin(builder, BOOL, Section::Var) {
        let value = builder.value_at(&pin);
        tell(builder, value, BOOL);
    }
}

/// Tells what the statements from `mark` on have stored in the pins of a stub. Its type may be a number or a structure, which
/// no call is given and which yet goes out.
pub(super) fn tell_stores(builder: &mut Builder, mark: usize) {
    if !is_compared(builder) {
        return;
    }
    let stored = builder.out[mark..].iter().filter_map(|stmt| match &stmt.kind {
        StmtKind::Assign(pin, _) if !pin.steps.is_empty() => Some(pin.clone()),
        _ => None,
    });
    stored.collect::<Vec<_>>().iter().for_each(|pin| tell_place(builder, pin));
}

/// Tells what a place holds, unless there is an address in it, which means nothing in another version.
pub fn tell_place(builder: &mut Builder, place: &Place) {
    if !holds_pointers(&builder.cx.types.all, place.ty) {
        let value = builder.value_at(place);
        tell(builder, value, place.ty);
    }
}

/// Tells one end of a copy, if the value holds a stub. The copy moves more than its pins show.
pub fn tell_copied(builder: &mut Builder, place: &Place) {
    if is_compared(builder)
        && let Some(stub) = first_stub(builder, place.clone())
    {
        tell_instance(builder, &stub);
    }
}

fn first_stub(builder: &Builder, mut place: Place) -> Option<Place> {
    let fields: Vec<(u32, TypeId)> = match builder.cx.types.kind(place.ty) {
        _ if builder.cx.is_stub(place.ty) => return Some(place),
        TypeKind::Array { element, dims } if dims.iter().all(|(low, high)| low <= high) => {
            place.steps.push(Step::Index(vec![Term::int(Scalar::I32, 0); dims.len()]));
            return first_stub(builder, Place { ty: *element, ..place });
        }
        TypeKind::Struct { fields, .. } => (0..).zip(fields.iter().map(|it| it.ty)).collect(),
        &TypeKind::Instance(pou) => {
            let members = (0..).zip(&builder.cx.pous[pou].members);
            let own = members.filter(|it| matches!(it.1.storage, Storage::Own | Storage::Located(_)));
            own.map(|(at, member)| (at, member.ty)).collect()
        }
        _ => return None,
    };
    fields.into_iter().find_map(|(at, ty)| first_stub(builder, field(&place, at, ty)))
}
