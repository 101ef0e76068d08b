//! Expressions and literals.

use super::{Ident, Name, TypeExpr};
use crate::Span;

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Literal(Literal),
    /// `INT#5`, `REAL#-1.0` or `Colour#Red`: a literal, which may be negated, or a name.
    Typed(Name, Box<Expr>),
    /// Also `THIS`, `SUPER` and `NULL`, which the checker knows.
    Name(Name),
    /// `.x`, which skips the local scope.
    Global(Name),
    /// `%IX0.1`
    Direct(Box<Address>),
    /// `a.b`; also bit access by a named constant, and qualification by a list, enumeration or namespace.
    Member(Box<Expr>, Box<Ident>),
    /// `x.3` and `x.%X3`
    Bit(Box<Expr>, u32),
    /// `x.%B1`: the size, which is `B`, `W`, `D` or `L`, and the number of such parts below this one.
    Part(Box<Expr>, char, u32),
    Index(Box<Expr>, Box<[Expr]>),
    /// `p^`
    Deref(Box<Expr>),
    /// Also the operators that look like calls: `ADR`, `SIZEOF`, `REF`, `MOD(a, b)`, `PREV`.
    Call(Box<Expr>, Box<[Arg]>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// `target := value` inside an expression; also the tail of `a := b := c` and `a S= b R= c`.
    Assign(AssignOp, Box<Expr>, Box<Expr>),
    /// `__UNWIRED()`: the end of a wire that leads nowhere. It runs as the default value of the type
    /// that its place needs, and is any value in a proof.
    Unwired,
    /// Stands for text that did not parse. The error is already reported.
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Bool(bool),
    Integer(u64),
    /// Both roundings of the text, since rounding twice can differ from rounding once.
    Real {
        double: f64,
        single: f32,
    },
    /// Bytes, with the escapes resolved.
    String(Box<[u8]>),
    WString(Box<[u16]>),
    /// Nanoseconds: of a duration, since midnight, or since 1970. `long` marks `LTIME#` and its kin.
    Time {
        kind: TimeKind,
        long: bool,
        nanos: i64,
    },
    /// The nanoseconds of an `LTIME#`, `LDATE#` or `LDT#` past 292 years, which only an unsigned type holds.
    VastTime(TimeKind, u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TimeKind {
    Duration,
    Date,
    TimeOfDay,
    DateAndTime,
}

impl TimeKind {
    /// The name of the type, without the `L` of its long form.
    pub fn name(self) -> &'static str {
        ["TIME", "DATE", "TOD", "DT"][self as usize]
    }
}

/// A directly represented variable such as `%QW2.1`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub area: Area,
    /// `X`, `B`, `W`, `D` or `L`, in upper case, if written.
    pub size: Option<char>,
    /// Empty for `%I*`.
    pub parts: Vec<u32>,
}

impl Address {
    /// `%I*` and its kin.
    pub fn anywhere_in(area: Area) -> Self {
        Self { area, size: None, parts: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Area {
    Input,
    Output,
    Memory,
}

impl Area {
    pub fn letter(self) -> char {
        ['I', 'Q', 'M'][self as usize]
    }
}

#[derive(Clone, Debug)]
pub enum Arg {
    Positional(Expr),
    /// `name := value`. CODESYS lets the value be left out.
    Input {
        name: Ident,
        value: Option<Expr>,
    },
    /// `name => target` or `NOT name => target`. CODESYS lets the target be left out.
    Output {
        name: Ident,
        negated: bool,
        target: Option<Expr>,
    },
}

impl Arg {
    pub fn input(name: Ident, value: Expr) -> Self {
        Self::Input { name, value: Some(value) }
    }

    pub fn output(name: Ident, target: Expr) -> Self {
        Self::Output { name, negated: false, target: Some(target) }
    }

    /// The value or the target, unless it is left out.
    pub fn expr(&self) -> Option<&Expr> {
        match self {
            Self::Positional(value) => Some(value),
            Self::Input { value, .. } | Self::Output { target: value, .. } => value.as_ref(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Plus,
    Minus,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Pow,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    And,
    Or,
    Xor,
    /// An XOR to the right of an OR, with no brackets: `a OR b XOR c`. Compilers differ on which comes first.
    LooseXor,
    /// Also `&&` in a property.
    AndThen,
    /// Also `||` in a property, where `a -> b` is read as `NOT a OR_ELSE b`.
    OrElse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssignOp {
    /// `:=`
    Store,
    /// `S=`
    Set,
    /// `R=`
    Reset,
    /// `REF=`
    Bind,
}

/// An initial value in a declaration.
#[derive(Clone, Debug)]
pub enum Initializer {
    Expr(Expr),
    /// `[1, 3(0), 2()]`
    Array(Vec<ArrayItem>, Span),
    /// `(x := 1, y := 2)`
    Struct(Vec<(Ident, Initializer)>, Span),
}

impl Initializer {
    pub fn span(&self) -> Span {
        match self {
            Self::Expr(value) => value.span,
            Self::Array(_, span) | Self::Struct(_, span) => *span,
        }
    }
}

#[derive(Clone, Debug)]
pub struct ArrayItem {
    pub repeat: Option<Expr>,
    pub value: Option<Initializer>,
}

/// A type with its optional initial value.
#[derive(Clone, Debug)]
pub struct TypeSpec {
    pub ty: TypeExpr,
    pub init: Option<Box<Initializer>>,
}

impl Expr {
    pub fn new(kind: ExprKind, span: Span) -> Self {
        Self { kind, span }
    }

    pub fn name(ident: &Ident) -> Self {
        Self::new(ExprKind::Name(ident.name.clone()), ident.span)
    }

    /// The expression as a bare name, if it is one.
    pub fn as_ident(&self) -> Option<Ident> {
        let ExprKind::Name(name) = &self.kind else { return None };
        Some(Ident { name: name.clone(), span: self.span })
    }

    pub fn bool(value: bool, span: Span) -> Self {
        Self::new(ExprKind::Literal(Literal::Bool(value)), span)
    }

    pub fn member(self, member: Ident) -> Self {
        let span = self.span;
        Self::new(ExprKind::Member(Box::new(self), Box::new(member)), span)
    }

    pub fn call(self, args: Vec<Arg>) -> Self {
        let span = self.span;
        Self::new(ExprKind::Call(Box::new(self), args.into()), span)
    }

    pub fn unary(op: UnaryOp, operand: Expr) -> Self {
        let span = operand.span;
        Self::new(ExprKind::Unary(op, Box::new(operand)), span)
    }

    pub fn binary(op: BinaryOp, left: Expr, right: Expr) -> Self {
        let span = left.span.to(right.span);
        Self::new(ExprKind::Binary(op, Box::new(left), Box::new(right)), span)
    }

    /// Whether the expression is this bare name.
    pub fn is_name(&self, word: &str) -> bool {
        matches!(&self.kind, ExprKind::Name(name) if name.is(word))
    }

    /// The expressions directly inside this one, but for the callee of a call.
    pub fn operands(&self) -> Vec<&Self> {
        use ExprKind::*;
        match &self.kind {
            Member(inner, _) | Bit(inner, _) | Part(inner, ..) | Deref(inner) | Unary(_, inner) => {
                vec![inner]
            }
            Binary(_, left, right) | Assign(_, left, right) => vec![left, right],
            Index(array, indices) => indices.iter().chain([&**array]).collect(),
            Call(_, args) => args.iter().filter_map(Arg::expr).collect(),
            Literal(_) | Typed(..) | Name(_) | Global(_) | Direct(_) | Unwired | Error => Vec::new(),
        }
    }

    /// `a.b.c`
    pub fn path(path: &[Ident]) -> Self {
        path[1..].iter().cloned().fold(Self::name(&path[0]), Self::member)
    }

    pub fn integer(number: i128, span: Span) -> Self {
        let magnitude = Self::new(ExprKind::Literal(Literal::Integer(number.unsigned_abs() as u64)), span);
        if number < 0 { Self::unary(UnaryOp::Minus, magnitude) } else { magnitude }
    }

    pub fn duration(nanos: i64, span: Span) -> Self {
        Self::new(ExprKind::Literal(Literal::Time { kind: TimeKind::Duration, long: false, nanos }), span)
    }

    /// A call of a function with one input or none.
    pub fn function(name: &str, input: Option<Expr>, span: Span) -> Self {
        Self::name(&Ident::new(name, span)).call(input.into_iter().map(Arg::Positional).collect())
    }

    pub fn negate(self) -> Self {
        Self::unary(UnaryOp::Not, self)
    }
}
