//! The numbers and conditions of a small plant.

use super::code::{Feature::*, Writer};

impl Writer<'_> {
    pub(super) fn constant(&self) -> String {
        match self.dice.below(12) {
            0 if self.is_signed() => format!("{}", self.dice.within(-3..=-1)),
            1 if self.has(Wrapping) => self.dice.pick(&["100", "126", "127"]).into(),
            _ => self.dice.below(5).to_string(),
        }
    }

    pub(super) fn limit(&self) -> i32 {
        self.dice.pick(&[2, 3, 4, 5, 7, 9, 14, 25, 60])
    }

    pub(super) fn preset(&self) -> String {
        format!("T#{}ms", self.dice.pick(&[0, 10, 20, 25, 30, 40, 60, 90]))
    }

    fn relation(&self) -> &'static str {
        self.dice.pick(&["=", "<>", "<", "<=", ">", ">="])
    }

    fn variable(&self) -> String {
        let optional: [(_, &[_]); 5] = [
            (Loops, &["i"]),
            (Level, &["level", "level"]),
            (Writable, &["setpoint"]),
            (Blocks, &["part.total"]),
            (SecondTask, &["shared"]),
        ];
        match self.dice.below(8) {
            0..=2 if self.has(Array) => self.element(),
            3 if self.has(Counters) => format!("TO_{}(count.CV)", self.int),
            _ => self.dice.pick(&self.among(self.numbers, &optional)).into(),
        }
    }

    pub(super) fn element(&self) -> String {
        let index = self.dice.pick(&self.among(self.numbers, &[(Loops, &["i"]), (Level, &["level"])]));
        match self.dice.below(8) {
            0 => format!("cells[{index} + 1]"),
            1 => format!("cells[{index} MOD 3 + 1]"),
            2..=4 => format!("cells[LIMIT(1, {index}, 3)]"),
            _ => format!("cells[{}]", 1 + self.dice.below(3)),
        }
    }

    pub(super) fn operand(&self, depth: u32) -> String {
        if self.dice.one_in(2) { self.constant() } else { self.number(depth) }
    }

    /// Never a bare constant, so it always has a type.
    pub(super) fn number(&self, depth: u32) -> String {
        let (dice, int) = (self.dice, self.int);
        let Some(depth) = depth.checked_sub(1) else { return self.variable() };
        let (left, right) = (self.number(depth), self.operand(depth));
        match dice.below(16) {
            0..=3 => format!("({left} {} {right})", dice.pick(&["+", "+", "-", "*"])),
            4 => format!("({left} {} {})", dice.pick(&["/", "MOD"]), 2 + dice.below(3)),
            5 => format!("{}({left}, {right})", dice.pick(&["MIN", "MAX"])),
            6 => format!("SEL({}, {left}, {right})", self.condition(depth)),
            7 => match dice.below(4) {
                0 => format!("ABS({left})"),
                1 => format!("TO_{int}(TO_{}({left}))", dice.pick(&["SINT", "USINT", "BOOL"])),
                2 => format!("TO_{int}(TO_BYTE({left}) {} 6)", dice.pick(&["AND", "OR", "XOR"])),
                _ => format!("TO_{int}({}(TO_BYTE({left}), 1))", dice.pick(&["SHL", "SHR", "ROL"])),
            },
            8 | 9 if self.has(Division) => format!("({right} {} {left})", dice.pick(&["/", "/", "MOD"])),
            10 if self.has(Reals) => format!("TO_{int}({})", self.real()),
            _ => left,
        }
    }

    pub(super) fn real(&self) -> String {
        let leaf = || self.dice.pick(&["x", "x", "analog", "TO_REAL(n)"]);
        let constant = self.dice.pick(&["0.5", "1.0", "2.5", "(-1.5)"]);
        match self.dice.below(6) {
            0 | 1 => format!("({} {} {constant})", leaf(), self.dice.pick(&["+", "-", "*"])),
            2 => format!("({} {} {})", leaf(), self.dice.pick(&["+", "-", "*", "/"]), leaf()),
            3 => format!("{}({}, {constant})", self.dice.pick(&["MIN", "MAX"]), leaf()),
            _ => leaf().into(),
        }
    }

    pub(super) fn flag(&self) -> &'static str {
        let optional: [(_, &[_]); 6] = [
            (Relays, &["late"; 5]),
            (Timers, &["t1.Q", "t1.Q", "t2.Q"]),
            (Counters, &["count.QU", "count.QD"]),
            (Edges, &["edge.Q", "edge.Q"]),
            (Writable, &["command", "command"]),
            (SecondTask, &["flag"]),
        ];
        self.dice.pick(&self.among(&[self.buttons, self.buttons, &["p", "q"]].concat(), &optional))
    }

    pub(super) fn stage(&self) -> String {
        format!("Stages#{}", self.dice.pick(&["Idle", "Fill", "Heat", "Drain"]))
    }

    pub(super) fn condition(&self, depth: u32) -> String {
        let (dice, inner) = (self.dice, depth.saturating_sub(1));
        match dice.below(14) {
            0..=2 if depth > 0 => {
                let joint = dice.pick(&["AND", "AND", "OR", "XOR"]);
                format!("({} {joint} {})", self.condition(inner), self.condition(inner))
            }
            3..=5 => format!("({} {} {})", self.number(depth), self.relation(), self.operand(0)),
            8 | 13 if self.has(Dial) => {
                let low = dice.below(6);
                format!("(dial > {low} AND dial {} {})", self.relation(), low + 2)
            }
            6 | 7 if self.has(Stages) => format!("({} = {})", dice.pick(&["stage", "wish"]), self.stage()),
            8 | 9 if self.has(Reals) => format!("({} {} 1.0)", self.real(), self.relation()),
            10 if self.has(Timers) => format!("(t1.ET {} {})", self.relation(), self.preset()),
            11 | 12 if self.has(Stopwatch) => {
                let time = dice.pick(&["TIME() - mark_time", "TIME() - mark_time", "TIME()"]);
                format!("({time} {} {})", self.relation(), self.preset())
            }
            _ => format!("{}{}", dice.pick(&["", "", "NOT "]), self.flag()),
        }
    }
}
