//! `report.html`: the branches that need a look, and the source with each line in the colour of its branch.

use super::suite::Suite;
use super::{CoverReport, Entry, Status, stop_word, tally};
use crate::report::html::page;
use crate::report::{head, sarif, story};
use crate::source;
use crate::verify::Witness;
use itertools::Itertools;
use maud::{Markup, html};
use stc_grammar::{FileId, Span};

const LINE_WIDTH: usize = 200;

/// The class of the style sheet that gives a status its colour.
fn tone(status: Status) -> &'static str {
    match status {
        Status::Dormant | Status::Rare => "latent",
        Status::Unknown => "unknown",
        Status::Dead => "violation",
        Status::Reached => "safe",
    }
}

fn badge(status: Status) -> Markup {
    html! { span.badge.(tone(status)) { (status.name().to_uppercase()) } }
}

impl CoverReport {
    pub(super) fn html(&self, entries: &[Entry], suite: &Suite) -> String {
        let (title, stops) = (self.project.title(), self.further_stops(entries));
        let files = entries.iter().into_group_map_by(|entry| entry.branch.span.file);
        let table = |witness: &Witness| {
            html! {
                @if let Some(name) = suite.name(witness) { p.quiet { "The inputs are in " a href=(sarif::uri(name)) { (name) } "." } }
            }
        };
        let card = |entry: &Entry| {
            html! {
                section.finding.(tone(entry.status)) {
                    h2 { (badge(entry.status)) " " (entry.headline()) }
                    (self.link(entry.branch.span))
                    @for note in self.notes(entry) { p { (note) } }
                    @if let Some(way) = entry.way { (table(&way.witness)) }
                }
            }
        };
        let body = html! {
            header.banner.(tone(entries.first().map_or(Status::Reached, |entry| entry.status))) {
                p.eyebrow { "Branches of " (title) }
                h1 { (tally(entries)) }
                p.lead {
                    "Target " (self.project.choice) "."
                    @if let Some(coverage) = &self.coverage { " The tasks reach " (story::coverage(coverage)) "." }
                }
            }
            @for warning in &self.outcome.warnings { p.warning { strong { "Warning: " } (warning) } }
            @for entry in entries.iter().filter(|it| it.status == Status::Dormant) { (card(entry)) }
            @for (failure, witness) in stops {
                section.finding.violation {
                    h2 { span.badge { (stop_word(failure)) } " " (story::stop(failure, witness.scans, witness.tick)) }
                    (self.link(failure.span))
                    p { (story::label(failure)) }
                    @for note in self.cause(witness) { p { (note) } }
                    (table(witness))
                }
            }
            @for entry in entries.iter().filter(|it| matches!(it.status, Status::Rare | Status::Unknown | Status::Dead)) { (card(entry)) }
            section {
                h2 { "Source" }
                p { @for status in Status::OF_BRANCHES { (badge(status)) " " } }
                @for (file, own) in files.iter().sorted_by_key(|it| it.0) { (self.listing(*file, own)) }
            }
            footer { (crate::NAME_AND_VERSION) (format!(", {:.2} s", self.time.as_secs_f64())) }
        };
        page(&format!("Branches of {title}"), &body)
    }

    fn link(&self, span: Span) -> Markup {
        let location = self.project.sources.locate(span);
        html! { p.place {
            a href=(format!("#f{}-{}", span.file.0, location.line)) { code { (location) } }
            @if let Some(element) = &location.element { " (" (element) ")" }
        } }
    }

    /// A line has the colour of the innermost arm around it, or of the gravest arm that starts on it.
    fn listing(&self, id: FileId, entries: &[&Entry]) -> Markup {
        let file = self.project.sources.file(id);
        let lines = source::lines(&file.text).collect_vec();
        let mut owners: Vec<Option<&Entry>> = vec![None; file.line_starts().len() + 1];
        let first = |entry: &Entry| file.line(entry.branch.span.range().start);
        for &entry in entries
            .iter()
            .filter(|it| it.status != Status::Rare)
            .sorted_by_key(|it| std::cmp::Reverse(it.branch.span.range().len()))
        {
            let last = file.line(entry.branch.span.range().end.saturating_sub(1));
            owners.iter_mut().take(last + 1).skip(first(entry)).for_each(|owner| *owner = Some(entry));
        }
        entries.iter().rev().for_each(|&entry| owners[first(entry)] = Some(entry));
        let hint = |entry: &Entry| {
            let trigger = entry.way.map(|way| format!("; trigger: {}", story::trigger(&way.witness)));
            format!("{}: {}{}", entry.status.name(), entry.headline(), trigger.unwrap_or_default())
        };
        html! {
            details open[entries.iter().any(|it| it.status != Status::Reached)] {
                summary { (file.name) }
                div.scrolls tabindex="0" { ol.listing {
                    @for ((number, line), owner) in (1..).zip(lines).zip(&owners[1..]) {
                        li id=(format!("f{}-{number}", id.0))
                            class=[owner.map(|it| format!("toned {}", tone(it.status)))]
                            title=[owner.filter(|it| first(it) == number).map(hint)] { (head(line, LINE_WIDTH)) }
                    }
                } }
            }
        }
    }
}
