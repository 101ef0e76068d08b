//! What a run of the verifier found, as data for the reports.

use crate::controller::Controller;
use crate::ir::{Bits, Role, RuntimeCheck};
use crate::plant::{Input, InputKind};
use crate::simulate::{Failure, Stimulus, Trace};
use crate::value::Value;
use stc_grammar::Span;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Safe,
    Unknown,
    Violation,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub controller: Controller,
    /// One for each property, in the order of the property file.
    pub properties: Vec<Decision>,
    /// The places of the run-time checks that are among the properties, in the order of the source.
    pub places: Vec<Place>,
    /// Some controller or POU was not looked at, so a place may be missing or seem proved.
    pub lacks_places: bool,
    /// What the places that are proved under conditions need.
    pub conditions: Vec<Condition>,
    pub latent: Vec<Latent>,
    /// Every leaf that the outside world can set.
    pub inputs: Vec<InputSummary>,
    /// What the verdicts take for granted, such as that a POU with no body returns.
    pub assumptions: Vec<String>,
    /// The names of the user's POUs that the tasks reach. `None` if the budget ran out before there was a plant.
    pub reached: Option<Vec<stc_grammar::ast::Name>>,
    /// Vacuity, a reachable hang that ends runs early, and the like.
    pub warnings: Vec<String>,
}

impl Outcome {
    /// With no places, and nothing else to tell.
    pub fn new(controller: Controller, properties: Vec<Decision>) -> Self {
        let (places, lacks_places, conditions, latent, inputs, assumptions, reached, warnings) =
            Default::default();
        Self {
            controller,
            properties,
            places,
            lacks_places,
            conditions,
            latent,
            inputs,
            assumptions,
            reached,
            warnings,
        }
    }

    /// Takes in further places, and keeps the gravest result for each.
    pub fn add_places(&mut self, more: Vec<Place>) {
        let key = |place: &Place| (place.span, place.check as u8);
        self.places.extend(more);
        self.places.sort_by_key(|it| {
            (
                key(it),
                std::cmp::Reverse(it.status),
                it.witness.as_ref().map_or(usize::MAX, |it| it.needs.len()),
            )
        });
        self.places.dedup_by_key(|place| key(place));
    }

    /// Takes in the places of another controller or POU, and what is known of them.
    pub fn take_places(&mut self, other: &mut Self) {
        self.add_places(std::mem::take(&mut other.places));
        self.lacks_places |= other.lacks_places;
        self.conditions.append(&mut other.conditions);
        self.conditions.sort();
        self.conditions.dedup();
    }

    /// Whether it is known that there are none. With no plant, none has been looked for.
    pub fn has_no_inputs(&self) -> bool {
        self.inputs.is_empty() && self.reached.is_some()
    }

    pub fn verdict(&self) -> Verdict {
        self.properties.iter().map(|decision| decision.verdict).max().unwrap_or(Verdict::Safe)
    }
}

/// A place in the source at which a run-time check can fail, for all the instances that run it.
#[derive(Clone, Debug)]
pub struct Place {
    pub check: RuntimeCheck,
    pub span: Span,
    pub status: Status,
    /// For a place that is violated, and for one that fails if a POU with no body does nothing.
    pub witness: Option<Witness>,
}

/// From the best to the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Proved,
    Conditional,
    Unknown,
    Violated,
}

/// What a proof needs that stc could not prove.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Condition {
    /// What is written or followed here lies inside its object.
    InBounds(Span),
    /// No run comes, here, to this thing that stc cannot model.
    Avoids(Span, &'static str),
    /// This POU with no body returns, and runs none of the project's code.
    Returns(String),
}

#[derive(Clone, Debug)]
pub struct InputSummary {
    pub name: String,
    pub role: Role,
}

#[derive(Clone, Debug)]
pub struct Decision {
    pub verdict: Verdict,
    pub method: Method,
    /// The same for people: "proved by ESBMC, by induction over 2 scans". For UNKNOWN, why, and what to try.
    pub explanation: String,
    /// Behind an UNKNOWN: no run of up to this many scans breaks the property.
    pub checked_scans: Option<u64>,
    /// Behind an UNKNOWN: the property holds provided that all of these do.
    pub conditions: Vec<Condition>,
    /// For a VIOLATION, and for a SAFE of kind `reachable`.
    pub witness: Option<Witness>,
    /// The variables that the property names, each with the statements that write it.
    pub writers: Vec<(String, Vec<Span>)>,
    pub triggers: Option<Triggers>,
    /// For a proof: what it takes for granted about the code that can affect the property.
    pub premises: Premises,
    /// For some proofs: conditions that hold between any two scans, from which the property follows.
    pub invariant: Vec<String>,
    /// The proof may hold only because a fault or a hang elsewhere ends the runs that would break it.
    pub rests_on_stops: bool,
    /// The call of ESBMC that decided it.
    pub solver: Option<Box<SolverCall>>,
    pub time: Duration,
}

/// What decided a property. `docs/verification.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    Slicing,
    Ranges,
    Modes,
    Exhaustive,
    Splitting,
    Simulation,
    Ic3,
    Induction,
    Bmc,
    EsbmcInduction,
    EsbmcBmc,
    EsbmcFromState,
    None,
}

impl Method {
    pub fn uses_solver(self) -> bool {
        matches!(self, Self::EsbmcInduction | Self::EsbmcBmc | Self::EsbmcFromState)
    }
}

#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Premises {
    /// The private variables that nothing writes, and that therefore count as constants.
    pub constants: Vec<String>,
    /// Every scan starts exactly on its tick.
    pub exact_cycle: bool,
    /// The POUs with no body, which are taken to return.
    pub without_body: Vec<String>,
    /// For a `recoverable`: the variables that a way back may have to write from outside.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outside_writes: Vec<String>,
    /// The conditions that the property file accepts.
    #[serde(skip)]
    pub accepted: Vec<Condition>,
}

/// What a failure needs besides ordinary inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Need {
    OutsideWrite,
    Restart,
    /// A NaN or an infinity from outside.
    NonFinite,
    /// A less urgent task that has not finished by the next tick.
    LateTask,
    /// A controller that goes on past a read from outside its object.
    StrayRead,
    /// That a POU with no body does nothing, and returns zero. Such a run is no VIOLATION.
    MissingBody,
}

impl Need {
    /// What it takes to give an input a value.
    pub(super) fn of(input: &Input, value: Bits) -> impl Iterator<Item = Self> + use<> {
        let ty = input.notation.scalar();
        let needs = [
            (Self::OutsideWrite, input.role == Role::Writable),
            (Self::Restart, input.kind == InputKind::Restart && value != 0),
            (Self::NonFinite, ty.is_float() && !ty.to_float(value).is_finite()),
            (Self::LateTask, input.kind == InputKind::Late && value != 0),
        ];
        needs.into_iter().filter(|need| need.1).map(|need| need.0)
    }
}

/// A run that the simulator has replayed on the whole program.
#[derive(Clone, Debug)]
pub struct Witness {
    /// In a library: the POU that was run alone.
    pub entry: Option<String>,
    pub controller: Controller,
    /// It fails in this scan, counted from one.
    pub scans: u64,
    /// Nanoseconds between scans.
    pub tick: i64,
    /// Only the inputs that matter, and only where they change.
    pub stimulus: Stimulus<String, Value>,
    /// Those among them that are writes from outside to a variable that otherwise keeps its value.
    pub outside_writes: Vec<String>,
    pub needs: Vec<Need>,
    /// It was found with the drawings in file order, by choice or because their editor is unknown.
    pub file_order: bool,
    /// The other controllers of the target on which the property is proved.
    pub safe_on: Vec<Controller>,
    pub failure: Failure,
    /// The timers that expire on the way: instance, preset and scan.
    pub timers: Vec<(String, Value, u64)>,
    /// The inputs that matter, the variables that the property names, and the state nearest to them.
    /// Present where [`super::Options::traces`] asks for it.
    pub trace: Option<Trace>,
}

/// An endless loop that a POU shows alone, with free inputs, although today's wiring does not reach it.
#[derive(Clone, Debug)]
pub struct Latent {
    pub pou: String,
    pub witness: Witness,
}

#[derive(Clone, Debug)]
pub struct Triggers {
    pub list: Vec<Trigger>,
    /// It is proved that the property holds in every scan whose inputs meet none of the conditions.
    pub complete: bool,
}

#[derive(Clone, Debug)]
pub struct Trigger {
    /// ST over the inputs of the failing scan; `TRUE` where they do not matter.
    pub condition: String,
    /// What must come before: a delay or a sequence of inputs.
    pub arming: Option<String>,
}

#[derive(Clone, Debug)]
pub struct SolverCall {
    pub arguments: Vec<String>,
    pub source: String,
    pub output: String,
}
