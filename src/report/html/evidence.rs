//! What the verdicts rest on: the target, the schedule, the inputs and the assumptions.

use crate::ir::Role;
use crate::report::{DIAGNOSTICS, Report, diagnostics, story};
use crate::value::{counted, grouped};
use maud::{Markup, html};

/// Names that are listed for one role.
const NAMES: usize = 300;

pub fn section(report: &Report) -> Markup {
    let (project, outcome) = (&report.project, &report.outcome);
    html! {
        section {
            h2 { "What the verdicts rest on" }
            dl {
                dt { "Target" }
                dd { (project.choice) }
                dt { "Schedule" }
                dd { (schedule(report)) }
                @if let Some(coverage) = &report.coverage {
                    dt { "The tasks reach" }
                    dd { (story::coverage(coverage)) }
                }
                @if outcome.has_no_inputs() { dt { "Inputs" } dd { "none" } }
                @for (role, names) in story::inputs_by_role(outcome) { (inputs(role, &names)) }
                dt { "Assumptions" }
                dd {
                    div { "Each run begins at a cold start." }
                    @for assumption in &outcome.assumptions { div { (assumption) } }
                }
                @if !project.diagnostics.is_empty() {
                    dt { "Compiler's remarks" }
                    dd {
                        @for diagnostic in project.diagnostics.iter().take(DIAGNOSTICS) {
                            div { (diagnostics::one_line(diagnostic, &project.sources)) }
                        }
                        (rest(project.diagnostics.len(), DIAGNOSTICS))
                    }
                }
            }
        }
    }
}

fn schedule(report: &Report) -> Markup {
    html! {
        @for slot in story::schedule(&report.program) {
            div {
                code { (slot.instance) }
                @if slot.program != slot.instance { " (" (slot.program) ")" }
                " runs " (slot.runs)
                @if let Some((task, priority)) = slot.task.zip(slot.priority) {
                    span.quiet { ", task " (task) ", priority " (priority) }
                }
            }
        }
    }
}

fn inputs(role: Role, names: &[&str]) -> Markup {
    let meaning = match role {
        Role::Free => "may take any value in any scan",
        Role::Writable => "may be overwritten from outside between scans",
        Role::Constant => "may start with any value, and then keep it",
        Role::Event => "may happen in any tick",
        Role::State => "taken to be out of reach from outside",
    };
    html! {
        dt { (counted(names.len() as u64, &format!("{} input", story::role(role)))) }
        dd {
            @for name in names.iter().take(NAMES) { code.chip { (name) } " " }
            (rest(names.len(), NAMES))
            div.quiet { (meaning) }
        }
    }
}

fn rest(total: usize, shown: usize) -> Markup {
    html! { @if total > shown { "and " (grouped((total - shown) as u64)) " more" } }
}
