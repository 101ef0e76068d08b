//! Which of the changed lines bear on a difference.

use super::changes::{Changes, Line};
use crate::source::Location;
use crate::verify::diff::Difference;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

/// The changed lines that a terminal shows of one difference.
pub const FEW_LINES: usize = 12;
/// Of a longer change, only the lines that bear on the difference themselves are shown.
const SHORT_CHANGE: usize = 8;

/// The changes that write a variable in which the versions part, name a suspect, or hold the place where one version
/// stops. If none does, all of them. Among many, those that write nearest to the output come first, and those of
/// steps that the run never comes to are last.
pub fn lines<'a>(changes: &'a Changes, difference: &Difference, stop: Option<&Location>) -> Vec<&'a Line> {
    // A member is often set by naming only its instance, as in `delay(PT := T#2s)`. The program is not named.
    let last_words = |name| words(name).rev().take(2).take(words(name).count().max(2) - 1);
    let suspects = difference.suspects.iter().flat_map(|name| last_words(name));
    let suspects: FxHashSet<String> = suspects.map(str::to_lowercase).collect();
    let nearness = nearness(&difference.parted);
    let rank = |line: &Line| {
        let is_stop =
            stop.is_some_and(|it| (difference.side, &it.file, it.line) == (line.side, &line.file, line.line));
        let written = line.writes.iter().filter_map(|target| nearness.get(target).copied()).min();
        let names_suspect = || words(&line.text).any(|word| suspects.contains(&word.to_lowercase()));
        is_stop.then_some(0).or(written).or_else(|| names_suspect().then_some(usize::MAX))
    };
    let mut ranked = Vec::new();
    for change in changes.iter() {
        let ranks = change.iter().map(rank).collect_vec();
        let of_short = ranks.iter().flatten().min().copied().filter(|_| change.len() <= SHORT_CHANGE);
        ranked.extend(change.iter().zip(ranks).filter_map(|(line, own)| Some((of_short.or(own)?, line))));
    }
    if ranked.is_empty() {
        return changes.iter().flatten().collect();
    } else if ranked.len() > FEW_LINES {
        let is_idle = |line: &Line| {
            !line.steps.is_empty()
                && line.steps.iter().all(|it| difference.idle_steps[line.side].contains(it))
        };
        ranked.sort_by_cached_key(|it| (is_idle(it.1), it.0));
    }
    ranked.into_iter().map(|it| it.1).unique_by(|it| (it.side, &it.file, it.line, &it.text)).collect()
}

/// Each way in which code may name one of some variables or an instance around it, with the first variable that it fits.
fn nearness(names: &[String]) -> FxHashMap<String, usize> {
    let mut all = FxHashMap::default();
    for (rank, name) in names.iter().enumerate() {
        let words = words(name).map(str::to_lowercase).collect_vec();
        for path in (1..=words.len()).flat_map(|length| words.windows(length)) {
            all.entry(path.join(".")).or_insert(rank);
        }
    }
    all
}

pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| word.starts_with(|c: char| !c.is_ascii_digit()))
}
