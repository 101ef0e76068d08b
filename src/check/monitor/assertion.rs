//! Properties of kind `assertion`. Each leaves a mark when its statement is lowered, and gets its code
//! once the configuration is known, since its expression may name any instance.

use super::become_observer;
use super::names::take_named;
use super::observe::observe;
use crate::analysis::visit::rewrite;
use crate::check::declarations::ScopeId;
use crate::check::{Body, Builder, Checked, Checker, exposure};
use crate::ir::{Place, RoutineId, Stmt, StmtKind, Term};
use crate::props::{Anchor, Kind, Location, Spec, codes};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use stc_grammar::ast::{self, Expr};
use stc_grammar::{FileId, Span};
use std::path::Path;

#[derive(Default)]
pub(super) struct Assertions {
    /// The properties that wait for a statement on each line.
    lines: FxHashMap<(FileId, usize), Vec<usize>>,
    /// The property of each assertion in the code.
    comments: FxHashMap<Span, usize>,
    /// The routines in which each property's statement was found.
    found: FxHashMap<usize, Vec<(RoutineId, ScopeId, Span)>>,
}

fn assertions(spec: &Spec) -> impl Iterator<Item = (usize, &Expr, &Anchor)> {
    spec.properties.iter().enumerate().filter_map(|(index, property)| match &property.kind {
        Kind::Assertion { expression, location } => Some((index, expression, location)),
        _ => None,
    })
}

/// Comes before any code is lowered.
pub fn await_assertions(checker: &mut Checker) {
    for (index, _, anchor) in checker.options.spec.into_iter().flat_map(assertions) {
        match anchor {
            &Anchor::Comment(span) => _ = checker.monitors.assertions.comments.insert(span, index),
            Anchor::Line(location) => {
                if let Ok(file) = located_file(checker, location) {
                    checker.monitors.assertions.lines.entry((file, location.line)).or_default().push(index);
                }
            }
        }
    }
}

/// Lowers the code that only a visualisation calls, which may hold assertions too.
pub(super) fn request_asserting_code(checker: &mut Checker) {
    if !checker.monitors.assertions.comments.is_empty() {
        exposure::request_called_from_outside(checker);
    }
}

fn located_file(checker: &mut Checker, location: &Location) -> Checked<FileId> {
    let files = || checker.sources.files().filter(|&(id, _)| id != location.span.file);
    let mut found: Vec<_> = files().filter(|(_, file)| location.is_exactly_in(&file.name)).collect();
    if found.is_empty() {
        found.extend(files().filter(|(_, file)| location.is_in(&file.name)));
    }
    let error = match found[..] {
        [(file, _)] => return Ok(file),
        [] => codes::NO_STATEMENT
            .at(location.span, format!("no source file is called `{}`", location.file))
            .suggest(
                &location.file,
                files().filter_map(|(_, file)| Path::new(&file.name).file_name()?.to_str()),
            ),
        _ => codes::NO_STATEMENT
            .at(location.span, format!("several source files are called `{}`", location.file))
            .help(format!("write {}", found.iter().map(|(_, file)| format!("`{}`", file.name)).join(" or "))),
    };
    checker.fail(error)
}

pub(super) fn insert_assertions(checker: &mut Checker, spec: &Spec, named: &mut [Vec<Place>]) {
    let mut checks: FxHashMap<RoutineId, FxHashMap<usize, Vec<Stmt>>> = FxHashMap::default();
    // Code that is lowered from here on, because a property names it, gets no marks.
    let mut marks = std::mem::take(&mut checker.monitors.assertions).found;
    for (index, expression, anchor) in assertions(spec) {
        let found = marks.remove(&index).unwrap_or_default();
        if let (Anchor::Line(location), true) = (anchor, found.is_empty()) {
            let message =
                format!("no statement that runs begins on line {} of `{}`", location.line, location.file);
            checker.report(codes::NO_STATEMENT.at(location.span, message));
        }
        for (routine, scope, statement) in found {
            let mut body = Body::new(checker, scope, expression.span);
            become_observer(&mut body, Some(scope));
            body.attempt(|body| {
                let holds = observe(body, false, expression)?;
                body.out.push(Stmt { kind: StmtKind::Assert(index, holds), span: statement });
                Ok(())
            });
            named[index].extend(take_named(&mut body));
            let Builder { out, temporaries, .. } = body.builder;
            checker.routines[routine].locals.extend(temporaries);
            checks.entry(routine).or_default().insert(index, out);
        }
    }
    for (routine, checks) in checks {
        checker.routines[routine].body.iter_mut().for_each(|code| replace_marks(code, &checks));
    }
}

/// Marks the place of an assertion in the code, or of those on the line of this statement if it is the first there.
/// One text can become several routines, as that of a generic block does, and each gets its marks.
pub fn mark_assertions(body: &mut Body, stmt: &ast::Stmt) {
    let (span, awaited) = (stmt.span, &body.cx.monitors.assertions);
    let Some(routine) = body.routine else { return };
    let indices: Vec<usize> = if stmt.is_assertion() {
        awaited.comments.get(&span).into_iter().copied().collect()
    } else if awaited.lines.is_empty() {
        return;
    } else {
        let line = body.cx.sources.file(span.file).line(span.start as usize);
        let is_first = |index: &usize| {
            awaited.found.get(index).into_iter().flatten().all(|found| found.0 != routine && found.2 == span)
        };
        awaited.lines.get(&(span.file, line)).into_iter().flatten().copied().filter(is_first).collect()
    };
    for index in indices {
        let found = body.builder.cx.for_generating().monitors.assertions.found.entry(index).or_default();
        if found.iter().all(|found| found.0 != routine) {
            found.push((routine, body.scope, span));
        }
        body.builder.out.push(Stmt { kind: StmtKind::Assert(index, Term::bool(false)), span });
    }
}

fn replace_marks(code: &mut Vec<Stmt>, checks: &FxHashMap<usize, Vec<Stmt>>) {
    rewrite(code, &mut |stmt, out| match stmt.kind {
        StmtKind::Assert(index, _) if let Some(check) = checks.get(&index) => out.extend_from_slice(check),
        _ => out.push(stmt),
    });
}
