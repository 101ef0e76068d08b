//! The report for a terminal: the branches that need a look, and a count of the rest.

use super::{CoverReport, Status, stop_word, tally};
use crate::report::text::{Page, style};
use crate::report::{Colours, story};
use crate::value::grouped;
use crate::verify::Verdict;
use anstyle::{AnsiColor, Style};
use itertools::Itertools;

/// The most entries of one status that are shown.
const MOST_SHOWN: usize = 50;
/// Of the ordinary branches that take more than a few scans to reach, the slowest are named.
const FEW_SCANS: u64 = 20;
const MOST_SLOW: usize = 3;
const MOST_WARNINGS: usize = 12;

impl CoverReport {
    pub fn text(&self, colours: Colours) -> String {
        let (entries, mut page) = (self.entries(), Page::new(&self.project.sources, colours));
        let section = |page: &mut Page, status: Status, style: Style| {
            let mut own = entries.iter().filter(|entry| entry.status == status);
            for entry in own.by_ref().take(MOST_SHOWN) {
                page.heading(&status.name().to_uppercase(), style, &entry.headline());
                let instance = entry.way.map(|way| &way.witness.failure.instance).filter(|it| !it.is_empty());
                page.place(
                    entry.branch.span,
                    &instance.map(|it| format!("in {it}")).unwrap_or_default(),
                    style,
                );
                self.notes(entry).iter().for_each(|note| page.note(note));
                page.text.push('\n');
            }
            not_shown(page, own.count());
        };
        section(&mut page, Status::Dormant, AnsiColor::Magenta.on_default().bold());
        let stops = self.further_stops(&entries);
        for &(failure, witness) in stops.iter().take(MOST_SHOWN) {
            let style = style(Verdict::Violation);
            page.heading(stop_word(failure), style, &story::stop(failure, witness.scans, witness.tick));
            page.place(failure.span, &story::label(failure), style);
            self.cause(witness).for_each(|note| page.note(&note));
            page.text.push('\n');
        }
        not_shown(&mut page, stops.len().saturating_sub(MOST_SHOWN));
        section(&mut page, Status::Rare, AnsiColor::Magenta.on_default());
        section(&mut page, Status::Unknown, style(Verdict::Unknown));
        section(&mut page, Status::Dead, Style::new().bold());

        // A short fuse is not dormant, but it stands out among the rest.
        let reached = entries
            .iter()
            .filter(|it| it.status == Status::Reached)
            .filter_map(|it| Some((it, it.way?.witness.scans)));
        let slow = reached.filter(|it| it.1 > FEW_SCANS).sorted_by_key(|it| std::cmp::Reverse(it.1));
        for (entry, _) in slow.take(MOST_SLOW) {
            let place = self.project.sources.locate(entry.branch.span);
            page.heading("slowest", Style::new(), &format!("{place}: {}", entry.headline()));
        }
        page.heading("target", Style::new(), &self.project.choice.to_string());
        if let Some(coverage) = &self.coverage {
            page.heading("reaches", Style::new(), &story::coverage(coverage));
        }
        let warnings = &self.outcome.warnings;
        warnings
            .iter()
            .take(MOST_WARNINGS)
            .for_each(|text| page.heading("warning", style(Verdict::Unknown), text));
        not_shown(&mut page, warnings.len().saturating_sub(MOST_WARNINGS));
        let (word, verdict) =
            if self.is_decided() { ("DECIDED", Verdict::Safe) } else { ("UNKNOWN", Verdict::Unknown) };
        page.heading(
            word,
            style(verdict),
            &format!("{}, in {:.2} s", tally(&entries), self.time.as_secs_f64()),
        );
        page.text
    }
}

fn not_shown(page: &mut Page, count: usize) {
    if count > 0 {
        page.text +=
            &format!("{} more not shown; --json and --out give every one\n\n", grouped(count as u64));
    }
}
