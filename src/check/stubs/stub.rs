//! Values that stc cannot know: a lost wire, and the parts of a library that is not there.
//!
//! An unknown type is a block with no body, which gains a pin for each member that code uses. An
//! unknown function is one with no body for each list of arguments.

use super::missing::{StubSignature, Wanted, note_missing};
use super::told::{tell, tell_instance, tell_stores};
use crate::check::declarations::{BOOL, Class, Declarations, PROJECT, ScopeId, visible, without_own_prefix};
use crate::check::expressions::{Access, Named};
use crate::check::operations::{Operand, address, field, read};
use crate::check::{Body, Builder, Checked, Checker, Mode};
use crate::ir::{
    Fault, Origin, Place, PouKind, RoutineId, RoutineKind, Scalar, StmtKind, Term, TypeId, Unspecified, Value,
};
use stc_grammar::Span;
use stc_grammar::ast::{self, Ident, Initializer, Name, Section};
use std::borrow::Cow;

/// A value that takes whatever type its context needs.
#[derive(Clone, Debug)]
pub struct Unknown {
    pub why: Unspecified,
    /// The pin or result that holds it in the C, where the library is linked in.
    pub held: Option<Place>,
}

impl Unknown {
    pub fn lost_wire() -> Self {
        Self { why: Unspecified::LostWire, held: None }
    }

    pub fn external() -> Self {
        Self::held_in(None)
    }

    pub fn held_in(held: Option<Place>) -> Self {
        Self { why: Unspecified::External, held }
    }

    pub fn is_external(&self) -> bool {
        self.why == Unspecified::External
    }
}

/// A name in a missing library, or a member of an instance that comes from one.
pub struct StubPath {
    pub holder: Option<Place>,
    /// The names after the holder, joined by `_`.
    pub path: String,
    /// It lies behind an unknown pointer, and so may be any variable of the project.
    pub is_pointee: bool,
}

impl StubPath {
    pub fn of(holder: Place) -> Self {
        Self { holder: Some(holder), path: String::new(), is_pointee: false }
    }

    pub fn free(name: &Name) -> Self {
        Self { holder: None, path: name.to_string(), is_pointee: false }
    }

    /// A member that an instance of the project's own block has from a missing base.
    pub fn inherited(instance: Place, name: &str) -> Self {
        Self { holder: Some(instance), path: name.to_owned(), is_pointee: false }
    }

    pub fn member(self, name: &Name) -> Self {
        Self {
            path: if self.path.is_empty() { name.to_string() } else { format!("{}_{name}", self.path) },
            ..self
        }
    }

    /// The pin of a stub that has this path and type, if the holder is a stub.
    pub(super) fn pin(&self, builder: &mut Builder, ty: TypeId, section: Section) -> Option<Place> {
        let holder =
            self.holder.as_ref().filter(|holder| builder.cx.is_stub(holder.ty) && !builder.cx.is_stub(ty))?;
        let Class::Instance(pou) = builder.cx.types.class(holder.ty) else { return None };
        let base = if self.path.is_empty() { "VALUE" } else { &self.path };
        let members = &mut builder.cx.for_generating().pous[pou].members;
        let clashes = members.iter().any(|member| member.name.is(base) && member.ty != ty);
        let name = if clashes { Cow::Owned(format!("{base}__{}", ty.0)) } else { Cow::Borrowed(base) };
        let index = members.iter().position(|member| member.name.is(&name)).unwrap_or_else(|| {
            members.push(visible(&name, ty, section, builder.span));
            members.len() - 1
        });
        Some(field(holder, index as u32, ty))
    }
}

pub fn stub_type(checker: &mut Checker, name: &Ident) -> TypeId {
    if let Some(&ty) = checker.missing.types.get(&name.name) {
        return ty;
    }
    let pou = checker.add_empty_pou(name.clone(), PouKind::FunctionBlock, PROJECT, Origin::User);
    let body = checker.reserve_routine(name.name.as_str(), PROJECT, name.span);
    (checker.routines[body].kind, checker.routines[body].owner) = (RoutineKind::Body, Some(pou));
    checker.pous[pou].body = Some(body);
    checker.missing.types.insert(name.name.clone(), checker.instance_type(pou));
    checker.instance_type(pou)
}

/// The type of a variable that only ever holds unknown values.
pub fn unknown_type(checker: &mut Checker, span: Span) -> TypeId {
    stub_type(checker, &Ident::new("__UNKNOWN", span))
}

pub(super) fn unused_stub_name(checker: &mut Checker, name: &str) -> String {
    let uses = checker.missing.overloads.entry(Name::new(name)).and_modify(|uses| *uses += 1).or_insert(1);
    if *uses == 1 { name.to_owned() } else { format!("{name}__{uses}") }
}

pub(super) fn stub_function(checker: &mut Checker, signature: StubSignature, span: Span) -> RoutineId {
    if let Some(&routine) = checker.missing.functions.get(&signature) {
        return routine;
    }
    let name = unused_stub_name(checker, signature.0.as_str());
    let id = checker.reserve_stand_in(&name, without_own_prefix(&signature.0), PROJECT, span);
    let parameters = signature.1.iter().map(|(name, section, ty)| visible(name, *ty, *section, span));
    let result = signature.2.map(|ty| visible(&name, ty, Section::Var, span));
    checker.routines[id].set_signature(parameters.collect(), result);
    checker.missing.functions.insert(signature, id);
    id
}

pub fn unknown_name(body: &mut Body, wanted: Wanted, name: &Ident) -> Named {
    if body.cx.names.scopes[body.scope].open_ended
        && let Ok(this) = body.this(name.span)
    {
        return Named::Stub(StubPath::inherited(this.place, name.name.as_str()));
    }
    let noted = note_missing(body.builder.cx.for_generating(), wanted, name, (body.scope, &name.name));
    body.cx.note(&noted);
    Named::Stub(StubPath::free(&name.name))
}

/// What an unknown pointer, which may be null, points at.
pub fn unknown_pointee(builder: &mut Builder, span: Span) -> Checked<Named> {
    let is_null = arbitrary(builder, Unknown::external(), BOOL, Scalar::Bool)?;
    builder.guard(is_null, Fault::NullPointer, span);
    Ok(Named::Stub(StubPath { is_pointee: true, ..StubPath::free(&Name::new("__POINTEE")) }))
}

/// Parts the arguments that a block declares from those that it may have from a missing base.
pub fn split_inherited(
    cx: &Checker,
    scope: ScopeId,
    args: &[ast::Arg],
) -> (Option<Vec<ast::Arg>>, Vec<ast::Arg>) {
    if !cx.names.scopes[scope].open_ended {
        return (None, Vec::new());
    }
    let (known, foreign) = args.iter().cloned().partition(|arg| match arg {
        ast::Arg::Input { name, .. } | ast::Arg::Output { name, .. } => {
            cx.names.member(scope, &name.name).is_some()
        }
        ast::Arg::Positional(_) => false,
    });
    (Some(known), foreign)
}

/// Lets the missing libraries keep the address of a variable. Of a stub they can reach all anyway.
pub fn hand_over(builder: &mut Builder, place: &Place) {
    if builder.controller.passes_by_reference() && !builder.cx.is_stub(place.ty) {
        builder.emit(StmtKind::Keep(place.clone()));
    }
}

/// A member of a stub may be a property, which runs code.
fn use_member(builder: &mut Builder, path: &StubPath) {
    let is_code = builder.mode != Mode::Constant && builder.observer.is_none();
    if let Some(holder) = path.holder.as_ref().filter(|it| builder.cx.is_stub(it.ty) && !path.path.is_empty())
        && is_code
        && builder.controller.passes_by_reference()
    {
        builder.emit(StmtKind::UseMember(holder.clone()));
    }
}

pub fn read_stub(builder: &mut Builder, path: StubPath, hint: Option<TypeId>) -> Operand {
    let held = hint
        .filter(|&ty| builder.cx.types.scalar(ty).is_some())
        .and_then(|ty| path.pin(builder, ty, Section::Output));
    path.holder.iter().for_each(|holder| builder.touch(holder));
    use_member(builder, &path);
    path.holder.iter().for_each(|holder| tell_instance(builder, holder));
    Operand::Unknown(Unknown::held_in(held))
}

pub fn initialise_stub(body: &mut Body, place: &Place, init: &Initializer) -> Checked<()> {
    let store = |body: &mut Body, path, expr: &ast::Expr| {
        let named = body.designate_variable(expr)?;
        // The member may be a REFERENCE TO.
        if let Named::Place(variable, Access::Free) = &named {
            hand_over(body, variable);
        }
        let operand = body.read(named, None, expr.span)?;
        store_stub(body, &path, operand, expr.span)
    };
    match init {
        Initializer::Expr(expr) => store(body, StubPath::of(place.clone()), expr),
        Initializer::Array(items, _) => {
            items.iter().flat_map(|item| &item.value).try_for_each(|init| initialise_stub(body, place, init))
        }
        Initializer::Struct(fields, _) => fields.iter().try_for_each(|(name, init)| match init {
            Initializer::Expr(expr) => store(body, StubPath::of(place.clone()).member(&name.name), expr),
            _ => initialise_stub(body, place, init),
        }),
    }
}

/// Whether a stub can hold a value of this type. One that held instances might come to hold itself.
pub(super) fn can_be_pin(cx: &mut Declarations, ty: TypeId) -> bool {
    cx.types.open_rank(ty).is_none() && cx.layout(ty).is_ok_and(|layout| !layout.has_stub)
}

/// An operand as a value of its own type. An instance is passed by its address.
pub(super) fn as_it_stands(builder: &mut Builder, operand: Operand, span: Span) -> Checked<(Value, TypeId)> {
    match operand {
        Operand::Object(place)
            if !can_be_pin(&mut builder.cx, place.ty)
                || matches!(builder.cx.types.class(place.ty), Class::Instance(_)) =>
        {
            let ty = builder.cx.pointer_type(place.ty);
            Ok((Value::Scalar(address(place)), ty))
        }
        operand => {
            let ty = builder.natural_type(&operand, None)?;
            Ok((builder.coerce(operand, ty, span)?, ty))
        }
    }
}

/// Keeps what is stored in a stub, since it may be a pointer that the library later writes through.
pub fn store_stub(builder: &mut Builder, path: &StubPath, operand: Operand, span: Span) -> Checked<()> {
    if path.is_pointee {
        return builder.cx.needs_missing(span, "what is written here");
    }
    path.holder.iter().for_each(|holder| tell_instance(builder, holder));
    if let Operand::Unknown(_) = operand {
        path.holder.iter().for_each(|holder| builder.touch(holder));
        use_member(builder, path);
        return Ok(());
    }
    let mark = builder.out.len();
    let (value, ty) = as_it_stands(builder, operand, span)?;
    match path.pin(builder, ty, Section::Input) {
        Some(pin) => builder.write(pin, value),
        None if matches!(builder.cx.types.class(ty), Class::Pointer(_)) => {
            return builder.cx.needs_missing(span, "where this pointer goes");
        }
        None => tell(builder, value, ty),
    }
    use_member(builder, path);
    tell_stores(builder, mark);
    Ok(())
}

/// A value for a parameter whose type is unknown.
pub fn wrap_in_stub(builder: &mut Builder, operand: Operand, ty: TypeId, span: Span) -> Checked<Value> {
    let place = builder.temporary(ty);
    builder.write(place.clone(), Value::Constant(Default::default()));
    store_stub(builder, &StubPath::of(place.clone()), operand, span)?;
    Ok(Value::Copy(place))
}

/// An unknown scalar, which runs as the default value of its type.
pub fn arbitrary(builder: &mut Builder, unknown: Unknown, ty: TypeId, scalar: Scalar) -> Checked<Term> {
    let held = unknown.held.filter(|held| builder.cx.types.scalar(held.ty) == Some(scalar));
    let place = havocked(builder, ty, held.map(|held| Value::Scalar(read(&held, scalar))), unknown.why)?;
    Ok(read(&place, scalar))
}

/// A temporary that a proof takes to hold anything. A run finds `value` in it, or else the default of its type.
fn havocked(builder: &mut Builder, ty: TypeId, value: Option<Value>, why: Unspecified) -> Checked<Place> {
    let place = builder.temporary(ty);
    let value = value.map_or_else(|| builder.default_value(ty), Ok)?;
    builder.write(place.clone(), value);
    builder.emit(StmtKind::Unspecified(place.clone(), why));
    Ok(place)
}

pub fn materialise(builder: &mut Builder, unknown: Unknown, ty: TypeId, span: Span) -> Checked<Value> {
    if let Some(scalar) = builder.cx.types.scalar(ty) {
        return arbitrary(builder, unknown, ty, scalar).map(Value::Scalar);
    }
    match unknown.held {
        _ if builder.cx.is_stub(ty) => Ok(Value::Constant(Default::default())),
        _ if !unknown.is_external() => {
            builder.cx.unsupported(span, "a lost wire that carries a string or a structure")
        }
        Some(held) if held.ty == ty => Ok(Value::Copy(held)),
        _ => havocked(builder, ty, None, unknown.why).map(Value::Copy),
    }
}
