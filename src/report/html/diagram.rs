//! The timing diagram. It is a table, so that it sizes itself to its values and can be read aloud.

use crate::report::timeline::{Cell, Column, Timeline};
use crate::report::{head, story};
use crate::simulate::{Trace, Wave};
use crate::value::{Value, counted, grouped};
use itertools::Itertools;
use maud::{Markup, html};

const SCANS: usize = 12;
const WAVES: usize = 24;

pub fn draw(trace: &Trace) -> Markup {
    let timeline = Timeline::of(trace, SCANS, WAVES);
    html! {
        div.scrolls tabindex="0" {
            table.timing {
                thead { tr {
                    th scope="col" { "scan" small { "time" } }
                    @for &column in &timeline.columns { (heading(column, trace)) }
                } }
                tbody { @for (wave, cells) in &timeline.rows { (row(wave, cells)) } }
            }
        }
        p.quiet {
            "Values at the end of each scan."
            @if timeline.rows.iter().any(|row| row.0.is_input) { " Inputs are " span.input { "blue" } "." }
            @if timeline.columns.iter().any(|column| column.is_fold()) { " A column headed ⋯ folds many scans." }
            @if timeline.rows.iter().any(|row| row.1.contains(&Cell::Changing)) { " A hatched value is changing." }
            @if timeline.omitted > 0 { " The VCD file has " (counted(timeline.omitted as u64, "more variable")) "." }
        }
    }
}

fn heading(column: Column, trace: &Trace) -> Markup {
    html! {
        @if column.is_fold() {
            th.fold scope="col" { "⋯" small { (counted(column.last - column.first + 1, "scan")) } }
        } @else {
            th.last[column.last == trace.scans] scope="col" {
                (grouped(column.first)) small { (story::elapsed(column.first.saturating_sub(1), trace.tick)) }
            }
        }
    }
}

fn row(wave: &Wave, cells: &[Cell]) -> Markup {
    let runs = cells.iter().dedup_with_count();
    html! {
        tr.input[wave.is_input] {
            th scope="row" { @for part in wave.name.split_inclusive('.') { (part) wbr; } }
            @for (span, cell) in runs {
                td colspan=(span) {
                    @match cell {
                        Cell::Steady(Value::Bool(true)) => div.high { "TRUE" },
                        Cell::Steady(Value::Bool(false)) => div.low { "FALSE" },
                        Cell::Steady(value) => div.bus { (head(&value.to_string(), 32)) },
                        Cell::Changing => div.changing title="changes" {},
                        Cell::Unset => {},
                    }
                }
            }
        }
    }
}
