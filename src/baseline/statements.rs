//! Quotes a place in the source with the statement around it. The place alone may be no more than an index or a keyword.

use crate::project::Project;
use crate::source::Sources;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use stc_grammar::ast::{Body, Ident, Pou, Stmt, StmtKind};
use stc_grammar::{FileId, Span};

pub(super) struct Statements<'a> {
    pub sources: &'a Sources,
    /// In each file: the simple statements, and the heads and conditions of the others, each with its index in `routines`.
    spans: FxHashMap<FileId, Vec<(Span, usize)>>,
    /// The names of the POUs, methods and actions.
    routines: Vec<String>,
    /// The condition that goes with each keyword `REPEAT`.
    untils: FxHashMap<Span, Span>,
}

impl<'a> Statements<'a> {
    pub fn of(project: &'a Project) -> Self {
        let (spans, routines, untils) = Default::default();
        let mut all = Self { sources: &project.sources, spans, routines, untils };
        project.unit.pous().into_iter().for_each(|(name, pou)| all.add_pou(name.as_str(), pou));
        all
    }

    fn add_pou(&mut self, name: &str, pou: &Pou) {
        // The name of an action that stc has made of a chart has a number, which may change.
        let inner =
            |own: &Ident| if own.name.starts_with("__") { name.into() } else { format!("{name}.{own}") };
        let actions = pou.actions.iter().map(|action| (inner(&action.name), &action.body));
        for (name, body) in actions.chain([(name.into(), &pou.body)]) {
            self.routines.push(name);
            if let Body::St(statements) = body {
                statements.iter().for_each(|stmt| self.add(stmt));
            }
        }
        pou.methods.iter().for_each(|method| self.add_pou(&inner(&method.name), method));
    }

    fn add(&mut self, stmt: &Stmt) {
        let mut spans = vec![stmt.span];
        match &stmt.kind {
            StmtKind::If { arms, .. } => spans.extend(arms.iter().map(|arm| arm.0.span)),
            StmtKind::Repeat { until, .. } => {
                spans.push(until.span);
                self.untils.insert(stmt.span, until.span);
            }
            // The statements that are made from Instruction List or a drawing stand apart from their values.
            StmtKind::Assign { target, value, .. } if !holds(stmt.span, value.span) => {
                spans.extend([target.span, value.span]);
            }
            _ => {}
        }
        spans
            .into_iter()
            .for_each(|span| self.spans.entry(span.file).or_default().push((span, self.routines.len() - 1)));
        stmt.inner().for_each(|inner| self.add(inner));
    }

    /// The smallest statement that holds a place.
    fn around(&self, place: Span) -> Option<(Span, usize)> {
        let around = self.spans.get(&place.file).into_iter().flatten().filter(|it| holds(it.0, place));
        around.min_by_key(|it| it.0.range().len()).copied()
    }

    /// The POU, method or action that holds a place. It is empty outside their code.
    pub fn routine(&self, place: Span) -> &str {
        self.around(place).map_or("", |it| &self.routines[it.1])
    }

    /// On one line. A place that is only a part of its statement is marked, as in `y := table[«i»]`.
    pub fn quote(&self, place: Span) -> String {
        let text = |span: Span| self.sources.file(span.file).text.get(span.range()).unwrap_or_default();
        let quoted = match (self.untils.get(&place), self.around(place)) {
            (Some(&until), _) => format!("{} … UNTIL {}", text(place), text(until)),
            (None, Some((whole, _))) if whole != place => {
                let (before, after) =
                    (Span { end: place.start, ..whole }, Span { start: place.end, ..whole });
                format!("{}«{}»{}", text(before), text(place), text(after))
            }
            (None, _) => text(place).into(),
        };
        quoted.split_whitespace().join(" ")
    }
}

fn holds(whole: Span, part: Span) -> bool {
    whole.file == part.file && whole.start <= part.start && part.end <= whole.end
}
