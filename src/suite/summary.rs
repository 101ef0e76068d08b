//! The results of a suite as a table, as JSON, as JUnit and as an index page.

use super::{Row, Status};
use crate::report::html::{badge, page};
use crate::report::junit::{self, Case, Ending};
use crate::report::{Colours, head, json::seconds, printable, sarif, story, text};
use crate::value::counted;
use crate::verify::Verdict;
use itertools::Itertools;
use maud::html;
use serde_json::{Value as Json, json};
use std::time::Duration;

pub struct Summary<'a> {
    pub title: String,
    pub rows: &'a [Row],
    pub time: Duration,
    pub solver_version: Option<&'a str>,
}

impl Summary<'_> {
    pub fn text(&self, colours: Colours) -> String {
        let cells = |row: &Row| {
            let (benchmark, variant) = (head(&row.task.benchmark, 60), head(&row.task.variant, 60));
            let (expected, verdict) = (word(row.expected()).into(), word(row.verdict.clone().ok()).into());
            vec![benchmark, variant, expected, verdict, format!("{:.2} s", row.time.as_secs_f64())]
        };
        let heading = ["benchmark", "variant", "expected", "verdict", "time"].map(String::from).to_vec();
        let lines = text::aligned(&[heading].into_iter().chain(self.rows.iter().map(cells)).collect_vec());
        let mut table = format!("status   {}\n", lines[0]);
        for (row, line) in self.rows.iter().zip(&lines[1..]) {
            let status = colours.paint(text::style(gravity(row.status)), &format!("{:7}", row.status.name()));
            table += &format!("{status}  {line}\n");
            if row.status != Status::Correct {
                table += &format!("         = {}\n", printable(&row.detail));
            }
        }
        format!("{table}\n{}, in {:.1} s\n", self.tally(), self.time.as_secs_f64())
    }

    pub fn json(&self) -> Json {
        let result = |row: &Row| {
            json!({
                "benchmark": row.task.benchmark,
                "variant": row.task.variant,
                "expected": row.expected(),
                "verdict": row.verdict.as_ref().ok(),
                "status": row.status.name(),
                "time_s": seconds(row.time),
                "program": row.task.question.as_ref().ok().map(|it| it.program.to_string_lossy()),
                "detail": row.detail,
            })
        };
        json!({
            "format_version": "1",
            "results": Json::from_iter(self.rows.iter().map(result)),
            "totals": Json::from_iter(Status::ALL.map(|status| (status.name(), self.count(status)))),
            "time_s": seconds(self.time),
            "versions": { "stc": crate::VERSION, "esbmc": self.solver_version },
        })
    }

    pub fn junit(&self) -> String {
        let case = |row: &Row| Case {
            group: row.task.benchmark.clone(),
            name: row.task.variant.clone(),
            time: row.time,
            ending: match row.status {
                Status::Correct | Status::Latent => Ending::Passed,
                Status::Wrong => Ending::Failed,
                Status::Unknown | Status::Error => Ending::Error,
            },
            message: format!("{} (expected {}): {}", row.status.name(), word(row.expected()), row.detail),
        };
        junit::document(&self.title, &self.rows.iter().map(case).collect_vec())
    }

    /// It links to each task's page in [`report_folder`]. The tasks that need a look come first.
    pub fn html(&self) -> String {
        let rows = self
            .rows
            .iter()
            .sorted_by_key(|row| std::cmp::Reverse((gravity(row.status), row.status != Status::Correct)));
        let worst = self.rows.iter().map(|row| gravity(row.status)).max().unwrap_or(Verdict::Safe);
        let heading = format!("{} of {} as published", self.count(Status::Correct), self.rows.len());
        let body = html! {
            header.banner.(story::verdict(worst).to_lowercase()) {
                p.eyebrow { "Tasks under " (self.title) }
                h1 { (heading) }
                p.lead { (self.tally()) "." }
            }
            section { table.grid.stacks {
                thead { tr { th { "Status" } th { "Task" } th { "Expected" } th { "Verdict" } th.number { "Time" } } }
                tbody { @for row in rows { tr {
                    td { (badge(row.status.name())) }
                    td.wide {
                        @let name = format!("{} {}", row.task.benchmark, row.task.variant);
                        @let link = sarif::uri(&format!("{}/report.html", report_folder(&row.task.stem)));
                        @if row.verdict.is_ok() { a href=(link) { (name) } } @else { (name) }
                        div.quiet { (row.detail) }
                    }
                    td data-label="expected" { (word(row.expected())) }
                    td data-label="verdict" { (word(row.verdict.clone().ok())) }
                    td.number.quiet { (format!("{:.2} s", row.time.as_secs_f64())) }
                } } }
            } }
            footer {
                (crate::NAME_AND_VERSION)
                @if let Some(version) = self.solver_version { " with ESBMC " (version) }
                (format!(", {:.1} s", self.time.as_secs_f64()))
            }
        };
        page(&format!("{heading}: {}", self.title), &body)
    }

    pub fn count(&self, status: Status) -> usize {
        self.rows.iter().filter(|row| row.status == status).count()
    }

    fn tally(&self) -> String {
        let counts = Status::ALL.map(|status| format!("{} {}", self.count(status), status.name()));
        format!("{}: {}", counted(self.rows.len() as u64, "task"), counts.join(", "))
    }
}

/// Where a task's page and witnesses are kept, from the index page.
pub fn report_folder(stem: &str) -> String {
    format!("reports/{stem}")
}

fn word(verdict: Option<Verdict>) -> &'static str {
    verdict.map_or("-", story::verdict)
}

/// The verdict whose colour a status borrows.
fn gravity(status: Status) -> Verdict {
    match status {
        Status::Correct | Status::Latent => Verdict::Safe,
        Status::Unknown => Verdict::Unknown,
        Status::Wrong | Status::Error => Verdict::Violation,
    }
}
