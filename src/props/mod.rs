//! Property files: what must hold of a program, and what is known of its plant. `docs/properties.md` is
//! the reference. The checker turns a [`Spec`] into monitors.

pub mod codes;
mod embedded;
mod pattern;
mod read;
mod temporal;
mod yaml;

pub use pattern::Pattern;
pub use temporal::Temporal;

use crate::ir::RuntimeCheck;
use stc_grammar::Span;
use stc_grammar::ast::Expr;

#[derive(Clone, Debug)]
pub struct Spec {
    /// Never empty. The ids differ, even without regard to case.
    pub properties: Vec<Property>,
    pub environment: Environment,
    pub accepted: Vec<Accepted>,
    pub diff: Diff,
}

/// What `stc diff` is told of two versions.
#[derive(Clone, Debug, Default)]
pub struct Diff {
    /// The old and the new name of a variable or an instance.
    pub renamed: Vec<[Mention; 2]>,
    /// The variables to compare in place of the outputs.
    pub outputs: Vec<Mention>,
}

/// A name in the property file.
#[derive(Clone, Debug)]
pub struct Mention {
    /// In lower case, without blanks.
    pub name: String,
    pub span: Span,
    /// Present if the name has a wildcard.
    pub pattern: Option<Pattern>,
}

/// A condition of a proof that the user vouches for.
#[derive(Clone, Debug)]
pub enum Accepted {
    /// What is written on this line lies inside its object.
    Place(Location),
    /// This POU with no body returns, and runs none of the project's code.
    Pou(String),
}

#[derive(Clone, Debug)]
pub struct Property {
    pub id: String,
    pub kind: Kind,
    pub justification: Option<String>,
    pub description: Option<String>,
    /// What it claims, in one line.
    pub statement: String,
    /// Its id in the property file, or its comment in the code; `None` for a default check.
    pub span: Option<Span>,
}

impl Property {
    /// Whether it may speak of more than one scan.
    pub fn spans_scans(&self) -> bool {
        matches!(self.kind, Kind::Response(_)) || Temporal::may_occur_in(&self.statement)
    }
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// True after every scan.
    Invariant(Expr),
    /// No two are true after any scan.
    MutualExclusion(Vec<Expr>),
    /// True after no scan.
    Reachability(Expr),
    /// True after some scan.
    Reachable(Expr),
    /// From every state that can be reached, some inputs make it true.
    Recoverable(Expr),
    /// True after no scan.
    Absence(Expr),
    /// No fault of some kinds, and for `termination` no hang.
    Runtime(RuntimeCheck),
    /// True whenever the statement at the location is about to run.
    Assertion {
        expression: Expr,
        location: Anchor,
    },
    Response(Box<Response>),
}

/// Where an assertion stands.
#[derive(Clone, Debug)]
pub enum Anchor {
    /// Before the first statement on a line that the property file gives.
    Line(Location),
    /// It is this comment in the code.
    Comment(Span),
}

#[derive(Clone, Debug)]
pub struct Location {
    /// The name of a source file, with as many of its folders as the user gave.
    pub file: String,
    pub line: usize,
    pub span: Span,
}

impl Location {
    /// `plant.st:21`
    pub fn parse(text: &str, span: Span) -> Option<Self> {
        let (file, line) = text.rsplit_once(':')?;
        let (file, line) = (file.trim(), line.trim().parse().ok()?);
        (!file.is_empty() && line > 0).then(|| Self { file: file.into(), line, span })
    }

    /// Whether it has the whole name of a file.
    pub fn is_exactly_in(&self, name: &str) -> bool {
        self.file.replace('\\', "/") == name.replace('\\', "/")
    }

    /// Whether it may mean the file of this name, with more folders or fewer, in any letter case.
    pub fn is_in(&self, name: &str) -> bool {
        let plain = |name: &str| {
            std::path::PathBuf::from(name.replace('\\', "/").trim_start_matches("./").to_lowercase())
        };
        let (own, other) = (plain(&self.file), plain(name));
        other.ends_with(&own) || own.ends_with(&other)
    }
}

#[derive(Clone, Debug)]
pub struct Response {
    pub trigger: Expr,
    pub response: Expr,
    pub limit: Limit,
    /// One scan of the trigger starts the wait, and only the response ends it.
    pub latched: bool,
}

/// How long a trigger may wait for its response.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Scans(u64),
    Nanoseconds(i64),
}

#[derive(Clone, Debug, Default)]
pub struct Environment {
    pub inputs: Vec<Expr>,
    pub writable: Vec<Expr>,
    pub private: Vec<Expr>,
    pub constants: Vec<Expr>,
    /// The names with wildcards in those four lists.
    pub patterns: Vec<Pattern>,
    /// Each with its text, on one line.
    pub assume: Vec<(Expr, String)>,
    /// Destination and source.
    pub connections: Vec<(Expr, Expr)>,
    /// `restarts: false`: the power never fails.
    pub without_restarts: bool,
}

impl Environment {
    /// Whether it speaks of no variable, and so suits any program.
    pub fn names_nothing(&self) -> bool {
        [&self.inputs, &self.writable, &self.private, &self.constants].iter().all(|list| list.is_empty())
            && self.patterns.is_empty()
            && self.assume.is_empty()
            && self.connections.is_empty()
    }
}

impl Spec {
    /// What is checked when there is no property file.
    pub fn default_checks() -> Self {
        let check = |id: &str, kind: Kind| Property {
            id: id.into(),
            statement: kind.statement(&|_| String::new()),
            kind,
            justification: None,
            description: None,
            span: None,
        };
        let properties = vec![
            check("termination", Kind::Runtime(RuntimeCheck::Termination)),
            check("div_zero", Kind::Runtime(RuntimeCheck::DivZero)),
            check("array_bounds", Kind::Runtime(RuntimeCheck::ArrayBounds)),
        ];
        Self { properties, environment: Environment::default(), accepted: Vec::new(), diff: Diff::default() }
    }
}

impl Kind {
    /// The `kind` of the property file.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Invariant(_) => "invariant",
            Self::MutualExclusion(_) => "mutual_exclusion",
            Self::Reachability(_) => "reachability",
            Self::Reachable(_) => "reachable",
            Self::Recoverable(_) => "recoverable",
            Self::Absence(_)
            | Self::Runtime(RuntimeCheck::DivZero)
            | Self::Runtime(RuntimeCheck::ArrayBounds)
            | Self::Runtime(RuntimeCheck::Overflow) => "absence",
            Self::Assertion { .. } => "assertion",
            Self::Response(_) => "response",
            Self::Runtime(RuntimeCheck::Termination) => "termination",
        }
    }

    /// Whether a scan that ends with its expression true is good news. No single run can break such a property.
    pub fn is_goal(&self) -> bool {
        matches!(self, Self::Reachable(_) | Self::Recoverable(_))
    }

    /// The claim in words. `written` gives the text of a field of the property.
    fn statement(&self, written: &dyn Fn(&str) -> String) -> String {
        match self {
            Self::Invariant(_) => format!("always: {}", written("expression")),
            Self::MutualExclusion(_) => format!("never two of: {}", written("variables")),
            Self::Reachability(_) | Self::Absence(_) => format!("never: {}", written("expression")),
            Self::Reachable(_) => format!("possible: {}", written("expression")),
            Self::Recoverable(_) => format!("always possible again: {}", written("expression")),
            Self::Runtime(RuntimeCheck::DivZero) => "no uncaught division by zero".into(),
            Self::Runtime(RuntimeCheck::ArrayBounds) => "no index or pointer leaves its object".into(),
            Self::Runtime(RuntimeCheck::Overflow) => "every integer result and conversion fits".into(),
            Self::Assertion { .. } => format!("at {}: {}", written("location"), written("expression")),
            Self::Response(response) => {
                let limit = match response.limit {
                    Limit::Scans(1) => "1 scan".into(),
                    Limit::Scans(scans) => format!("{scans} scans"),
                    Limit::Nanoseconds(_) => written("within"),
                };
                let when = if response.latched { "after" } else { "while" };
                format!("{when} {}, within {limit}: {}", written("trigger"), written("response"))
            }
            Self::Runtime(RuntimeCheck::Termination) => "every scan finishes".into(),
        }
    }
}

impl Limit {
    /// The most scans in a row that may end with the response still awaited. A response is seen only
    /// at the end of a scan, so a duration is rounded down to whole ticks.
    pub fn scans(self, tick: i64) -> u64 {
        match self {
            Self::Scans(scans) => scans,
            Self::Nanoseconds(nanos) => (nanos / tick).unsigned_abs(),
        }
    }
}
