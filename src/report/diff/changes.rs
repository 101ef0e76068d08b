//! The lines in which two versions differ.

use super::blame::words;
use crate::project::Project;
use crate::source;
use crate::verify::diff::{NEW, OLD};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffTag};
use stc_grammar::print;
use std::borrow::Cow;
use std::rc::Rc;
use std::time::{Duration, Instant};

/// After this long the comparison of the texts settles for coarser changes.
const MOST_TIME: Duration = Duration::from_secs(1);
/// A whole program may be on one line.
const LONGEST_LINE: usize = 400;
/// The lines under a condition that are looked at, which keeps the work linear.
const MOST_UNDER: usize = 200;

pub struct Line {
    /// The version that has it.
    pub side: usize,
    pub file: String,
    pub line: usize,
    pub text: String,
    /// The POU, action, step or transition that has it, where the source is XML and so does not show that.
    pub part: Option<String>,
    /// The variables, instances and steps that it sets, or that the lines under it do. They are in lower case.
    pub writes: Rc<[String]>,
    /// In a chart, the steps in which it runs, likewise.
    pub steps: Rc<[String]>,
}

/// Each entry holds some lines in a row that were removed, and those that took their place.
#[derive(Default)]
pub struct Changes(Vec<Vec<Line>>);

impl Changes {
    /// The code of each POU, method, action, step and transition is compared with that of its namesake. So layout,
    /// comments and the order of the files do not count.
    pub fn between(projects: &[Project; 2]) -> Self {
        let mut parts = IndexMap::<String, [Vec<print::Part>; 2]>::new();
        let mut steps: [FxHashMap<String, Vec<String>>; 2] = Default::default();
        for side in [NEW, OLD] {
            for part in print::outline(projects[side].as_written()) {
                note_steps(&part, &mut steps[side]);
                parts.entry(part.name.to_lowercase()).or_default()[side].push(part);
            }
        }
        let (deadline, mut changes) = (Some(Instant::now() + MOST_TIME), Vec::new());
        for (name, both) in &parts {
            let lines = both.each_ref().map(|parts| {
                parts.iter().flat_map(|part| (0..part.lines.len()).map(move |at| (part, at))).collect_vec()
            });
            let [old, new] = lines
                .each_ref()
                .map(|all| all.iter().map(|&(part, at)| unnumbered(&part.lines[at].text)).collect_vec());
            let edits = similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, deadline);
            for edit in edits.iter().filter(|it| it.tag() != DiffTag::Equal) {
                let change = [(OLD, edit.old_range()), (NEW, edit.new_range())].map(|(side, range)| {
                    let steps: Rc<[String]> = steps[side].get(name).map_or(&[][..], Vec::as_slice).into();
                    let lines = lines[side][range]
                        .iter()
                        .flat_map(|&(part, at)| as_written(&projects[side], side, (part, at), &steps));
                    lines.dedup_by(|a, b| (a.line, &a.text) == (b.line, &b.text)).collect()
                });
                changes.push(without_shared_lines(change));
            }
        }
        Self(changes)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Vec<Line>> {
        self.0.iter()
    }
}

/// The hidden variables of a drawing are numbered, as in `__3_wire`, so one more element would change all later lines.
fn unnumbered(text: &str) -> Cow<'_, str> {
    if !text.contains("__") {
        return text.into();
    }
    let words = text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
    let plain = words.map(|word| {
        word.strip_prefix("__")
            .map_or(word, |it| it.trim_start_matches(|c: char| c.is_ascii_digit() || c == '_'))
    });
    plain.collect()
}

/// The lines of source that a printed line was read from. Where those are XML or very long, it stands for itself.
fn as_written(
    project: &Project,
    side: usize,
    (part, at): (&print::Part, usize),
    steps: &Rc<[String]>,
) -> Vec<Line> {
    let printed = &part.lines[at];
    let file = project.sources.file(printed.span.file);
    let (start, end) = (printed.span.start as usize, printed.span.end as usize);
    let (first, last) = (file.line(start), file.line(end.saturating_sub(1).max(start)));
    let starts = file.line_starts();
    let written = &file.text[starts[first - 1]..starts.get(last).copied().unwrap_or(file.text.len())];
    let (is_export, writes) = (!file.regions.is_empty(), writes(part, at));
    let name = (is_export && !part.name.is_empty()).then_some(&part.name);
    let line = |(text, line): (&str, usize)| Line {
        side,
        file: file.name.clone(),
        line,
        text: text.trim().into(),
        part: name.cloned(),
        writes: writes.clone(),
        steps: steps.clone(),
    };
    let is_crowded = written.len() > (last - first + 1) * LONGEST_LINE;
    let is_unfit = is_export || is_crowded || written.contains("<![CDATA[") || written.contains("]]>");
    // The name of the part is shown beside each line, and says as much as these.
    let is_frame = ["END_", "ACTION ", "TRANSITION "].iter().any(|it| printed.text.starts_with(it));
    if is_export && is_frame && printed.depth == part.lines[0].depth {
        Vec::new()
    } else if !is_unfit && (printed.is_read_there || first == last) {
        source::lines(written).zip(first..).filter(|it| !it.0.trim().is_empty()).map(line).collect()
    } else {
        vec![line((&printed.text, first))]
    }
}

fn is_step(part: &print::Part) -> bool {
    part.lines.first().is_some_and(|head| head.text.trim_start_matches("INITIAL_").starts_with("STEP "))
}

fn is_transition(part: &print::Part) -> bool {
    part.name.contains(" -> ")
}

/// The name of a step, or of the steps before and after a transition.
fn own_words(part: &print::Part) -> impl Iterator<Item = &str> {
    words(part.name.rsplit('.').next().unwrap_or_default())
}

/// Adds what a step or a transition says of [`Line::steps`], for each part by its name.
fn note_steps(part: &print::Part, steps: &mut FxHashMap<String, Vec<String>>) {
    let Some(step) = own_words(part).next().filter(|_| is_step(part) || is_transition(part)) else { return };
    let pou = words(&part.name).next().unwrap_or_default();
    let associations = part.lines.iter().filter(|_| is_step(part)).filter_map(|it| it.text.split_once('('));
    for name in associations.map(|(action, _)| format!("{pou}.{action}")).chain([part.name.clone()]) {
        steps.entry(name.to_lowercase()).or_default().push(step.to_lowercase());
    }
}

/// See [`Line::writes`].
fn writes(part: &print::Part, at: usize) -> Rc<[String]> {
    let line = &part.lines[at];
    if is_step(part) || is_transition(part) {
        return own_words(part).map(str::to_lowercase).collect();
    }
    // A condition also decides whether the later arms of its statement run.
    let is_under =
        |it: &&print::Line| it.depth > line.depth || it.depth == line.depth && it.text.starts_with("ELS");
    let under = part.lines[at + 1..].iter().take(if at > 0 { MOST_UNDER } else { 0 }).take_while(is_under);
    let target = |line: &print::Line| {
        let end = [":=", "S=", "R=", "("].into_iter().filter_map(|it| line.text.find(it)).min()?;
        let path = line.text[..end].split(['[', ' ']).next()?;
        Some(words(path).map(str::to_lowercase).join("."))
    };
    [line].into_iter().chain(under).filter_map(target).collect()
}

/// A call may take many lines, of which one has changed.
fn without_shared_lines(both: [Vec<Line>; 2]) -> Vec<Line> {
    let texts = both.each_ref().map(|lines| lines.iter().map(|it| it.text.clone()).collect::<FxHashSet<_>>());
    let is_reordered = texts[OLD] == texts[NEW];
    both.into_iter().flatten().filter(|it| is_reordered || !texts[1 - it.side].contains(&it.text)).collect()
}

impl std::fmt::Display for Line {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        const WIDTH: usize = 120;
        write!(
            f,
            "{} {}:{}  {}{}",
            ['-', '+'][self.side],
            self.file,
            self.line,
            self.part.as_ref().map(|part| format!("in {part}: ")).unwrap_or_default(),
            crate::report::head(&self.text, WIDTH)
        )
    }
}
