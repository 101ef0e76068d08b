//! Picks the scans of a trace that are worth a column, and folds the stretches between them.

use crate::simulate::{Trace, Wave};
use crate::value::Value;
use itertools::Itertools;
use std::collections::BTreeSet;

pub struct Timeline<'a> {
    pub columns: Vec<Column>,
    pub rows: Vec<(&'a Wave, Vec<Cell<'a>>)>,
    /// The waves that there was no room for.
    pub omitted: usize,
}

/// One scan, or a fold of several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column {
    pub first: u64,
    pub last: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<'a> {
    Steady(&'a Value),
    /// It changes within the fold, or so often that its values here were not kept.
    Changing,
    /// The scan did not get far enough to give it a value.
    Unset,
}

impl Column {
    pub fn is_fold(self) -> bool {
        self.first != self.last
    }
}

impl<'a> Timeline<'a> {
    /// A view of at most `height` waves at about `width` scans, with folds between them.
    pub fn of(trace: &'a Trace, width: usize, height: usize) -> Self {
        let waves = &trace.waves[..trace.waves.len().min(height)];
        let mut columns = Vec::new();
        let mut next = 1;
        for scan in telling_scans(waves, trace.scans, width) {
            if next < scan {
                columns.push(Column { first: next, last: scan - 1 });
            }
            columns.push(Column { first: scan, last: scan });
            next = scan + 1;
        }
        let rows =
            waves.iter().map(|wave| (wave, columns.iter().map(|&it| cell(wave, it)).collect())).collect();
        Self { columns, rows, omitted: trace.waves.len() - waves.len() }
    }
}

/// The ends of the run and each change, or where those are too many, the first and the last of them.
fn telling_scans(waves: &[Wave], scans: u64, width: usize) -> Vec<u64> {
    if scans <= width as u64 {
        return (1..=scans).collect();
    }
    let mut chosen = BTreeSet::from([1, scans - 1, scans]);
    for wave in waves {
        // A counter or a toggled input would crowd out the rest, and a few changes show its pattern.
        let ends = if wave.changes.len() > width { width.div_ceil(6) + 1 } else { width };
        let changes = wave.changes.iter().map(|change| change.0);
        chosen.extend(changes.clone().take(ends).chain(changes.rev().take(ends)));
    }
    let surplus = width / 3..(width / 3 + chosen.len()).saturating_sub(width);
    chosen.into_iter().enumerate().filter(|(index, _)| !surplus.contains(index)).map(|it| it.1).collect_vec()
}

fn cell(wave: &Wave, column: Column) -> Cell<'_> {
    let changes_by = |scan| wave.changes.partition_point(|change| change.0 <= scan);
    let is_in_gap = wave.gap.as_ref().is_some_and(|gap| gap.start <= column.last && column.first < gap.end);
    match (changes_by(column.first), changes_by(column.last)) {
        _ if is_in_gap => Cell::Changing,
        (first, last) if first != last => Cell::Changing,
        (0, _) => Cell::Unset,
        (count, _) => Cell::Steady(&wave.changes[count - 1].1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wave(scans: impl IntoIterator<Item = u64>) -> Wave {
        let changes = scans.into_iter().map(|scan| (scan, Value::Int(scan.into()))).collect();
        Wave { name: "x".into(), notation: None, is_input: false, changes, gap: None }
    }

    #[test]
    fn a_quiet_stretch_is_one_column() {
        let trace = Trace { scans: 1000, tick: 1, waves: vec![wave([1, 400])] };
        let columns = Timeline::of(&trace, 6, 9).columns.iter().map(|it| (it.first, it.last)).collect_vec();
        assert_eq!(columns, [(1, 1), (2, 399), (400, 400), (401, 998), (999, 999), (1000, 1000)]);
    }

    #[test]
    fn a_busy_wave_neither_hides_a_rare_change_nor_looks_steady() {
        let trace = Trace { scans: 9000, tick: 1, waves: vec![wave(1..=9000), wave([1, 4000])] };
        let timeline = Timeline::of(&trace, 12, 9);
        assert!(timeline.columns.contains(&Column { first: 4000, last: 4000 }));
        for (column, cell) in timeline.columns.iter().zip(&timeline.rows[0].1) {
            assert_eq!(column.is_fold(), *cell == Cell::Changing);
        }
    }

    #[test]
    fn a_thinned_wave_shows_no_stale_value() {
        let mut counter = wave(1..=9000);
        counter.thin();
        let trace = Trace { scans: 9000, tick: 1, waves: vec![counter, wave([1, 4000])] };
        let timeline = Timeline::of(&trace, 12, 9);
        let at = |scan| timeline.rows[0].1[timeline.columns.iter().position(|it| it.first == scan).unwrap()];
        assert_eq!([at(4000), at(9000)], [Cell::Changing, Cell::Steady(&Value::Int(9000))]);
    }

    #[test]
    fn the_width_is_bounded_and_every_scan_is_covered() {
        let waves = (2..40).map(|step| wave((1..500).step_by(step * 9))).collect();
        let trace = Trace { scans: 500, tick: 1, waves };
        let columns = Timeline::of(&trace, 12, 99).columns;
        assert!(columns.len() < 24);
        assert_eq!(columns.iter().flat_map(|it| it.first..=it.last).collect_vec(), (1..=500).collect_vec());
    }
}
