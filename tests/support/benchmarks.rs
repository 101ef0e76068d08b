//! The labels in `benchmark.yml` files, read independently of `stc suite`.

use serde::Deserialize;
use std::path::{Path, PathBuf};

pub struct Variant {
    /// The benchmark's folder and the variant's file.
    pub name: String,
    pub program: PathBuf,
    pub properties: PathBuf,
    pub safe: bool,
    /// The ids of the properties that it breaks.
    pub violated: Vec<String>,
}

impl Variant {
    pub fn text(&self) -> String {
        std::fs::read_to_string(&self.program).unwrap_or_else(|error| panic!("{}: {error}", self.name))
    }
}

#[derive(Deserialize)]
struct Benchmark {
    properties_file: PathBuf,
    variants: Vec<Label>,
}

#[derive(Deserialize)]
struct Label {
    file: String,
    expected_verdict: bool,
    #[serde(default)]
    violated_properties: Vec<String>,
}

/// Every variant under a folder, in the order of their paths.
pub fn variants(root: &Path) -> Vec<Variant> {
    let entries = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().flatten();
    entries
        .filter(|entry| entry.file_name() == "benchmark.yml")
        .flat_map(|entry| read(entry.path()))
        .collect()
}

fn read(path: &Path) -> Vec<Variant> {
    let text = std::fs::read_to_string(path).expect("the file is read");
    let benchmark: Benchmark =
        serde_yaml::from_str(&text).unwrap_or_else(|error| panic!("{path:?}: {error}"));
    let folder = path.parent().expect("a file is in a folder");
    let variant = |label: Label| Variant {
        name: format!("{}/{}", folder.file_name().unwrap_or_default().display(), label.file),
        program: folder.join(label.file),
        properties: folder.join(&benchmark.properties_file),
        safe: label.expected_verdict,
        violated: label.violated_properties,
    };
    benchmark.variants.into_iter().map(variant).collect()
}
