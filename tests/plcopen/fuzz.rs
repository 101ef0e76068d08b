//! Seeded mutations of a sample in each format: no importer panics, and every place that a diagnostic
//! names is in its file. `STC_FUZZ_ROUNDS` sets the length and `STC_FUZZ_SEED` the first seed.

use crate::projects::{BEREMIZ, CODESYS};
use crate::{chart, diagram};
use fastrand::Rng;
use stc::source::Sources;
use stc::target::Target;
use stc::{check, import};

const DIAGRAM: &str = "1 inVariable a edge=rising
    2 block ADD EN<1 IN1<4 IN2<3 ENO> OUT> executionOrderId=1
    3 inVariable 1
    4 inOutVariable n <2.OUT executionOrderId=2
    5 connector c <2.ENO
    6 continuation c
    7 block TON instanceName=t IN<6,7.Q:negated=true Q> ET> executionOrderId=3
    8 jump done <7.Q executionOrderId=4
    9 block SEL G<1 IN0<3 IN1<3 OUT>
    10 outVariable n <9.OUT executionOrderId=5
    11 label done executionOrderId=6";

const CHART: &str = "1 step Idle initialStep=true
    2 selectionDivergence <1
    3 transition {a} <2 priority=1
    4 simultaneousDivergence <3
    5 step B <4
    6 step C <4
    7 actionBlock D,T#1s(q) P({n:=n+1;}) <5
    8 simultaneousConvergence <5 <6
    9 leftPowerRail
    10 contact a <9 edge=falling
    11 transition [10] <8
    12 transition q <2
    13 selectionConvergence <11 <12
    14 jumpStep Idle <13";

const RUNGS: &str =
    "OTE(run) := (XIC(start) + XIC(run)) * XIO(stop);\nTON(late, 5, XIC(run));\nOTL(alarm) := XIC(late);\n";

const TWINCAT: &str = r#"<TcPlcObject>
<POU Name="Main">
<Declaration><![CDATA[PROGRAM Main
VAR n : INT := 1; END_VAR]]></Declaration>
<Implementation><ST><![CDATA[n := Next(n);]]></ST></Implementation>
<Method Name="Next">
<Declaration><![CDATA[METHOD Next : INT
VAR_INPUT x : INT; END_VAR]]></Declaration>
<Implementation><ST><![CDATA[Next := x + 1;]]></ST></Implementation>
</Method>
</POU>
</TcPlcObject>
"#;

const EXPORT: &str = "(* @NESTEDCOMMENTS := 'Yes' *)\nPROGRAM Main\nVAR n : INT; END_VAR\n(* @END_DECLARATION := '0' *)\nn := n + 1;\nEND_PROGRAM\nACTION Clear:\nn := 0;\nEND_ACTION\n";

fn samples() -> Vec<(&'static str, String)> {
    let variables = "in: a; out: q n/INT; var: t/TON";
    vec![
        ("beremiz.xml", BEREMIZ.into()),
        ("codesys.xml", CODESYS.into()),
        ("diagram.xml", diagram(variables, DIAGRAM).xml()),
        ("chart.xml", chart(variables, CHART).xml()),
        ("rungs.ld", RUNGS.into()),
        ("Main.TcPOU", TWINCAT.into()),
        ("main.exp", EXPORT.into()),
    ]
}

fn mutate(text: &str, rng: &mut Rng) -> String {
    // Cutting at quotes, tags and lines keeps most mutants well formed, so that they get past the XML parser.
    let separator = ["\"", "\"", "\n", "\n", "><", " ", ""][rng.usize(..7)];
    let mut pieces: Vec<&str> = text.split(separator).collect();
    let (at, other) = (rng.usize(..pieces.len()), rng.usize(..pieces.len()));
    let odd = [
        "",
        "0",
        "1",
        "2",
        "7",
        "-1",
        "99999999999999999999",
        "1e400",
        "true",
        "EN",
        "ENO",
        "é",
        "???",
        "&amp;",
        "a.b",
        "(",
    ];
    match rng.u8(..5) {
        0 => drop(pieces.remove(at)),
        1 => pieces.insert(at, pieces[other]),
        2 => pieces.swap(at, other),
        3 => pieces[at] = pieces[other],
        _ => pieces[at] = odd[rng.usize(..odd.len())],
    }
    pieces.join(separator)
}

/// The errors that keep the text from being a program.
fn compile(name: &str, text: &str) -> Vec<String> {
    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    let loaded = import::load_text(name, text, &mut sources, &mut diagnostics);
    let target = loaded.evidence.map_or(Target::Matiec, |(target, _)| target);
    let is_valid = !diagnostics.iter().any(|it| it.is_error())
        && check::check(&loaded.unit, &check::Options::new(target), &mut sources, &mut diagnostics).is_some();
    assert!(is_valid || diagnostics.iter().any(|it| it.is_error()), "refused with no reason");
    for span in diagnostics.iter().flat_map(|it| it.span.into_iter().chain(it.related.iter().map(|it| it.0)))
    {
        assert!(sources.file(span.file).text.get(span.range()).is_some(), "{span:?} is not in the file");
    }
    diagnostics.into_iter().filter(|it| it.is_error()).map(|it| it.message).collect()
}

fn setting(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |value| value.parse().expect("a number"))
}

#[test]
fn mutated_files_are_read_or_refused() {
    let first = setting("STC_FUZZ_SEED", 0);
    for (name, sample) in samples() {
        assert_eq!(compile(name, &sample), [""; 0], "{name} must be valid to begin with");
        for seed in first..first + setting("STC_FUZZ_ROUNDS", 300) {
            let mut rng = Rng::with_seed(seed);
            let mutant = (0..rng.u8(1..4)).fold(sample.clone(), |text, _| mutate(&text, &mut rng));
            let outcome = std::panic::catch_unwind(|| compile(name, &mutant));
            assert!(outcome.is_ok(), "{name}, seed {seed}:\n{mutant}");
        }
    }
}
