//! What stc found, in every form that people and other tools read. Each form is returned as data.

mod baseline;
pub mod cover;
pub mod diagnostics;
pub mod diff;
mod excerpt;
pub mod findings;
pub mod html;
pub mod json;
pub mod junit;
mod replay;
pub mod sarif;
pub mod sarif_diagnostics;
pub mod story;
pub mod tested;
pub mod text;
mod timeline;
pub mod trace;

pub use excerpt::{head, printable};
pub use replay::shell_command;

use crate::ir::Program;
use crate::project::{Coverage, Project};
use crate::props::{Property, Spec};
use crate::simulate::Failure;
use crate::stimulus;
use crate::verify::{Decision, Outcome, Verdict, Witness};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use stc_grammar::Span;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// The most diagnostics that are shown unless more are asked for.
pub const DIAGNOSTICS: usize = 50;

/// The name of the page among the files of a report.
pub const PAGE: &str = "report.html";

/// A file's path and content.
pub type File = (PathBuf, Vec<u8>);

/// A finished verification, with all that its reports draw on.
pub struct Report {
    pub project: Project,
    pub spec: Arc<Spec>,
    pub program: Program,
    pub outcome: Outcome,
    pub coverage: Option<Coverage>,
    pub time: Duration,
    pub watchdog: u64,
    /// `None` where ESBMC decided nothing.
    pub solver_version: Option<String>,
    /// The results that are known already.
    pub baseline: Option<Vec<crate::baseline::Entry>>,
}

/// A property with its verdict.
pub struct Decided<'a> {
    pub property: &'a Property,
    pub decision: &'a Decision,
}

/// Why and when a simulation ended early.
pub struct Stop<'a> {
    pub failure: &'a Failure,
    pub scan: u64,
    /// Nanoseconds between scans.
    pub tick: i64,
    pub property: Option<&'a Property>,
}

/// Whether text for a terminal may hold colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colours {
    On,
    Off,
}

impl Colours {
    pub fn paint(self, style: anstyle::Style, text: &str) -> String {
        if self == Self::On { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }
}

impl Report {
    pub fn decided(&self) -> impl Iterator<Item = Decided<'_>> {
        let pairs = self.spec.properties.iter().zip(&self.outcome.properties);
        pairs.map(|(property, decision)| Decided { property, decision })
    }

    /// In the order of the property file, except that a failure which needs something unusual follows the other failures.
    pub fn decided_by_credibility(&self) -> Vec<Decided<'_>> {
        let needs =
            |decided: &Decided| decided.decision.witness.as_ref().map(|witness| !witness.needs.is_empty());
        let mut failures = self.decided().filter(|it| needs(it).is_some()).sorted_by_key(needs);
        self.decided()
            .filter_map(|it| if needs(&it).is_some() { failures.next() } else { Some(it) })
            .collect()
    }

    /// The name for the witness files of each property, of each latent hang, and then of each further finding.
    pub fn stems(&self) -> Vec<String> {
        let properties = self.spec.properties.iter().map(|property| property.id.clone());
        let latent = self.outcome.latent.iter().map(|latent| format!("latent-{}", latent.pou));
        let further = self.further_findings().into_iter().map(|finding| finding.stem(&self.project.sources));
        file_stems(properties.chain(latent).chain(further))
    }

    /// In the order of [`Self::stems`].
    pub fn witnesses(&self) -> impl Iterator<Item = Option<&Witness>> {
        let decided = self.outcome.properties.iter().map(|decision| decision.witness.as_ref());
        decided
            .chain(self.outcome.latent.iter().map(|latent| Some(&latent.witness)))
            .chain(self.further_findings().into_iter().map(|it| Some(it.witness)))
    }

    /// The page, and the witness files that it links to.
    pub fn page_and_witnesses(&self, folder: &Path) -> io::Result<Vec<File>> {
        let mut files = vec![(folder.join(PAGE), html::report(self, folder).into_bytes())];
        for (stem, witness) in self.stems().iter().zip(self.witnesses()) {
            let Some(witness) = witness else { continue };
            files.push((
                folder.join(format!("{stem}.csv")),
                stimulus::write(&witness.stimulus, witness.scans)?,
            ));
            if let Some(trace) = &witness.trace {
                files.push((folder.join(format!("{stem}.vcd")), trace::vcd(trace)?));
            }
        }
        Ok(files)
    }

    /// The files that would hold the witnesses that there are not. An earlier run may have left them.
    pub fn absent_witnesses(&self, folder: &Path) -> Vec<PathBuf> {
        let stems = self.stems().into_iter().zip(self.witnesses()).filter(|(_, witness)| witness.is_none());
        stems.flat_map(|(stem, _)| witness_paths(&stem, folder)).collect()
    }

    /// One test for each property.
    pub fn junit(&self) -> String {
        let title = self.project.title();
        let case = |Decided { property, decision }| junit::Case {
            group: title.clone(),
            name: property.id.clone(),
            time: decision.time,
            ending: match decision.verdict {
                Verdict::Safe => junit::Ending::Passed,
                Verdict::Violation => junit::Ending::Failed,
                Verdict::Unknown => junit::Ending::Error,
            },
            message: format!(
                "{}: {}; {}",
                property.statement,
                story::headline(decision),
                story::method(decision)
            ),
        };
        junit::document("stc verify", &self.decided().map(case).collect_vec())
    }

    /// `written at plant.st:21, 40`, or in a project of one file `written at lines 21, 40`
    fn writers(&self, spans: &[Span]) -> String {
        let sources = &self.project.sources;
        let lines = spans.iter().map(|span| (span.file, sources.file(span.file).line(span.start as usize)));
        let lines = lines.sorted().dedup().collect_vec();
        let in_file = |lines: &[(_, usize)]| {
            let numbers = story::listed(lines.iter().map(|it| it.1), ", ");
            match self.project.files().exactly_one().is_ok_and(|(only, _)| only == lines[0].0) {
                true => format!("line{} {numbers}", if lines.len() > 1 { "s" } else { "" }),
                false => format!("{}:{numbers}", sources.file(lines[0].0).name),
            }
        };
        let places = lines.chunk_by(|a, b| a.0 == b.0).map(in_file).collect_vec();
        match places.is_empty() {
            true => "not written by the code that the tasks run".into(),
            false => format!("written at {}", story::listed(places.iter(), "; ")),
        }
    }
}

/// The files that a report on these properties may write or remove. Latent hangs and findings, which add more, come later.
pub fn page_and_witness_paths(spec: &Spec, folder: &Path) -> Vec<PathBuf> {
    let stems = file_stems(spec.properties.iter().map(|property| property.id.clone()));
    stems.iter().flat_map(|stem| witness_paths(stem, folder)).chain([folder.join(PAGE)]).collect()
}

fn witness_paths(stem: &str, folder: &Path) -> [PathBuf; 2] {
    ["csv", "vcd"].map(|extension| folder.join(format!("{stem}.{extension}")))
}

/// Users' names as names of files: none leaves its folder, and no two clash on any file system.
pub fn file_stems(names: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let stem = |(index, name): (usize, String)| {
        let is_plain = |(at, c): (usize, char)| c.is_alphanumeric() || c == '_' || at > 0 && "-.".contains(c);
        let mut stem: String = name
            .char_indices()
            .take_while(|it| it.0 < 120)
            .map(|it| if is_plain(it) { it.1 } else { '_' })
            .collect();
        while stem.is_empty() || !taken.insert(stem.to_lowercase()) {
            stem += &format!("_{}", index + 1);
        }
        stem
    };
    names.into_iter().enumerate().map(stem).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn file_stems_stay_in_their_folder_and_differ() {
        let names = ["P1", "../p 1", "..\\P/1", "p1", "", "1.2-a"].map(String::from);
        assert_eq!(super::file_stems(names), ["P1", "_._p_1", "_._P_1_3", "p1_4", "_5", "1.2-a"]);
    }
}
