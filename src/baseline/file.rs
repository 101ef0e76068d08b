//! A baseline as JSON. Its entries are sorted, so that a change to it is easy to review.

use super::{Entry, EntryKind, codes};
use crate::source::Sources;
use itertools::Itertools;
use serde_json::{Value as Json, json};
use stc_grammar::{Diagnostic, FileId, Span};

#[derive(serde::Deserialize)]
#[serde(expecting = "a baseline")]
struct File {
    #[serde(rename = "format_version")]
    _version: Version,
    known: Vec<Entry>,
}

#[derive(serde::Deserialize)]
enum Version {
    #[serde(rename = "1")]
    First,
}

pub fn read(file: FileId, sources: &Sources) -> Result<Vec<Entry>, Diagnostic> {
    let text = &sources.file(file).text;
    serde_json::from_str(text).map(|file: File| file.known).map_err(|error| {
        // The parser ends a line only at a line feed.
        let line: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let at = text.floor_char_boundary(line + error.column().saturating_sub(1));
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |parts| parts.0);
        let error = codes::INVALID.at(Span::new(file, at..text.ceil_char_boundary(at + 1)), message);
        error.help("a baseline is the JSON that `--update-baseline` writes; mend it, or delete it and write a new one")
    })
}

pub fn write(entries: &[Entry]) -> Json {
    let known = entries.iter().sorted_by_cached_key(|entry| order(entry)).collect_vec();
    json!({ "format_version": "1", "known": known, "versions": { "stc": crate::VERSION } })
}

pub(super) fn order(entry: &Entry) -> (EntryKind, [String; 4]) {
    (entry.kind, [&entry.file, &entry.rule, &entry.within, &entry.code].map(String::clone))
}
