//! Lowers an initial value: to a constant as far as it is one, and to code for the rest.

use crate::check::declarations::{BOOL, COMPUTED_BIT, Home, LINT, Slot, Symbol, Var, element_count, set_bit};
use crate::check::operations::{element_at, field};
use crate::check::{Body, Checked, calls, codes, limits, stubs};
use crate::ir::{Bits, Constant, Place, StmtKind, TypeId, TypeKind, Unspecified, Value};
use stc_grammar::Span;
use stc_grammar::ast::{self, ArrayItem, Expr, Ident, Initializer, Section};

/// What becomes of the leaves of an initial value.
#[derive(Clone, Copy, PartialEq)]
pub enum Leaves {
    /// Those that are not constant are stored by code.
    Computed,
    /// All are, as they must be after an FB_init.
    All,
}

/// Gives the constant part of an initial value, laid over `under`, and emits the code for the rest.
pub fn initialise(
    body: &mut Body,
    place: &Place,
    init: &Initializer,
    under: Constant,
    leaves: Leaves,
) -> Checked<Constant> {
    let is_array = matches!(body.cx.types.kind(place.ty), TypeKind::Array { .. });
    match init {
        _ if body.cx.is_stub(place.ty) => {
            stubs::tell_text(body, init);
            stubs::initialise_stub(body, place, init)?;
            Ok(under)
        }
        // CoDeSys 2 writes a list without brackets, so a list of one is a bare literal.
        Initializer::Expr(expr @ Expr { kind: ast::ExprKind::Literal(_), .. }) if is_array => {
            let only = ArrayItem { repeat: None, value: Some(init.clone()) };
            initialise_array(body, place, &[only], leaves, expr.span)
        }
        Initializer::Expr(expr) => initialise_leaf(body, place, expr, under, leaves),
        Initializer::Array(items, span) => initialise_array(body, place, items, leaves, *span),
        Initializer::Struct(fields, _) => initialise_fields(body, place, fields, under, leaves),
    }
}

fn initialise_leaf(
    body: &mut Body,
    place: &Place,
    expr: &Expr,
    under: Constant,
    leaves: Leaves,
) -> Checked<Constant> {
    let (mark, temporaries) = (body.out.len(), body.temporaries.len());
    let lower = |body: &mut Body| match body.cx.types.referent(place.ty) {
        Some(referent) => {
            body.reference_to(expr, referent).map(|(pointer, is_copy)| (Value::Scalar(pointer), is_copy))
        }
        None => calls::pass(body, expr, place.ty).map(|value| (value, false)),
    };
    let (mut value, mut is_bound_to_copy) = body.folding(lower)?;
    let constant = match &value {
        _ if body.out.len() > mark => None,
        Value::Scalar(term) => term.as_const().map(Constant::Scalar),
        Value::Constant(constant) => Some(constant.clone()),
        Value::Copy(_) => None,
    };
    if constant.is_none() {
        // It is computed in a run after all, where it can overflow as any code can.
        body.out.truncate(mark);
        body.temporaries.truncate(temporaries);
        (value, is_bound_to_copy) = body.unchecked(lower)?;
    }
    if constant.is_none() || leaves == Leaves::All {
        body.write(place.clone(), value);
    }
    if constant.is_none() && is_bound_to_copy {
        body.emit(StmtKind::Unspecified(place.clone(), Unspecified::External));
    }
    Ok(constant.unwrap_or(under))
}

fn initialise_array(
    body: &mut Body,
    place: &Place,
    items: &[ArrayItem],
    leaves: Leaves,
    span: Span,
) -> Checked<Constant> {
    let TypeKind::Array { element, dims } = body.cx.types.kind(place.ty).clone() else {
        let message = format!("a list cannot initialise {}", body.cx.types.describe(place.ty));
        return body.cx.fail(codes::INITIAL_VALUE.at(span, message));
    };
    let default = body.cx.default_of(element)?;
    let (total, mut filled, mut runs) = (element_count(&dims), 0, Vec::<(u32, Constant)>::new());
    let mut add = |count: u128, value: Constant| match runs.last_mut() {
        Some(run) if run.1 == value => run.0 += count as u32,
        _ => runs.extend((count > 0).then_some((count as u32, value))),
    };
    let nests = matches!(body.cx.types.kind(element), TypeKind::Array { .. });
    for (count, init) in flatten(body, items, nests, total, span)? {
        let mut value = default.value.clone();
        let mark = body.out.len();
        for at in filled..filled + count {
            let Some(init) = init else { break };
            let part = element_at(place, element, &dims, at);
            value = initialise(body, &part, init, default.value.clone(), leaves)?;
            if body.out.len() == mark {
                break;
            }
            body.cx.admit(&limits::LISTED, count, span)?;
        }
        add(count, value);
        filled += count;
    }
    if default.value != Constant::Default {
        add(total - filled, default.value.clone());
    }
    Ok(Constant::Elements(runs))
}

/// The values of a list, each with its count. Inner lists are rows, unless the elements are arrays.
fn flatten<'i>(
    body: &mut Body,
    items: &'i [ArrayItem],
    nests: bool,
    room: u128,
    span: Span,
) -> Checked<Vec<(u128, Option<&'i Initializer>)>> {
    let (mut flat, mut filled) = (Vec::new(), 0);
    for item in items {
        let count = item.repeat.as_ref().map_or(Ok(1), |count| body.constant(count, LINT))?.max(0) as u128;
        let (row, times) = match &item.value {
            Some(Initializer::Array(row, _)) if !nests => (flatten(body, row, nests, room, span)?, count),
            value => (vec![(count, value.as_ref())], 1),
        };
        let length: u128 = row.iter().map(|run| run.0).sum();
        filled += length * times;
        if filled > room {
            let message = format!("too many initial values: the array has {room} elements");
            return body.cx.fail(codes::INITIAL_VALUE.at(span, message));
        }
        if times > 1 {
            let listed = flat.len() as u128 + row.len().max(1) as u128 * times;
            body.cx.admit(&limits::LISTED, listed, span)?;
        }
        flat.extend(std::iter::repeat_n(row, times as usize).flatten());
    }
    Ok(flat)
}

fn initialise_fields(
    body: &mut Body,
    place: &Place,
    inits: &[(Ident, Initializer)],
    under: Constant,
    leaves: Leaves,
) -> Checked<Constant> {
    let mut values = if let Constant::Fields(values) = under { values } else { Vec::new() };
    for (name, init) in inits {
        if let Initializer::Expr(value) = init
            && initialise_property(body, place, name, value)?
        {
            continue;
        }
        let Slot { var, index, bit } = initialisable(body, place.ty, name)?;
        if let Some(bit) = bit {
            let (Initializer::Expr(expr), Leaves::Computed) = (init, leaves) else {
                return body.cx.unsupported(name.span, COMPUTED_BIT);
            };
            set_bit(&mut values, index, bit, &Constant::Scalar(body.constant(expr, BOOL)? as Bits));
            continue;
        }
        let part = field(place, index, body.cx.var_type(var)?);
        let at = values.binary_search_by_key(&index, |value| value.0);
        let under = match at {
            Ok(at) => values.remove(at).1,
            Err(_) => body.cx.var_initial(var)?.value.clone(),
        };
        // A part that its own declaration computes would otherwise overwrite this value.
        let leaves = if body.cx.var_initial(var)?.computed { Leaves::All } else { leaves };
        values.insert(at.unwrap_or_else(|at| at), (index, initialise(body, &part, init, under, leaves)?));
    }
    Ok(Constant::Fields(values))
}

/// Calls the setter, if an initial value names a property of an instance.
fn initialise_property(body: &mut Body, place: &Place, name: &Ident, value: &Expr) -> Checked<bool> {
    let TypeKind::Instance(pou) = *body.cx.types.kind(place.ty) else { return Ok(false) };
    let scope = body.cx.open_pou(pou)?;
    let Some(Symbol::Property(property)) = body.cx.names.member(scope, &name.name) else {
        return Ok(false);
    };
    let Some(setter) = property.set else {
        return body.cx.fail(codes::NOT_WRITABLE.at(name.span, "the property has no SET"));
    };
    body.unchecked(|body| calls::call_method(body, setter, place, &[ast::Arg::Positional(value.clone())]))?;
    Ok(true)
}

/// The field or member that an initial value names.
fn initialisable(body: &mut Body, ty: TypeId, name: &Ident) -> Checked<Slot> {
    let TypeKind::Instance(pou) = *body.cx.types.kind(ty) else { return body.field_of(ty, name) };
    let scope = body.cx.open_pou(pou)?;
    match body.cx.names.member(scope, &name.name) {
        Some(Symbol::Var(var)) => match *body.cx.var(var) {
            Var { home: Some(Home::Member(_, index)), constant: false, section, .. }
                if section != Section::External =>
            {
                Ok(Slot { var, index, bit: None })
            }
            _ => body
                .cx
                .fail(codes::NOT_WRITABLE.at(name.span, format!("an instance cannot set `{}`", name.name))),
        },
        Some(_) => body.cx.unsupported(name.span, "such an initial value for a property, EN or ENO"),
        None => body.lacks_member(&body.cx.types.describe(ty), name, scope),
    }
}
