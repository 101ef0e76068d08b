//! How translating and verifying grow with the size of a program.

use crate::measure::measure;
use crate::support::{self, Project};
use crate::{Setting, generate, verdicts};

pub fn translate(setting: &Setting) {
    let small = support::repository("benchmarks/water_treatment/three_stage_plant/bomb.st");
    let small = std::fs::read_to_string(small).expect("the benchmark is read");
    println!("{:>7} {:>20} {:>20} {:>8}", "lines", "stc translate", "iec2c", "faster");
    // Linux counts this process's peak memory in that of each child, so the large texts are made late.
    for text in [small].into_iter().chain([9_000, 90_000].into_iter().map(generate::stations)) {
        let lines = text.lines().count();
        let project = Project::new(&[("plant.st", &text)]);
        let stc = measure(&mut project.stc_command(&["translate", "plant.st", "-o", "stc"])).succeeded();
        print!("{lines:7} {stc}");
        if let Some(mut iec2c) = setting.iec2c(&project.path("plant.st"), &project.path("matiec")) {
            let iec2c = measure(&mut iec2c).succeeded();
            print!(" {iec2c} {:7.1}x", iec2c.seconds / stc.seconds);
        }
        println!();
    }
}

pub fn plant(_: &Setting) {
    println!("{:>9} {:>30}  method", "instances", "stc verify");
    for instances in [200, 2_000] {
        let (program, properties) = generate::conveyors(instances);
        let project = Project::new(&[("plant.st", &program), ("props.yaml", &properties)]);
        let arguments = ["verify", "plant.st", "--props", "props.yaml", "--json"];
        let stc = measure(&mut project.stc_command(&arguments));
        println!(
            "{instances:9} {:>9} {stc}  {}",
            verdicts::verdict(&stc),
            verdicts::methods(&stc).join(", ")
        );
    }
}

pub fn rungs(_: &Setting) {
    println!("{:>7} {:>20}", "rungs", "stc translate");
    for rungs in [2_000, 20_000] {
        let project = Project::new(&[("ladder.xml", &generate::ladder(rungs))]);
        let stc = measure(&mut project.stc_command(&["translate", "ladder.xml", "-o", "c"])).succeeded();
        println!("{rungs:7} {stc}");
    }
}
