//! Expressions of a given type. None is constant, so none is refused for overflow or a zero divisor.

use super::types::{ALL, BOOL, Class::*, DINT, INT, STRING, Type};
use super::{Scope, Writer};
use itertools::Itertools;

impl Writer<'_> {
    pub(super) fn any_type(&self) -> Type {
        self.dice.pick(&self.palette)
    }

    /// A type of the palette that passes a test, or else any that does.
    fn such_type(&self, test: impl Fn(&Type) -> bool) -> Type {
        let near = self.palette.iter().copied().filter(&test).collect_vec();
        self.dice.pick(&if near.is_empty() { ALL.into_iter().filter(&test).collect_vec() } else { near })
    }

    /// Something that can be written, of a type of the palette.
    pub(super) fn place(&self, ty: Type) -> String {
        match self.dice.below(9) {
            0 => format!("row_{ty}[{}]", self.index()),
            1 => format!("record.f_{ty}"),
            2 => format!("records[{}, 1].f_{ty}", self.index()),
            3 if self.has_pointers && self.scope.get() == Scope::Program => {
                format!("near_{ty}{}", self.dice.pick(&["^", "_too"]))
            }
            4 if ty == self.palette[0] && matches!(self.scope.get(), Scope::Function | Scope::Block) => {
                "both".into()
            }
            _ => format!("{}_{ty}", self.dice.pick(&["u", "v"])),
        }
    }

    /// From -1 to 2.
    pub(super) fn index(&self) -> String {
        let whole = self.such_type(|ty| ty.is_whole());
        match self.dice.below(3) {
            0 if self.palette.contains(&whole) => format!("LIMIT(-1, TO_INT(in_{whole} MOD 4), 2)"),
            1 => "turn MOD 4 - 1".into(),
            _ => self.dice.within(-1..=2).to_string(),
        }
    }

    fn leaf(&self, ty: Type) -> String {
        match self.palette.contains(&ty) {
            true if self.dice.one_in(2) => format!("in_{ty}"),
            true => self.place(ty),
            false => self.conversion(self.any_type(), ty, 0),
        }
    }

    /// An expression that may be a literal, or of a narrower type.
    pub(super) fn operand(&self, ty: Type, depth: u32) -> String {
        let other = self.any_type();
        match self.dice.below(6) {
            0 | 1 => format!("({})", ty.literal(self.dice)),
            2 if other.widens_to(ty) => self.expr(other, depth),
            _ => self.expr(ty, depth),
        }
    }

    fn conversion(&self, from: Type, to: Type, depth: u32) -> String {
        let is_number = |ty: Type| ty.is_whole() || matches!(ty.class, Bool | Real);
        let is_direct = is_number(from) && is_number(to)
            || from.class != Text && to == STRING
            || from == STRING && to.class != Text
            || from.class == Text && to.class == Text
            || [(from, to), (to, from)]
                .iter()
                .any(|(a, b)| matches!(a.class, Duration | Date) && b.is_whole());
        let via = if from.class == Text || to.class == Text { STRING } else { DINT };
        let operand = self.expr(from, depth);
        match () {
            () if from == to => operand,
            // Controllers differ on a REAL that is out of range, so a proof takes any result.
            () if self.exact && from.class == Real && to.class != Real => {
                format!("TO_{to}(TO_DINT(SEL(ABS(in_{from}) < 99.0, 2.5, ABS(in_{from}))))")
            }
            () if is_direct && self.dice.one_in(2) => format!("{from}_TO_{to}({operand})"),
            () if is_direct => format!("TO_{to}({operand})"),
            () => format!("{via}_TO_{to}({from}_TO_{via}({operand}))"),
        }
    }

    pub(super) fn expr(&self, ty: Type, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty) };
        let (dice, same, other) = (self.dice, || self.expr(ty, depth), || self.operand(ty, depth));
        match dice.below(16) {
            0 => self.leaf(ty),
            1..=3 => self.conversion(self.any_type(), ty, depth),
            4 => format!("SEL({}, {}, {})", self.expr(BOOL, depth), same(), other()),
            5 if ty.class != Text => match dice.below(3) {
                0 => format!("{}({}, {})", dice.pick(&["MIN", "MAX"]), same(), other()),
                1 => format!("LIMIT({}, {}, {})", other(), same(), other()),
                _ => format!("MUX({}, {}, {}, {})", self.count(depth), same(), other(), other()),
            },
            6 if ty == self.palette[0] && self.scope.get() > Scope::Function => self.function_call(depth, ""),
            _ => match ty.class {
                Bool => self.condition(depth),
                Signed | Unsigned => self.integer(ty, depth),
                Bits => self.bit_string(ty, depth),
                Real => self.real(ty, depth),
                Duration => self.duration(ty, depth),
                Date if ty.name == "DATE" => same(),
                Date => format!("({} {} T#1h30m)", same(), dice.pick(&["+", "-"])),
                Text => self.text(ty, depth),
            },
        }
    }

    /// An INT that is mostly small.
    fn count(&self, depth: u32) -> String {
        format!("({} MOD {})", self.expr(INT, depth.min(1)), self.dice.pick(&[3, 9, 9, 70, 300]))
    }

    fn condition(&self, depth: u32) -> String {
        let (dice, ty, inner) = (self.dice, self.any_type(), || self.expr(BOOL, depth));
        match dice.below(10) {
            0 => format!("(NOT {})", inner()),
            1..=3 => format!(
                "({} {} {})",
                inner(),
                dice.pick(&["AND", "OR", "XOR", "AND_THEN", "OR_ELSE"]),
                inner()
            ),
            4 if ty.is_whole() => format!("v_{ty}.{}", dice.below(ty.bits as usize)),
            5 => format!("(phase {} Phase§#Run)", dice.pick(&["=", "<>"])),
            6 => {
                let operands = (0..3).map(|_| self.expr(ty, depth)).join(", ");
                format!("{}({operands})", dice.pick(&["GT", "LE", "EQ"]))
            }
            _ => {
                let relation = dice.pick(&["=", "<>", "<", "<=", ">", ">="]);
                format!("({} {relation} {})", self.expr(ty, depth), self.operand(ty, depth))
            }
        }
    }

    fn integer(&self, ty: Type, depth: u32) -> String {
        let (dice, left) = (self.dice, self.expr(ty, depth));
        match dice.below(14) {
            0 | 1 => format!("({left} {} {})", dice.pick(&["/", "MOD"]), self.expr(ty, depth)),
            2 => format!("({left} {} {})", dice.pick(&["/", "MOD"]), dice.pick(&[1, 2, 7, 127])),
            3 if ty.class == Signed => dice.pick(&[format!("(-{left})"), format!("({left} / -1)")]),
            4 => format!("ABS({left})"),
            5 => format!(
                "{}({left}, {})",
                dice.pick(&["ADD", "SUB", "MUL", "DIV", "MOD"]),
                self.expr(ty, depth)
            ),
            6 if !self.exact => {
                format!("TO_{ty}(TRUNC_DINT({}))", self.expr(self.such_type(|ty| ty.class == Real), depth))
            }
            7 | 8 if self.palette.contains(&STRING) => match dice.below(2) {
                0 => format!("TO_{ty}(LEN({}))", self.expr(STRING, depth)),
                _ => format!("TO_{ty}(FIND({}, {}))", self.expr(STRING, depth), self.operand(STRING, 0)),
            },
            9 if self.has_pointers => self.bit_string(ty, depth),
            _ => format!("({left} {} {})", dice.pick(&["+", "-", "*"]), self.operand(ty, depth)),
        }
    }

    fn bit_string(&self, ty: Type, depth: u32) -> String {
        let (dice, left) = (self.dice, self.expr(ty, depth));
        match dice.below(6) {
            0 => format!("(NOT {left})"),
            1 | 2 => format!("{}({left}, {})", dice.pick(&["SHL", "SHR", "ROL", "ROR"]), self.count(depth)),
            _ => format!("({left} {} {})", dice.pick(&["AND", "OR", "XOR"]), self.expr(ty, depth)),
        }
    }

    fn real(&self, ty: Type, depth: u32) -> String {
        let (dice, left) = (self.dice, self.expr(ty, depth));
        // A C compiler computes a function of a constant itself, and may differ from `math.h` in the last bit.
        let unknown = format!("TO_{ty}(turn) * 0.75 + TO_{ty}(noise)");
        match dice.below(10) {
            0 => format!("({left} / {})", self.expr(ty, depth)),
            1 => format!("{}({left})", dice.pick(&["-", "ABS", "SQRT"])),
            2 if !self.exact => {
                let function = dice.pick(&["LN", "LOG", "EXP", "SIN", "COS", "TAN", "ASIN", "ACOS", "ATAN"]);
                format!("{function}({unknown})")
            }
            3 if !self.exact => format!("EXPT({unknown}, {ty}#2.5)"),
            _ => format!("({left} {} {})", dice.pick(&["+", "-", "*"]), self.operand(ty, depth)),
        }
    }

    fn duration(&self, ty: Type, depth: u32) -> String {
        let (dice, left) = (self.dice, self.expr(ty, depth));
        match dice.below(6) {
            0 | 1 => format!("({left} {} {})", dice.pick(&["*", "/"]), self.count(depth)),
            2 if ty.bits == 32 => {
                let date = self.such_type(|ty| ty.class == Date);
                format!("({} - {})", self.expr(date, depth), self.operand(date, 0))
            }
            _ => format!("({left} {} {})", dice.pick(&["+", "-"]), self.operand(ty, depth)),
        }
    }

    fn text(&self, ty: Type, depth: u32) -> String {
        let (left, right, count) = (self.expr(ty, depth), self.operand(ty, 0), || self.count(0));
        let call = match self.dice.below(7) {
            0 => format!("{}({left}, {})", self.dice.pick(&["LEFT", "RIGHT"]), count()),
            1 | 2 => format!("{}({left}, {}, {})", self.dice.pick(&["MID", "DELETE"]), count(), count()),
            3 => format!("INSERT({left}, {right}, {})", count()),
            4 => format!("REPLACE({left}, {right}, {}, {})", count(), count()),
            _ => format!("CONCAT({left}, {right})"),
        };
        if ty == STRING { call } else { format!("W{call}") }
    }

    /// The inputs that every POU has, by name.
    pub(super) fn arguments(&self, depth: u32) -> String {
        let inputs = self.palette.iter().map(|&ty| format!("in_{ty} := {}", self.operand(ty, depth.min(1))));
        inputs.chain(["turn := turn, noise := noise".into()]).join(", ")
    }

    pub(super) fn function_call(&self, depth: u32, more: &str) -> String {
        let (both, result) = (self.place(self.palette[0]), self.place(self.palette[1]));
        format!("Work§({more}{}, both := {both}, spare => {result})", self.arguments(depth.saturating_sub(1)))
    }
}
