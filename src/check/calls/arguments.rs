//! Matches the arguments of a call with its parameters, and passes one.

use super::function::get_property;
use super::standard::size_operand;
use crate::check::declarations::{
    BYTE, Class, DINT, Declarations, Home, ScopeId, Symbol, VarId, is_parameter,
};
use crate::check::expressions::{Access, Named};
use crate::check::operations::{Operand, address, field, pointee};
use crate::check::{Body, Builder, Checked, Checker, codes, iec2c, stubs};
use crate::ir::{Place, Root, Scalar, Term, TypeId, TypeKind, Value, Variable};
use rustc_hash::{FxBuildHasher, FxHashSet};
use stc_grammar::Span;
use stc_grammar::ast::{Arg, Expr, Ident, Name, Section};

/// A parameter, and the expression that a call gives it.
#[derive(Clone, Copy)]
pub struct Connection<'e> {
    pub index: u32,
    pub section: Section,
    pub ty: TypeId,
    /// `None` for EN and ENO where they are not declared.
    pub var: Option<VarId>,
    pub expr: &'e Expr,
    pub negated: bool,
}

/// What is called.
pub struct Signature<'s> {
    pub name: &'s Name,
    pub scope: ScopeId,
    /// The parameters that a call without names gives, in order.
    pub ordered: Vec<Home>,
}

pub fn connect<'e>(
    cx: &mut Declarations,
    callee: &Signature,
    args: &'e [Arg],
) -> Checked<Vec<Connection<'e>>> {
    let unnamed = args.iter().filter(|arg| matches!(arg, Arg::Positional(_))).count();
    // The standard lists outputs among the unnamed arguments, and CODESYS does not.
    let inputs = callee.ordered.iter().filter(|&&home| cx.variable(home).section != Section::Output);
    let inputs: Vec<Home> = inputs.copied().collect();
    let mut ordered = if unnamed > inputs.len() { &callee.ordered } else { &inputs }.iter().copied();
    let mut connections = Vec::with_capacity(args.len());
    let mut seen = FxHashSet::with_capacity_and_hasher(args.len(), FxBuildHasher);
    for arg in args {
        let (name, expr, negated) = match arg {
            Arg::Positional(expr) => {
                let is_free = |home: &Home| matches!(home, Home::Local(_, index) | Home::Member(_, index) if !seen.contains(index));
                let Some(home) = ordered.find(is_free) else {
                    let message = format!("too many arguments for `{}`", callee.name);
                    return cx.fail(codes::ARGUMENTS.at(expr.span, message));
                };
                (Ident { name: cx.variable(home).name.clone(), span: expr.span }, Some(expr), false)
            }
            Arg::Input { name, value } => (name.clone(), value.as_ref(), false),
            Arg::Output { name, negated, target } => (name.clone(), target.as_ref(), *negated),
        };
        let (index, var, home) = find_pin(cx, callee, &name)?;
        let Variable { section, ty, .. } = *cx.variable(home);
        let problem = match (arg, section) {
            (Arg::Input { .. }, Section::Output) => Some("is an output; connect it with `=>`"),
            (Arg::Output { .. }, Section::Input | Section::InOut) => {
                Some("is not an output; give it with `:=`")
            }
            // A block's input is a variable, which CODESYS lets a call assign twice.
            (Arg::Input { .. }, Section::Input)
                if matches!(home, Home::Member(..)) && cx.options.carries_on =>
            {
                seen.insert(index);
                None
            }
            _ => (!seen.insert(index)).then_some("is given twice"),
        };
        if let Some(problem) = problem {
            return cx.fail(codes::ARGUMENTS.at(name.span, format!("`{}` {problem}", name.name)));
        }
        connections.extend(expr.map(|expr| Connection { index, section, ty, var, expr, negated }));
    }
    Ok(connections)
}

fn find_pin(cx: &mut Declarations, callee: &Signature, name: &Ident) -> Checked<(u32, Option<VarId>, Home)> {
    let (home, var) = match cx.names.member(callee.scope, &name.name) {
        Some(Symbol::Var(var)) => (cx.var_type(var).map(|_| cx.var(var).home)?, Some(var)),
        Some(Symbol::Made(home)) => (Some(home), None),
        _ => (None, None),
    };
    if let Some(home @ (Home::Local(_, index) | Home::Member(_, index))) = home
        && is_parameter(cx.variable(home).section)
    {
        return Ok((index, var, home));
    }
    let error = codes::ARGUMENTS.at(name.span, format!("`{}` has no parameter `{}`", callee.name, name.name));
    let pins: Vec<_> = callee.ordered.iter().map(|&home| cx.variable(home).name.clone()).collect();
    cx.fail(error.suggest(name.name.as_str(), pins))
}

/// The value that an input, or an initial value, of this type receives.
pub fn pass(body: &mut Body, expr: &Expr, ty: TypeId) -> Checked<Value> {
    if let Some(referent) = body.cx.types.referent(ty) {
        return body.reference_to(expr, referent).map(|(pointer, _)| Value::Scalar(pointer));
    }
    if body.cx.types.is_any(ty) {
        return describe_any(body, expr, ty);
    }
    let operand = body.expr(expr, Some(ty))?;
    let value = body.coerce(operand, ty, expr.span)?;
    Ok(iec2c::clamp_input(body, value, ty))
}

/// The place that a VAR_IN_OUT or a reference of type `ty` shares. Where that is only a copy,
/// the second place is the variable to copy it back to.
pub fn shared_place(
    body: &mut Body,
    named: Named,
    ty: TypeId,
    read_only: bool,
    span: Span,
) -> Checked<(Place, Option<Place>)> {
    let named = match named {
        Named::Property(receiver, property) => get_property(body, receiver, property, span)?,
        Named::Super(receiver) => Named::Place(receiver.place, Access::Free),
        Named::Inferred(var) => {
            body.cx.infer(var, ty)?;
            Named::Place(body.var_place(var)?, Access::Free)
        }
        named => named,
    };
    // What comes from a missing library is passed as a copy.
    let is_foreign = matches!(named, Named::Stub(_) | Named::Place(..) | Named::Value(Operand::Unknown(_)));
    match named {
        Named::Place(place, _) if body.cx.is_stub(ty) && !body.cx.is_stub(place.ty) => {
            Ok((pointee(address(place), ty), None))
        }
        Named::Place(place, access) if !body.cx.is_stub_for(&place, ty) => {
            if !read_only && access.is_constant() {
                body.admit_write(access, span)?;
            }
            view_as(body, place, ty, span)
        }
        Named::Stub(path) if path.is_pointee && !read_only => {
            body.cx.needs_missing(span, "what is written here")
        }
        named if read_only || is_foreign => {
            let operand = body.read(named, Some(ty), span)?;
            let is_external = operand.is_external() && !body.cx.is_stub(ty);
            let is_open = body.cx.types.open_rank(ty).is_some();
            let ty = if is_open { body.natural_type(&operand, None)? } else { ty };
            // A string is passed whole, even if the parameter's type is shorter.
            let own = match (&operand, body.cx.types.class(ty)) {
                (Operand::Text { characters, .. }, Class::Text { wide, capacity }) => {
                    Some((wide, characters.len() as u32)).filter(|own| own.1 > capacity)
                }
                (_, Class::Text { wide, capacity })
                    if let Some(Class::Text { capacity: own, .. }) = body.class_of(&operand) =>
                {
                    Some((wide, own)).filter(|_| own > capacity)
                }
                _ => None,
            };
            let own = own.filter(|_| body.controller.passes_by_reference());
            let held = own.map_or(ty, |(wide, capacity)| body.cx.string_type(wide, capacity));
            let (value, copy) = (body.coerce(operand, held, span)?, body.temporary(held));
            body.write(copy.clone(), value);
            // The library may change the original while the callee runs.
            if is_external {
                stubs::hand_over(body, &copy);
            }
            Ok((if own.is_some() { pointee(address(copy), ty) } else { copy }, None))
        }
        _ => body.cx.fail(codes::NOT_WRITABLE.at(span, "a VAR_IN_OUT or a reference needs a variable")),
    }
}

/// A variable seen as the type of the parameter that shares it.
fn view_as(builder: &mut Builder, place: Place, ty: TypeId, span: Span) -> Checked<(Place, Option<Place>)> {
    let types = &builder.cx.types;
    let rank = |ty| match types.kind(ty) {
        TypeKind::Array { dims, .. } => Some(dims.len()),
        _ => types.open_rank(ty),
    };
    match (types.kind(place.ty), types.kind(ty)) {
        _ if types.same(place.ty, ty) => Ok((place, None)),
        (
            TypeKind::Array { element: a, .. } | TypeKind::OpenArray { element: a },
            TypeKind::OpenArray { element: b },
        ) if types.same(*a, *b) && rank(place.ty) == rank(ty) => Ok((place, None)),
        (TypeKind::Pointer(_), TypeKind::Pointer(_)) => Ok((place, None)),
        _ => view_as_other(builder, place, ty, span),
    }
}

fn view_as_other(
    builder: &mut Builder,
    place: Place,
    ty: TypeId,
    span: Span,
) -> Checked<(Place, Option<Place>)> {
    let by_reference = builder.controller.passes_by_reference();
    match (builder.cx.types.class(place.ty), builder.cx.types.class(ty)) {
        (Class::Integer(a) | Class::Enum(a), Class::Integer(b)) | (Class::Integer(a), Class::Enum(b))
            if a == b =>
        {
            Ok((place, None))
        }
        (Class::Instance(pou), Class::Instance(base)) if by_reference && builder.cx.is_a(pou, base)? => {
            Ok((place, None))
        }
        (Class::Text { wide: a, .. }, Class::Text { wide: b, .. }) if a == b => {
            if by_reference {
                return Ok((pointee(address(place), ty), None));
            }
            let (place, copy) = (builder.freeze_place(place), builder.temporary(ty));
            builder.touch(&place);
            builder.write(copy.clone(), Value::Copy(place.clone()));
            Ok((copy, Some(place)))
        }
        (Class::Aggregate, Class::Aggregate)
            if by_reference && builder.cx.extends_structure(place.ty, ty)? =>
        {
            Ok((pointee(address(place), ty), None))
        }
        _ => {
            let [own, wanted] = [place.ty, ty].map(|ty| builder.cx.types.describe(ty));
            let message = format!("expected a variable of type {wanted}, found one of {own}");
            builder.cx.fail(codes::MISMATCH.at(span, message))
        }
    }
}

/// What a parameter of type ANY receives: the class, address and size of a variable.
fn describe_any(body: &mut Body, expr: &Expr, any: TypeId) -> Checked<Value> {
    let place = match body.designate(expr, None)? {
        Named::Place(place, _) => place,
        // Only a property that gives a REFERENCE TO stands for a variable.
        Named::Property(receiver, property) => match get_property(body, receiver, property, expr.span)? {
            Named::Place(place @ Place { root: Root::Deref(..), .. }, _) => place,
            _ => {
                let message = "an input of type ANY needs a variable, and a property has no address";
                let error = codes::NOT_WRITABLE.at(expr.span, message);
                return body.cx.fail(error.help("store the property in a variable, and pass that"));
            }
        },
        named => {
            let operand = body.read(named, None, expr.span)?;
            let ty = body.natural_type(&operand, None)?;
            shared_place(body, Named::Value(operand), ty, true, expr.span)?.0
        }
    };
    if body.cx.types.same(place.ty, any) {
        body.touch(&place);
        return Ok(Value::Copy(place));
    }
    let (size, class) = (size_operand(&mut body.cx, place.ty)?, type_class(&body.cx, place.ty));
    let descriptor = body.temporary(any);
    let pointer = body.cx.pointer_type(BYTE);
    let classes = body.cx.system_type("TYPE_CLASS", expr.span)?;
    let class = body.qualified_enumerator(classes, &Ident::new(class, expr.span))?;
    let size = body.integer(size, "", expr.span)?.cast(Scalar::I32);
    let parts: [(Term, TypeId); 3] =
        [(body.term(class, classes, expr.span)?, classes), (address(place), pointer), (size, DINT)];
    for (index, (term, ty)) in (0..).zip(parts) {
        body.assign(field(&descriptor, index, ty), term);
    }
    Ok(Value::Copy(descriptor))
}

/// The member of `__SYSTEM.TYPE_CLASS` for a type.
fn type_class(cx: &Checker, ty: TypeId) -> String {
    let types = &cx.types;
    let name = types.describe(types.base(ty));
    let class = match (types.kind(ty), name.as_str()) {
        (TypeKind::String { wide: false, .. }, _) => "STRING",
        (TypeKind::String { .. }, _) => "WSTRING",
        (TypeKind::Pointer(_), _) => "POINTER",
        (TypeKind::Enum { .. }, _) => "ENUM",
        (TypeKind::Array { .. } | TypeKind::OpenArray { .. }, _) => "ARRAY",
        (TypeKind::Time { .. }, "DT") => "DATEANDTIME",
        (TypeKind::Time { .. }, "TOD") => "TIMEOFDAY",
        (TypeKind::Time { .. }, "TIME" | "DATE" | "LTIME")
        | (TypeKind::Number(_) | TypeKind::BitString(_), _) => &name,
        _ => "USERDEF",
    };
    format!("TYPE_{class}")
}
