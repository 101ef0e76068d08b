//! What `stc diff` found, in every form.

mod blame;
mod changes;
mod html;
pub mod json;
pub mod text;

use super::replay::{Watch, run_command};
use super::{File, PAGE, file_stems, story, trace};
use crate::project::Project;
use crate::stimulus;
use crate::value::counted;
use crate::verify;
use crate::verify::diff::{Decision, Difference, NEW, OLD, Outcome, Premises, SIDES, TERMINATION, Verdict};
use blame::FEW_LINES;
use changes::{Changes, Line};
use itertools::Itertools;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// A finished comparison. Each pair has the old version first.
pub struct Report {
    pub projects: [Project; 2],
    pub outcome: Outcome,
    pub assumptions: Vec<String>,
    /// The git revision that the old version is from.
    pub revision: Option<String>,
    /// Whether a replay needs the property file for its inputs.
    pub needs_properties: [bool; 2],
    pub changes: Changes,
    pub watchdog: u64,
    pub time: Duration,
}

impl Report {
    pub fn new(
        projects: [Project; 2],
        outcome: Outcome,
        assumptions: Vec<String>,
        needs_properties: [bool; 2],
        watchdog: u64,
        started: Instant,
    ) -> Self {
        let changes = if outcome.verdict() == Verdict::Different {
            Changes::between(&projects)
        } else {
            Changes::default()
        };
        Self {
            projects,
            outcome,
            assumptions,
            revision: None,
            needs_properties,
            changes,
            watchdog,
            time: started.elapsed(),
        }
    }

    fn title(&self, side: usize) -> String {
        let revision = self.revision.as_ref().filter(|_| side == OLD).map(|it| format!(" at {it}"));
        format!("{}{}", self.projects[side].title(), revision.unwrap_or_default())
    }

    /// Each difference with the name for its files. Those that need nothing unusual come first, and then the shortest.
    fn differences(&self) -> Vec<(&Decision, &Difference, String)> {
        let all = self.outcome.decisions.iter().zip(self.stems());
        let all = all.filter_map(|(decision, stem)| Some((decision, decision.difference.as_deref()?, stem)));
        all.sorted_by_key(|(_, it, _)| (!it.witness.needs.is_empty(), it.values.is_some(), it.witness.scans))
            .collect()
    }

    fn stems(&self) -> Vec<String> {
        file_stems(self.outcome.decisions.iter().map(|it| it.names[NEW].trim_matches(['<', '>']).to_owned()))
    }

    /// The names of the outputs that have a verdict, for each explanation.
    fn grouped(&self, verdict: Verdict) -> indexmap::IndexMap<&str, Vec<String>> {
        let mut groups = indexmap::IndexMap::<_, Vec<_>>::new();
        for decision in self.outcome.decisions.iter().filter(|it| it.verdict == verdict) {
            groups.entry(decision.explanation.as_str()).or_default().push(name(decision));
        }
        groups
    }

    fn changed_lines(&self, difference: &Difference) -> Vec<&Line> {
        let stop = difference
            .values
            .is_none()
            .then(|| self.projects[difference.side].sources.locate(difference.witness.failure.span));
        blame::lines(&self.changes, difference, stop.as_ref())
    }

    /// What the verdicts cover and rest on, each under a word.
    fn evidence(&self) -> Vec<(&'static str, String)> {
        let outcome = &self.outcome;
        let mut lines = Vec::from([OLD, NEW].map(|side| (SIDES[side], self.title(side))));
        let controllers =
            outcome.controllers.iter().map(|pair| pair.iter().dedup().map(|it| it.name()).join(" against "));
        lines.push(("target", controllers.format(", ").to_string()));
        for (side, word) in [(OLD, "only old"), (NEW, "only new")] {
            let lone = [
                ("free inputs", &outcome.lone_inputs[side]),
                ("outputs, not compared", &outcome.lone_outputs[side]),
            ];
            let lone = lone.into_iter().filter(|it| !it.1.is_empty());
            lines.extend(
                lone.map(|(what, names)| (word, format!("{what}: {}", story::listed(names.iter(), ", ")))),
            );
        }
        for (word, all, advice) in [
            (
                "provided",
                &outcome.conditions,
                "; to vouch for that, list those lines and POUs under `accept`",
            ),
            ("accepts", &outcome.accepted, ""),
        ] {
            let texts = [OLD, NEW].into_iter().flat_map(|side| {
                all[side].iter().map(move |it| story::condition(it, &self.projects[side].sources))
            });
            let texts = texts.unique().collect_vec();
            lines.extend(
                (!texts.is_empty())
                    .then(|| (word, format!("{}{advice}", story::listed(texts.iter(), ", and ")))),
            );
        }
        let Premises { constants, without_body, shared_accesses } = &outcome.premises;
        let listed = |names: &[String]| (!names.is_empty()).then(|| story::listed(names.iter(), ", "));
        let premises = [
            listed(constants).map(|names| format!("nothing outside writing {names}")),
            listed(without_body).map(|names| format!("both versions getting the same from {names}, which they use alike")),
            shared_accesses.then(|| {
                "no harm from the indices and pointers that both versions use alike; `stc verify` checks those".into()
            }),
        ];
        lines.extend(premises.into_iter().flatten().map(|text| ("rests on", text)));
        lines.extend(self.assumptions.iter().map(|text| ("assumes", text.clone())));
        lines
    }

    /// `1 different, 4 equivalent`
    fn tally(&self) -> String {
        let outputs = || {
            self.outcome
                .decisions
                .iter()
                .filter(|it| it.names[NEW] != TERMINATION || it.verdict != Verdict::Equivalent)
        };
        let words = [
            (Verdict::Different, "different"),
            (Verdict::Unknown, "undecided"),
            (Verdict::Equivalent, "equivalent"),
        ];
        let counts =
            words.map(|(verdict, word)| (outputs().filter(|it| it.verdict == verdict).count(), word));
        counts
            .into_iter()
            .filter(|it| it.0 > 0)
            .map(|(count, word)| format!("{} {word}", crate::value::grouped(count as u64)))
            .join(", ")
    }

    fn replay_command(&self, difference: &Difference, side: usize, table: &Path) -> String {
        let (project, replay) = (&self.projects[side], &difference.replays[side]);
        let properties = project.settings.properties.as_ref().filter(|_| self.needs_properties[side]);
        let (properties, entry) =
            (properties.map(|it| it.display().to_string()), project.settings.entry.clone());
        let watch = Watch { properties, property: None, place: None, entry, watchdog: self.watchdog };
        run_command(project, watch, replay.controller, replay.file_order, table)
    }

    /// The page, and for each difference a table of inputs for each version and the waves.
    pub fn page_and_witnesses(&self, folder: &Path) -> io::Result<Vec<File>> {
        let mut files = vec![(folder.join(PAGE), html::report(self, folder).into_bytes())];
        for (_, difference, stem) in self.differences() {
            let [old, new, waves] = witness_paths(&stem, folder);
            for (path, replay) in [old, new].into_iter().zip(&difference.replays) {
                files.push((path, stimulus::write(&replay.stimulus, replay.scans)?));
            }
            files
                .extend(difference.witness.trace.as_ref().map(trace::vcd).transpose()?.map(|it| (waves, it)));
        }
        Ok(files)
    }

    /// The files that would hold the witnesses that there are not. An earlier run may have left them.
    pub fn absent_witnesses(&self, folder: &Path) -> Vec<PathBuf> {
        let stems = self.outcome.decisions.iter().zip(self.stems()).filter(|it| it.0.difference.is_none());
        stems.flat_map(|(_, stem)| witness_paths(&stem, folder)).collect()
    }
}

fn witness_paths(stem: &str, folder: &Path) -> [PathBuf; 3] {
    ["old.csv", "new.csv", "vcd"].map(|extension| folder.join(format!("{stem}.{extension}")))
}

/// A verdict's word, and the verdict of `verify` whose colour it has.
fn look(verdict: Verdict) -> (&'static str, verify::Verdict) {
    match verdict {
        Verdict::Equivalent => ("EQUIVALENT", verify::Verdict::Safe),
        Verdict::Unknown => ("UNKNOWN", verify::Verdict::Unknown),
        Verdict::Different => ("DIFFERENT", verify::Verdict::Violation),
    }
}

fn name(Decision { names: [old, new], .. }: &Decision) -> String {
    let last = |name: &str| name.rsplit('.').next().map(str::to_lowercase);
    match new.as_str() {
        TERMINATION => "termination".into(),
        _ if last(old) == last(new) => new.clone(),
        _ => format!("{new} (was {old})"),
    }
}

fn headline(decision: &Decision, Difference { witness, values, side, .. }: &Difference) -> String {
    let what = match values {
        Some([old, new]) => format!(
            "{old} in the old version and {new} in the new, after {}",
            story::moment(witness.scans, witness.tick)
        ),
        None => format!(
            "in the {} version alone, {}",
            SIDES[*side],
            story::stop(&witness.failure, witness.scans, witness.tick)
        ),
    };
    format!("{}: {what}", name(decision))
}

fn method(decision: &Decision, difference: &Difference) -> String {
    format!(
        "{}; confirmed by replaying {} on both versions",
        decision.explanation,
        counted(difference.witness.scans, "scan")
    )
}
