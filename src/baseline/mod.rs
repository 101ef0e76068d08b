//! A baseline lists the results that a project knows of, so that only new ones fail its CI. It changes no verdict.
//!
//! A result is known by its check, the names of its file and its POU, and the text of its statement, and never by its line.

pub mod codes;
mod file;
mod statements;

pub use file::{read, write};

use crate::props::{Kind, Property};
use crate::report::{Decided, Report};
use crate::verify::{Place, Status, Verdict};
use itertools::Itertools;
use sha2::{Digest, Sha256};
use statements::Statements;
use stc_grammar::Span;

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub kind: EntryKind,
    /// The run-time check, the id of the property, or the POU with a latent hang.
    pub rule: String,
    /// Without its folders.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub file: String,
    /// The POU, method or action that holds the statement.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub within: String,
    /// The failing statement, or what the property claims.
    pub code: String,
    /// The user's own remark, which an update keeps.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EntryKind {
    Violation,
    /// This and the following are listed only so that code scanning can tell which are new.
    Possible,
    Unknown,
    Latent,
}

impl Entry {
    /// Spaces and the case of letters do not count.
    fn digest(&self) -> String {
        let plain = |text: &str| text.split_whitespace().collect::<String>().to_lowercase();
        let key = [&format!("{:?}", self.kind), &self.rule, &self.file, &self.within, &self.code]
            .map(|it| plain(it))
            .join("\n");
        format!("{:.32x}", Sha256::digest(key))
    }
}

/// Which result of a report is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// By its index among the properties.
    Property(usize),
    Finding(crate::ir::RuntimeCheck, Span),
    /// By its index among the latent hangs.
    Latent(usize),
}

pub struct Item {
    pub subject: Subject,
    pub span: Option<Span>,
    pub entry: Entry,
    /// It differs between equal statements of one POU, by their order.
    pub fingerprint: String,
    /// `None` without a baseline.
    pub is_known: Option<bool>,
}

/// The results of a report, beside its baseline if it has one.
#[derive(Default)]
pub struct Comparison {
    pub items: Vec<Item>,
    /// The known violations whose places are undecided this time.
    undecided: Vec<Entry>,
    /// The other entries of the baseline that nothing matches.
    pub gone: Vec<Entry>,
}

impl Comparison {
    pub fn of(report: &Report) -> Self {
        let (mut items, mut seen) = (Vec::new(), rustc_hash::FxHashMap::<String, usize>::default());
        let mut left = report.baseline.iter().flatten().rev().into_group_map_by(|entry| entry.digest());
        let statements = &Statements::of(&report.project);
        for (subject, span, mut entry) in results(report, statements) {
            let digest = entry.digest();
            let known = left.get_mut(&digest).and_then(Vec::pop);
            entry.note = known.and_then(|known| known.note.clone());
            let count = seen.entry(digest.clone()).and_modify(|count| *count += 1).or_insert(1);
            let (fingerprint, is_known) =
                (format!("{digest}:{count}"), report.baseline.as_ref().map(|_| known.is_some()));
            items.push(Item { subject, span, entry, fingerprint, is_known });
        }
        let open = report.outcome.places.iter().filter(|place| is_undecided(place));
        let open =
            open.map(|place| at(statements, EntryKind::Violation, place.check.name(), place.span).digest());
        let undecided = open.filter_map(|digest| left.get_mut(&digest)?.pop()).cloned().collect();
        let gone = left.into_values().flatten().cloned().sorted_by_cached_key(file::order).collect();
        Self { items, undecided, gone }
    }

    /// The item of a result. A run-time check that is violated stands for the finding that its witness shows.
    pub fn item(&self, report: &Report, subject: Subject) -> Option<&Item> {
        let subject = match subject {
            Subject::Property(index) => finding_of(report, index).unwrap_or(subject),
            _ => subject,
        };
        self.items.iter().find(|item| item.subject == subject)
    }

    pub fn violations(&self, are_known: bool) -> impl Iterator<Item = &Item> {
        self.items
            .iter()
            .filter(move |it| it.entry.kind == EntryKind::Violation && it.is_known == Some(are_known))
    }

    /// What an updated baseline holds. A known violation stays until it is proved or its statement is gone.
    pub fn entries(&self) -> Vec<Entry> {
        self.items.iter().map(|item| &item.entry).chain(&self.undecided).cloned().collect()
    }
}

impl Report {
    /// The verdict that the exit status follows. With a baseline the known violations do not count, but a new one could
    /// hide at any place that is undecided.
    pub fn gate(&self) -> Verdict {
        if self.baseline.is_none() {
            self.outcome.verdict()
        } else if Comparison::of(self).violations(false).next().is_some() {
            Verdict::Violation
        } else if self.outcome.properties.iter().any(|it| it.verdict == Verdict::Unknown)
            || self.outcome.verdict() == Verdict::Violation
                && (self.outcome.lacks_places || self.outcome.places.iter().any(is_undecided))
        {
            Verdict::Unknown
        } else {
            Verdict::Safe
        }
    }
}

fn is_undecided(place: &Place) -> bool {
    matches!(place.status, Status::Unknown | Status::Conditional)
}

/// The finding that is the witness of a property, if that is a run-time check.
fn finding_of(report: &Report, property: usize) -> Option<Subject> {
    let is_check = matches!(report.spec.properties[property].kind, Kind::Runtime(_));
    let failure = &report.outcome.properties[property].witness.as_ref().filter(|_| is_check)?.failure;
    let violated =
        report.outcome.places.iter().filter(|it| it.status == Status::Violated && it.span == failure.span);
    let place =
        violated.min_by_key(|it| it.witness.as_ref().is_none_or(|own| own.failure.kind != failure.kind))?;
    Some(Subject::Finding(place.check, place.span))
}

/// Each result that is not SAFE, with its place and its entry.
fn results(report: &Report, statements: &Statements) -> Vec<(Subject, Option<Span>, Entry)> {
    let findings = report.outcome.places.iter().filter(|place| place.witness.is_some()).map(|place| {
        let kind = if place.status == Status::Violated { EntryKind::Violation } else { EntryKind::Possible };
        (
            Subject::Finding(place.check, place.span),
            Some(place.span),
            at(statements, kind, place.check.name(), place.span),
        )
    });
    let open = report
        .decided()
        .enumerate()
        .filter(|(index, it)| it.decision.verdict != Verdict::Safe && finding_of(report, *index).is_none());
    let properties = open.map(|(index, Decided { property, decision })| {
        let kind =
            if decision.verdict == Verdict::Violation { EntryKind::Violation } else { EntryKind::Unknown };
        let failure = decision.witness.as_ref().map(|witness| witness.failure.span);
        let entry = match (property.comment(), failure) {
            // The id of an assertion that has no name holds its line.
            (Some(comment), _) => at(statements, kind, property.kind.name(), comment),
            (None, Some(span)) if matches!(property.kind, Kind::Runtime(_)) => {
                at(statements, kind, &property.id, span)
            }
            (None, _) => Entry {
                kind,
                rule: property.id.clone(),
                file: String::new(),
                within: String::new(),
                code: claim(property),
                note: None,
            },
        };
        (Subject::Property(index), failure.or(property.span), entry)
    });
    let latent = report.outcome.latent.iter().enumerate().map(|(index, latent)| {
        let span = latent.witness.failure.span;
        (Subject::Latent(index), Some(span), at(statements, EntryKind::Latent, &latent.pou, span))
    });
    findings.chain(properties).chain(latent).collect()
}

/// What a property claims, without the line at which an assertion stands.
fn claim(property: &Property) -> String {
    let parts =
        property.statement.split_once(": ").filter(|_| matches!(property.kind, Kind::Assertion { .. }));
    parts.map_or(&*property.statement, |parts| parts.1).into()
}

/// The entry for a result at a place in the source.
fn at(statements: &Statements, kind: EntryKind, rule: &str, span: Span) -> Entry {
    let file = statements.sources.file(span.file).name.rsplit(['/', '\\']).next().unwrap_or_default();
    Entry {
        kind,
        rule: rule.into(),
        file: file.into(),
        within: statements.routine(span).into(),
        code: statements.quote(span),
        note: None,
    }
}
