//! A drawing becomes code of its own size, however long it is and however many paths it has.

use crate::support::Project;
use crate::{as_st, ladder};
use itertools::Itertools;

/// Runs a rung from the rail, which is element 0, to the coil `q`, with every input true.
fn conducts(elements: impl Iterator<Item = String>, last: &str) {
    let drawing = format!("0 leftPowerRail\n{}\n999999 coil q <{last}", elements.format("\n"));
    let xml = ladder("in: a; out: q p", &drawing).xml();
    assert!(as_st(&xml).len() < xml.len());
    let project = Project::new(&[("plc.xml", &xml)]);
    assert_eq!(
        project.stc(&["run", "plc.xml", "--scans", "1", "--json"]).exits(0).json()["values"]["inst.q"],
        true
    );
}

#[test]
fn two_to_the_thousand_paths() {
    let sources =
        |id: u32| if id <= 2 { "0".into() } else { format!("{},{}", (id - 1) / 2 * 2 - 1, (id - 1) / 2 * 2) };
    conducts((1..=2000).map(|id| format!("{id} contact a negated={} <{}", id % 2, sources(id))), "1999,2000");
}

#[test]
fn a_very_long_series() {
    conducts((1..=20_000).map(|id| format!("{id} contact a negated=true <{}", id - 1)), "20000");
}

#[test]
fn a_very_wide_branch() {
    let contacts = (1..=20_000).map(|id| format!("{id} contact a negated={} <0", id == 7));
    conducts(contacts, &(1..=20_000).join(","));
}

#[test]
fn a_very_long_chain_of_blocks_and_connectors() {
    let stage = |n: u32| {
        let id = 3 * n;
        format!(
            "{} block NOT IN<{} OUT>\n{} connector c{n} <{}\n{id} continuation c{n}",
            id - 2,
            id - 3,
            id - 1,
            id - 2
        )
    };
    conducts((1..=4000).map(stage), "12000");
}
