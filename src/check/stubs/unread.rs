//! Carrying on past errors, in a vendor's project.
//!
//! A routine whose code has an error becomes a call of a routine with no body, which is given all that the code could write:
//! its instance, its variables, and each global that it names, directly or through the POUs that it names. A variable whose
//! declaration has an error spoils the code that uses it. One whose initial value has an error starts as anything.

use super::reach::{Reached, globals_in_reach, names_in, pous_called_by, words, writable};
use super::stub::unused_stub_name;
use crate::check::declarations::{
    DeclId, Home, PROJECT, ScopeId, Surroundings, Symbol, VarId, made, without_own_prefix,
};
use crate::check::{Body, Builder, Checked, Checker, Failed, codes};
use crate::ir::{
    Arg, Call, Place, PouId, Routine, RoutineId, RoutineKind, StmtKind, Storage, TypeId, TypeKind,
    Unspecified, Variable,
};
use crate::source::SourceFile;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use stc_grammar::ast::{self, Name, Section};
use stc_grammar::{FileId, Span};
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Default)]
pub struct Unread {
    /// The files whose declarations are left out, each with the scope of its project, and the words in them.
    pub(super) files: Vec<(FileId, ScopeId)>,
    words: FxHashSet<Name>,
    /// The file of a global list is absent, so any name may be one of its variables.
    lacks_a_list: bool,
    /// What is taken as having no body.
    replaced: Vec<(String, Span)>,
    lost_names: usize,
    /// The names in each declaration, as far as they have been needed.
    pub(super) names_used: RefCell<FxHashMap<DeclId, Rc<[Name]>>>,
}

pub fn note_unread_file(checker: &mut Checker, file: FileId, around: &Surroundings) {
    checker.failed |= !checker.options.carries_on;
    let SourceFile { name, text, .. } = checker.sources.file(file);
    // TwinCAT names the file of a POU after it.
    match name.rsplit(['/', '\\']).next().and_then(|name| name.rsplit_once('.')) {
        Some((pou, extension)) if extension.eq_ignore_ascii_case("TcPOU") => {
            let span = Span::new(file, 0..0);
            let body =
                ast::Body::Unread(Box::new(codes::UNSUPPORTED.at(span, "this file is left out")), None);
            let pou = ast::Pou { body, ..ast::Pou::new(ast::PouKind::Function, ast::Ident::new(pou, span)) };
            checker.enter_failed(pou, around);
        }
        named => {
            checker.unread.files.push((file, around.scope));
            checker.unread.words.extend(words(text).chain(named.map(|(stem, _)| Name::new(stem))));
            let is_list = named.is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("TcGVL"));
            checker.unread.lacks_a_list |= is_list && text.is_empty();
        }
    }
}

/// Whether a file that is absent, or has a syntax error, may declare this name.
pub fn is_in_unread_file(checker: &Checker, name: &Name) -> bool {
    checker.unread.lacks_a_list || checker.unread.words.contains(name)
}

/// Does some work. Where the check carries on, its errors make it fail, but not yet the whole check.
pub fn contained<'a, T>(
    checker: &mut Checker<'a>,
    work: impl FnOnce(&mut Checker<'a>) -> Checked<T>,
) -> Checked<T> {
    let outer = enter_containment(checker);
    let result = work(checker);
    leave_containment(checker, outer).and(result)
}

fn enter_containment(checker: &mut Checker) -> Option<bool> {
    checker.options.carries_on.then(|| std::mem::take(&mut checker.failed))
}

fn leave_containment(checker: &mut Checker, outer: Option<bool>) -> Checked<()> {
    if outer.is_some_and(|outer| std::mem::replace(&mut checker.failed, outer)) {
        Err(Failed)
    } else {
        Ok(())
    }
}

fn must_carry_on(checker: &Checker) -> Checked<()> {
    if checker.options.carries_on { Ok(()) } else { Err(Failed) }
}

/// Whether the check carries on without knowing the members of a type, as when its base has an error.
pub fn is_unusable(checker: &mut Checker, ty: TypeId) -> bool {
    checker.options.carries_on
        && match *checker.types.kind(ty) {
            TypeKind::Array { element, .. } | TypeKind::OpenArray { element } => {
                is_unusable(checker, element)
            }
            TypeKind::Instance(pou) => contained(checker, |checker| checker.open_pou(pou)).is_err(),
            TypeKind::Struct { .. } => contained(checker, |checker| checker.fields(ty)).is_err(),
            _ => false,
        }
}

/// The type that `resolve` gives, if a variable can have it.
pub fn usable_type<'a>(
    checker: &mut Checker<'a>,
    resolve: impl FnOnce(&mut Checker<'a>) -> Checked<TypeId>,
) -> Checked<TypeId> {
    let ty = contained(checker, resolve)?;
    if is_unusable(checker, ty) { Err(Failed) } else { Ok(ty) }
}

/// Code uses a name that nothing declares. It may have meant any variable.
pub fn note_lost_name(checker: &mut Checker) {
    checker.unread.lost_names += 1;
}

fn title_of(checker: &Checker, routine: RoutineId) -> String {
    let Routine { ref name, owner, kind, .. } = checker.routines[routine];
    match owner.filter(|_| kind != RoutineKind::Body) {
        Some(owner) => format!("{}.{name}", checker.pous[owner].name),
        None => name.to_string(),
    }
}

pub fn replace_unread(checker: &mut Checker, routine: RoutineId) -> Checked<()> {
    must_carry_on(checker)?;
    let Routine { owner, span, .. } = checker.routines[routine];
    checker.unread.replaced.push((title_of(checker, routine), span));
    let replaced = Replaced::routine(checker, routine);
    // The code of a method may call any other of its block.
    let declared =
        owner.and_then(|owner| checker.pou_info(owner).syntax).or(checker.routine_info(routine).syntax);
    let seeds = declared.map(|pou| pou.name.name.clone()).into_iter().collect();
    checker.fill(routine, |body| {
        let locals = (0..).zip(&body.cx.routines[routine].locals);
        let locals = locals.filter(|(_, it)| it.storage != Storage::Temporary);
        let locals = locals.map(|(index, _)| Home::Local(routine, index)).collect_vec();
        let places = locals.into_iter().map(|home| writable(body, home)).flatten_ok().try_collect()?;
        let instance = owner.map(|_| body.this(span)).transpose()?.map(|this| this.place);
        keep_in_outs(body, routine)?;
        let mut reached = globals_in_reach(body, seeds);
        reached.pous = pous_called_by(body.cx.for_generating(), routine).unwrap_or(reached.pous);
        call_unread(body, replaced, instance, places, reached);
        Ok(())
    })
}

/// The code may keep the address of a VAR_IN_OUT.
fn keep_in_outs(body: &mut Body, routine: RoutineId) -> Checked<()> {
    for index in 0..body.cx.routines[routine].params as u32 {
        let home = Home::Local(routine, index);
        if body.cx.variable(home).storage == Storage::Reference {
            let place = body.home_place(home)?;
            body.emit(StmtKind::Keep(place));
        }
    }
    Ok(())
}

/// A method of `pou` that stands in for one which should replace `routine` and cannot.
pub fn unread_override(checker: &mut Checker, pou: PouId, routine: RoutineId) -> Checked<RoutineId> {
    if !checker.options.carries_on {
        checker.failed = true;
        return Ok(routine);
    }
    let (scope, span) = (checker.open_pou(pou)?, checker.pous[pou].span);
    let name = format!("{}__unread", checker.routines[routine].name);
    let method = checker.reserve_stand_in(&name, checker.source_name(routine), scope, span);
    let Routine { ref locals, params, result, kind, .. } = checker.routines[routine];
    let locals = locals[..params + usize::from(result.is_some())].to_vec();
    checker.routines[method] = Routine { locals, params, result, kind, ..checker.routines[method].clone() };
    replace_unread(checker, method).map(|()| method)
}

pub fn report_unread(checker: &mut Checker) {
    let replaced = std::mem::take(&mut checker.unread.replaced);
    if let Some(first) = replaced.iter().map(|it| it.1).min().filter(|_| !checker.failed) {
        let list = replaced.iter().map(|(name, _)| name.replace("__unread", "")).sorted().dedup().join(", ");
        checker.report(codes::TAKEN_AS_BODILESS.at(first, format!("taken as having no body: {list}")));
    }
}

/// Like [`contained`]. What failing work has emitted is dropped.
pub fn contained_code(body: &mut Body, work: impl FnOnce(&mut Body) -> Checked<()>) -> Checked<()> {
    let outer = enter_containment(body.cx.for_generating());
    let result = body.capture(work);
    let (mut code, ()) = leave_containment(body.cx.for_generating(), outer).and(result)?;
    body.out.append(&mut code);
    Ok(())
}

/// Lowers an assignment or a call. If it fails although all its variables are known, as when a library's block has
/// lost an input, only this statement is replaced. It may then write all the variables that it names.
pub fn simple_statement(
    body: &mut Body,
    stmt: &ast::Stmt,
    lower: impl FnOnce(&mut Body) -> Checked<()>,
) -> Checked<()> {
    if !body.cx.options.carries_on {
        return lower(body);
    }
    let lost_names = body.cx.unread.lost_names;
    if contained_code(body, lower).is_ok() {
        return Ok(());
    }
    let routine = body.routine.filter(|_| body.cx.unread.lost_names == lost_names).ok_or(Failed)?;
    let mut seeds = names_in(&stc_grammar::print::statements(std::slice::from_ref(stmt)));
    let mut places = Vec::new();
    for name in seeds.clone().iter().unique() {
        let symbol = body.cx.names.values(body.scope, name).next();
        match symbol {
            None if name.is("THIS") || name.is("SUPER") => return Err(Failed),
            None | Some(Symbol::Number(..)) => {}
            Some(Symbol::Var(var)) if !body.cx.var(var).awaits_type() => {
                seeds.extend(names_in(&body.cx.var(var).decl.spec.ty.to_string()));
                places.extend(writable_var(body, var)?);
            }
            Some(Symbol::Made(home)) => places.push(body.home_place(home)?),
            Some(_) => return Err(Failed),
        }
    }
    let reached = globals_in_reach(body, seeds);
    let (checker, span) = (body.builder.cx.for_generating(), stmt.span);
    checker.unread.replaced.push((format!("parts of {}", title_of(checker, routine)), span));
    let replaced = Replaced::routine(checker, routine);
    body.span = span;
    call_unread(body, replaced, None, places, reached);
    Ok(())
}

fn writable_var(body: &mut Body, var: VarId) -> Checked<Option<Place>> {
    body.cx.var_type(var)?;
    let home = body.cx.home(var).ok_or(Failed)?;
    writable(body, home)
}

/// The members and locals among the names in a declaration, as far as the code that is being lowered can reach them.
fn neighbours_named(body: &mut Body, scope: ScopeId, names: &[Name]) -> Vec<Place> {
    let mut places = Vec::new();
    let is_same_owner = body.cx.names.scopes[scope].owner.zip(body.owner);
    let has_this =
        is_same_owner.is_some_and(|(declarer, owner)| body.cx.is_a(owner, declarer).unwrap_or(false));
    for name in names.iter().unique() {
        let symbol = body.cx.names.values(scope, name).next();
        match symbol {
            Some(Symbol::Var(var)) if !body.cx.var(var).awaits_type() => {
                let is_near = match body.cx.var(var).home {
                    Some(Home::Member(..)) => has_this,
                    Some(Home::Local(routine, _)) => body.routine == Some(routine),
                    _ => false,
                };
                places.extend(is_near.then(|| writable_var(body, var).ok()).flatten().flatten());
            }
            None if has_this && name.is("THIS") => {
                places.extend(body.this(body.span).ok().map(|it| it.place))
            }
            _ => {}
        }
    }
    places
}

/// Stands in for the start of a variable whose declaration has an error. The POUs that it names may fault, and
/// write globals and the variables that it names.
pub fn start_unread(body: &mut Body, var: VarId, place: Option<&Place>) -> Checked<()> {
    must_carry_on(&body.cx)?;
    let decl = body.cx.var(var).decl;
    let init = decl.spec.init.as_ref().map(ToString::to_string).unwrap_or_default();
    super::tell_text(body, &init);
    let names = names_in(&format!("{} {init}", decl.spec.ty));
    let places = neighbours_named(body, body.cx.var(var).scope, &names);
    let reached = globals_in_reach(body, names);
    if !reached.pous.is_empty() || !reached.places.is_empty() || !places.is_empty() {
        call_unread(body, Replaced::start_of(&decl.name.name), None, places, reached);
    }
    place
        .into_iter()
        .for_each(|place| body.emit(StmtKind::Unspecified(place.clone(), Unspecified::External)));
    Ok(())
}

/// Stands in for a call of a method for which stc cannot make arguments.
pub fn call_as_unread(body: &mut Body, method: RoutineId, instance: &Place) {
    let owner = body.cx.routines[method].owner.and_then(|owner| body.cx.pou_info(owner).syntax);
    let reached = globals_in_reach(body, owner.map(|pou| pou.name.name.clone()).into_iter().collect());
    let (checker, span) = (body.builder.cx.for_generating(), body.builder.span);
    checker.unread.replaced.push((title_of(checker, method), span));
    let replaced = Replaced::routine(checker, method);
    call_unread(body, replaced, None, vec![instance.clone()], reached);
}

/// The names of some code that a routine with no body replaces: in the IR, and as the user knows it.
struct Replaced {
    name: String,
    source_name: Name,
}

impl Replaced {
    fn routine(checker: &Checker, routine: RoutineId) -> Self {
        Self { name: checker.routines[routine].name.to_string(), source_name: checker.source_name(routine) }
    }

    fn start_of(variable: &Name) -> Self {
        Self { name: format!("{variable}__start"), source_name: without_own_prefix(variable) }
    }
}

/// Calls a new routine with no body, which takes each of these places by reference, and then those that are `reached`.
fn call_unread(
    builder: &mut Builder,
    Replaced { name, source_name }: Replaced,
    instance: Option<Place>,
    mut places: Vec<Place>,
    reached: Reached,
) {
    places.extend(reached.places);
    let (span, owner) = (builder.span, builder.owner.filter(|_| instance.is_some()));
    let checker = builder.cx.for_generating();
    let name = unused_stub_name(checker, &format!("{name}__unread"));
    let routine = checker.reserve_stand_in(&name, source_name, PROJECT, span);
    let parameter = |(at, place): (usize, &Place)| Variable {
        storage: Storage::Reference,
        ..made(format!("__reached{at}"), place.ty, Section::InOut, span)
    };
    let stub = &mut checker.routines[routine];
    (stub.locals, stub.params, stub.owner) =
        (places.iter().enumerate().map(parameter).collect(), places.len(), owner);
    stub.kind = if owner.is_some() { RoutineKind::Method } else { RoutineKind::Function };
    (stub.is_unread, stub.names_addresses, stub.may_call) = (true, reached.names_addresses, reached.pous);
    let args = places.into_iter().map(Arg::InOut).collect();
    builder.emit(StmtKind::Call(Call { routine, instance, dynamic: false, args, result: None }));
}
