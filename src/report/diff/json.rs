//! A comparison for scripts. `docs/diff.md` lists its fields.

use super::Report;
use crate::report::json::{add_triggers, conditions, seconds, witness};
use crate::simulate::{Stimulus, Wave};
use crate::value::Value;
use crate::verify::diff::{Decision, NEW, OLD, SIDES, TERMINATION, Verdict};
use serde_json::{Value as Json, json};

const MOST_LINES: usize = 200;
/// The last changes of each value.
const MOST_CHANGES: usize = 200;

pub fn report(report: &Report) -> Json {
    let outcome = &report.outcome;
    let is_termination = |it: &&Decision| it.names[NEW] == TERMINATION;
    let outputs =
        outcome.decisions.iter().filter(|it| !is_termination(it) || it.verdict != Verdict::Equivalent);
    let mut all = json!({
        "format_version": "1",
        "verdict": outcome.verdict(),
        "time_s": seconds(report.time),
        "termination": outcome.decisions.iter().find(is_termination).map(|it| it.verdict),
        "controllers": outcome.controllers,
        "revision": report.revision,
        "assumptions": report.assumptions,
        "rests_on": outcome.premises,
        "warnings": outcome.warnings,
        "versions": { "stc": crate::VERSION },
    });
    all["outputs"] = outputs.map(|decision| output(report, decision)).collect();
    for (side, project) in report.projects.iter().enumerate() {
        all[SIDES[side]] = json!({
            "sources": project.title(),
            "target": project.choice.target,
            "only_inputs": outcome.lone_inputs[side],
            "only_outputs": outcome.lone_outputs[side],
            "conditions": conditions(&outcome.conditions[side], &project.sources),
            "accepted": conditions(&outcome.accepted[side], &project.sources),
        });
    }
    all
}

fn output(report: &Report, decision: &Decision) -> Json {
    let mut entry = json!({
        "name": decision.names[NEW],
        "old_name": decision.names[OLD],
        "verdict": decision.verdict,
        "method": decision.method,
        "explanation": decision.explanation,
        "witness": null,
    });
    let Some(difference) = &decision.difference else { return entry };
    entry["witness"] = witness(&difference.witness, &report.projects[difference.side].sources);
    entry["witness"]["stops_in"] = json!(difference.values.is_none().then_some(SIDES[difference.side]));
    for (side, replay) in difference.replays.iter().enumerate() {
        let waves = difference.witness.trace.as_ref().filter(|_| difference.values.is_some());
        entry["witness"][SIDES[side]] = json!({
            "target": replay.controller,
            "scans": replay.scans,
            "table": table(&replay.stimulus, replay.scans),
            "value": difference.values.as_ref().map(|values| values[side].to_json()),
            "values": waves.map(|trace| changes(&trace.waves[side])),
        });
    }
    let lines = report.changed_lines(difference).into_iter().take(MOST_LINES);
    entry["changes"] = lines
        .map(|it| json!({ "version": SIDES[it.side], "file": it.file, "line": it.line, "text": it.text, "part": it.part }))
        .collect();
    difference.triggers.iter().for_each(|triggers| add_triggers(&mut entry, triggers));
    entry
}

fn table(stimulus: &Stimulus<String, Value>, scans: u64) -> Option<String> {
    String::from_utf8(crate::stimulus::write(stimulus, scans).ok()?).ok()
}

fn changes(wave: &Wave) -> Json {
    let last = &wave.changes[wave.changes.len().saturating_sub(MOST_CHANGES)..];
    last.iter().map(|(scan, value)| json!({ "from_scan": scan, "value": value.to_json() })).collect()
}
