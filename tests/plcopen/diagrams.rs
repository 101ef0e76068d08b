//! Each feature of a function block diagram, with a property whose verdict flips if it is dropped.

use crate::draw::{body, pou, project};
use crate::{diagram, discriminates, verdict};

#[test]
fn data_flow_decides_the_order_and_not_the_layout() {
    let network = diagram(
        "in: a b; out: q",
        "1 outVariable q <2.OUT
         2 block NOT IN<3.OUT OUT>
         3 block AND IN1<4 IN2<5 OUT>
         4 inVariable a
         5 inVariable b",
    );
    network.needs("block AND", "block OR", "q = NOT (a AND b)");
}

#[test]
fn execution_order_overrides_the_layout() {
    let networks = diagram(
        "in: a; out: b c",
        "1 inVariable b
         2 outVariable c <1 executionOrderId=2
         3 inVariable a
         4 outVariable b <3 executionOrderId=1",
    );
    networks.needs("executionOrderId=1", "", "c = a");
}

#[test]
fn a_loop_is_cut_at_its_variable_wherever_it_is_entered() {
    let counter = diagram(
        "in: a; out: sum/INT copy/INT; var: n/INT",
        "1 outVariable sum <3.OUT
         2 inVariable 1
         3 block ADD IN1<4 IN2<2 OUT>
         4 inOutVariable n <3.OUT
         5 outVariable copy <4",
    );
    counter.needs("IN1<4", "IN1<2", "sum = n AND copy = n AND n <> PREV(n)");
}

#[test]
fn a_wire_back_to_a_function_carries_the_value_of_the_scan_before() {
    let seal_in = diagram(
        "in: start stop; out: run",
        "1 inVariable start
         2 inVariable stop negated=true
         3 block OR IN1<1 IN2<4.OUT OUT> executionOrderId=1
         4 block AND IN1<3.OUT IN2<2 OUT> executionOrderId=2
         5 outVariable run <4.OUT executionOrderId=3",
    );
    seal_in.needs("IN2<4.OUT", "IN2<1", "run = ((start OR PREV(run)) AND NOT stop)");
}

#[test]
fn a_wire_back_to_an_instance_carries_its_last_output() {
    let blinker = diagram(
        "in: a; out: q; var: pulse/R_TRIG",
        "1 block R_TRIG instanceName=pulse CLK<1.Q:negated=true Q>
         2 outVariable q <1.Q",
    );
    blinker.needs(":negated=true", "", "q <> PREV(q)");
}

#[test]
fn pins_and_variables_negate_and_detect_edges() {
    let network = diagram(
        "in: a b; out: q",
        "1 inVariable a
         2 inVariable b
         3 block AND IN1<1:edge=rising IN2<2:negated=1 OUT>:negated=true
         4 outVariable q <3.OUT negated=True",
    );
    for feature in [":edge=rising", ":negated=1", ":negated=true", "negated=True"] {
        network.needs(feature, "", "q = (a AND NOT PREV(a) AND NOT b)");
    }
}

#[test]
fn a_connector_and_its_continuations_are_one_wire() {
    let networks = diagram(
        "in: a b; out: p q",
        "1 continuation Both
         2 outVariable p <1
         3 continuation both
         4 outVariable q <3 negated=true
         5 inVariable a
         6 inVariable b
         7 block AND IN1<5 IN2<6 OUT>
         8 connector BOTH <7.OUT",
    );
    networks.needs("BOTH <7.OUT", "BOTH <5", "p = (a AND b) AND q <> p");
}

#[test]
fn a_selection_of_bare_numbers_takes_the_type_of_each_reader() {
    let network = diagram(
        "in: g; out: small/USINT large/LREAL",
        "1 inVariable g
         2 inVariable 3
         3 inVariable 200
         4 block SEL G<1 IN0<2 IN1<3 OUT>
         5 outVariable small <4.OUT
         6 outVariable large <4.OUT",
    );
    network.needs("IN1<3", "IN1<2", "(small = 200) = g AND (large > 3.5) = g");
}

#[test]
fn in_out_pins_write_the_variable_and_hand_it_on() {
    let library = pou("invert", "functionBlock", "inout: v", &body("ST", "v := NOT v;"))
        + &pou(
            "exchange",
            "function",
            "returns: BOOL; in: next; inout: v; out: same",
            &body("ST", "exchange := v; same := v = next; v := next;"),
        );
    let network = "1 inVariable cell
                   2 block invert instanceName=first v<1 v>
                   3 inVariable a
                   4 block exchange next<3 v<2.v OUT> v> same>
                   5 outVariable old <4.OUT
                   6 outVariable same <4.same";
    let variables = "in: a; out: old same; var: cell spare first/invert";
    let xml = |network: &str| {
        project(&(library.clone() + &pou("main", "program", variables, &body("FBD", network))))
    };
    let meaning = "cell = a AND old <> PREV(cell) AND same = (old = a)";
    discriminates(&xml(network), &xml(&network.replace("inVariable cell", "inVariable spare")), meaning);
}

#[test]
fn a_lost_wire_is_not_proved_to_be_idle() {
    for drawing in [
        "1 outVariable q <9",
        "1 outVariable q <",
        "1 continuation nowhere\n2 outVariable q <1",
        "1 block SR instanceName=latch S1<9 Q1>\n2 outVariable q <1.Q1",
        "1 block SR instanceName=latch EN<9 ENO>\n2 outVariable q <1.ENO negated=true",
    ] {
        let xml = diagram("out: q; var: latch/SR", drawing).xml();
        assert_ne!(verdict("plc.xml", &xml, "NOT q"), "SAFE", "{drawing}");
    }
}
