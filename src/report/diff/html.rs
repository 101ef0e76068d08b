//! A comparison as one page.

use super::{Report, headline, look, method, witness_paths};
use crate::report::html::{all_triggers, diagram, listing, page};
use crate::report::{printable, story};
use crate::verify::diff::{Decision, Difference, NEW, OLD, Verdict};
use maud::{Markup, html};
use std::path::Path;

/// The differences that get a timing diagram, and the changed lines of each.
const DRAWN: usize = 20;
const MOST_LINES: usize = 60;

fn tone(verdict: Verdict) -> String {
    story::verdict(look(verdict).1).to_lowercase()
}

fn badge(verdict: Verdict) -> Markup {
    html! { span.badge.(tone(verdict)) { (look(verdict).0) } }
}

pub fn report(report: &Report, folder: &Path) -> String {
    let (verdict, title) =
        (report.outcome.verdict(), format!("{} and {}", report.title(OLD), report.title(NEW)));
    let body = html! {
        header.banner.(tone(verdict)) {
            p.eyebrow { "Comparison of " (title) }
            h1 { (look(verdict).0) }
            p.lead { (report.tally()) }
        }
        @for warning in &report.outcome.warnings { p.warning { strong { "Warning: " } (warning) } }
        @for (index, (decision, found, stem)) in report.differences().iter().enumerate() {
            section.finding.(tone(Verdict::Different)) id=(stem) {
                (difference(report, decision, found, index < DRAWN))
                h3 { "Replay" }
                @for (side, table) in witness_paths(stem, folder).iter().take(2).enumerate() {
                    @if let Some(revision) = report.revision.as_ref().filter(|_| side == OLD) {
                        p.quiet { "The first command needs a checkout of " code { (revision) } "." }
                    }
                    pre.command { (report.replay_command(found, side, table)) }
                }
            }
        }
        @for shown in [Verdict::Unknown, Verdict::Equivalent] {
            @for (explanation, names) in report.grouped(shown) {
                section.finding.(tone(shown)) { h2 { (badge(shown)) " " (explanation) } p { (names.join(", ")) } }
            }
        }
        section {
            h2 { "What was compared" }
            dl { @for (word, text) in report.evidence() { dt { (word) } dd { (text) } } }
        }
        footer { (crate::NAME_AND_VERSION) (format!(", {:.2} s", report.time.as_secs_f64())) }
    };
    page(&format!("{}: {title}", look(verdict).0), &body)
}

fn difference(report: &Report, decision: &Decision, difference: &Difference, is_drawn: bool) -> Markup {
    let (witness, lines) = (&difference.witness, report.changed_lines(difference));
    html! {
        h2 { (badge(Verdict::Different)) " " (headline(decision, difference)) }
        dl {
            dt { "Trigger" }
            dd { (story::trigger(witness)) @if let Some(text) = story::needs(witness) { div { "It " (text) "." } } }
            @if let Some(triggers) = &difference.triggers { (all_triggers(triggers)) }
            dt { "How it is known" }
            dd { (method(decision, difference)) }
        }
        @if difference.values.is_none() {
            h3 { "Where" }
            (listing::around(&report.projects[difference.side].sources, &witness.failure, 5))
        }
        @if !lines.is_empty() {
            h3 { "Changed lines" }
            pre.command { @for line in lines.iter().take(MOST_LINES) { (printable(&line.to_string())) "\n" } }
        }
        @if let Some(trace) = witness.trace.as_ref().filter(|trace| is_drawn && !trace.waves.is_empty()) {
            h3 { "Timing" }
            (diagram::draw(trace))
        }
    }
}
