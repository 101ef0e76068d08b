//! One tick: the tasks that are due, the monitors around them, and the advance of the clock.

use super::builder::Builder;
use super::interference::Raisers;
use super::store::Store;
use crate::analysis::schedule::{self, Signal, Step, hyperperiod};
use crate::ir::{BinOp, Bits, Expr, Job, Scalar, Task, Unspecified};
use crate::model::{Model, Probe, Site, SiteId, SiteKind, Stmt, Term, VarId};
use itertools::Itertools;
use std::sync::Arc;

/// The event of a task, which some jobs may raise.
struct Event {
    task: usize,
    /// The variable that remembers it.
    previous: VarId,
    raisers: Vec<usize>,
}

/// The code of one tick, in its parts.
pub(super) struct Tick {
    /// The assumptions.
    pub before: Vec<Stmt>,
    /// Serves the calls of clients, and works out which tasks are due.
    pub dispatch: Vec<Stmt>,
    /// One for each job of the configuration. Where resources run in turn, the last job of one goes on to work out
    /// which tasks of the next are due.
    pub jobs: Vec<Vec<Stmt>>,
    /// What a proof lets follow the jobs: event tasks that start in the tick that raises their event. Each part has
    /// the number of its job, unless it decides on a start.
    pub early: Vec<(Option<usize>, Vec<Stmt>)>,
    /// The properties.
    pub after: Vec<Stmt>,
    /// For each task, whether it runs in this tick, once `dispatch` has run.
    pub due: Vec<Term>,
    /// For each task, the code that works that out.
    pub triggers: Vec<Vec<Stmt>>,
    /// For each task whose period is several ticks, the ticks since it was due. Zero says that it is due next.
    pub phases: Vec<Option<VarId>>,
}

impl<'p> Builder<'p> {
    /// Has each write to a variable that a property names leave a note of itself.
    pub fn watch_named_variables(&mut self) {
        for places in &self.store.program.monitor.named {
            let marker = self.store.temporary("last_write", Scalar::I32);
            self.last_writes.push(marker);
            for place in places {
                for home in self.store.homes(place) {
                    let markers = self.watched.entry(home).or_default();
                    if markers.last() != Some(&marker) {
                        markers.push(marker);
                    }
                }
            }
        }
    }

    pub fn tick(&mut self) -> Tick {
        let program = self.store.program;
        let configuration = &program.configuration;
        let before = self.nested(|builder| {
            if let Some(assumptions) = program.monitor.before_scan {
                builder.run(assumptions);
                let site = builder.site(SiteKind::Probe(Probe::Admitted));
                builder.emit(Stmt::Check(Term::bool(false), site));
            }
        });
        let (mut due, mut phases, mut jobs) = (Vec::new(), Vec::new(), Vec::new());
        let (mut triggers, mut events) = (Vec::new(), Vec::new());
        let mut dispatch = self.nested(|builder| builder.serve_clients());
        for step in schedule::tick(configuration, None) {
            match step {
                Step::Decide(number, task, condition) => {
                    let decision = self.nested(|builder| {
                        let (elapsed, phase) = builder.count_period(task).unzip();
                        let (is_due, previous) =
                            builder.decide(task, &condition, elapsed.unwrap_or(Term::bool(true)));
                        events.extend(previous.map(|previous| (number, previous)));
                        due.push(is_due);
                        phases.push(phase);
                    });
                    jobs.last_mut().unwrap_or(&mut dispatch).extend(decision.iter().cloned());
                    triggers.push(decision);
                }
                Step::Run(number, job) => {
                    jobs.push(self.run_job(
                        number,
                        job,
                        job.task.map_or(Term::bool(true), |task| due[task].clone()),
                    ));
                }
            }
        }
        let raisers = Raisers::among(&jobs);
        let events = events
            .into_iter()
            .filter(|_| program.controller.runtime().preempts)
            .map(|(task, previous)| Event { task, previous, raisers: raisers.of(&triggers[task]) })
            .filter(|event| !event.raisers.is_empty());
        let early = self.start_early(&events.collect_vec());
        let after = self
            .nested(|builder| program.monitor.after_scan.into_iter().for_each(|it| drop(builder.run(it))));
        Tick { before, dispatch, jobs, early, after, due, triggers, phases }
    }

    fn run_job(&mut self, number: usize, job: &Job, is_due: Term) -> Vec<Stmt> {
        self.job = Some(number);
        let code = self.nested(|builder| {
            builder.when(is_due, |builder| {
                job.connect.into_iter().chain([job.run]).for_each(|it| drop(builder.run(it)));
            });
        });
        self.job = None;
        code
    }

    /// Makes [`Tick::early`].
    fn start_early(&mut self, events: &[Event]) -> Vec<(Option<usize>, Vec<Stmt>)> {
        let configuration = &self.store.program.configuration;
        let jobs_of = |task| configuration.jobs.iter().positions(move |job| job.task == Some(task));
        let (mut early, mut round) = (Vec::new(), events.iter().collect_vec());
        // One event task may start another, so each further round has those that the last may have started.
        for _ in events {
            for &&Event { task, previous, .. } in &round {
                let starts = self.store.temporary("starts", Scalar::Bool);
                let decision = self.nested(|builder| {
                    builder.emit(Stmt::Assign(starts.into(), Term::bool(false)));
                    builder.nondet_branch(Unspecified::TaskStart, |builder| {
                        let Some(level) = configuration.tasks[task].single.and_then(|it| builder.run(it))
                        else {
                            return;
                        };
                        let has_risen = level.clone().and(Term::leaf(Scalar::Bool, previous.into()).negate());
                        builder.emit(Stmt::Assign(starts.into(), has_risen));
                        builder.emit(Stmt::Assign(previous.into(), level));
                    });
                });
                early.push((None, decision));
                for job in jobs_of(task) {
                    let starts = Term::leaf(Scalar::Bool, starts.into());
                    early.push((Some(job), self.run_job(job, &configuration.jobs[job], starts)));
                }
            }
            let follows = |event: &&Event| {
                let others = round.iter().filter(|it| it.task != event.task);
                others.flat_map(|it| jobs_of(it.task)).any(|job| event.raisers.contains(&job))
            };
            round = events.iter().filter(follows).collect();
        }
        early
    }

    /// The calls that clients may make before a scan. A run makes none.
    fn serve_clients(&mut self) {
        if !self.store.program.repeats_client_calls {
            return self.client_calls();
        }
        let (done, site) = (self.label(), self.site(SiteKind::LibraryLoop));
        self.loops += 1;
        let pass = self.nested(|builder| {
            let is_done = builder.choice(true, Unspecified::ClientCall);
            builder.emit(Stmt::when(is_done, vec![Stmt::Break(done)]));
            builder.client_calls();
        });
        self.loops -= 1;
        self.emit(Stmt::Loop(done, Some(site), pass));
    }

    /// For a period of several ticks: whether it has elapsed, and the variable that counts its ticks.
    fn count_period(&mut self, task: &Task) -> Option<(Term, VarId)> {
        let period = task.period.filter(|&period| period > 1)?;
        let ty = Scalar::integer(u64::BITS - period.leading_zeros(), false);
        let phase = self.store.schedule_var(&format!("{}.phase", task.name), ty);
        let now = Term::leaf(ty, phase.into());
        let elapsed = self.pinned(now.clone().with(BinOp::Eq, 0));
        let last = now.clone().with(BinOp::Ge, i128::from(period) - 1);
        self.emit(Stmt::Assign(phase.into(), last.select(Term::constant(ty, 0), now.with(BinOp::Add, 1))));
        Some((elapsed, phase))
    }

    /// Whether a task runs in this tick, and the variable that remembers its SINGLE input.
    fn decide(&mut self, task: &Task, condition: &Expr<Signal>, elapsed: Term) -> (Term, Option<VarId>) {
        let given = |single: Term, previous: Term| {
            condition.substitute(&mut |_, signal| match signal {
                Signal::Elapsed(_) => elapsed.clone(),
                Signal::Single => single.clone(),
                Signal::PreviousSingle => previous.clone(),
            })
        };
        let Some(level) = task.single.and_then(|routine| self.run(routine)) else {
            return (given(Term::bool(false), Term::bool(false)), None);
        };
        let previous = self.store.schedule_var(&format!("{}.single", task.name), Scalar::Bool);
        let due = self.pinned(given(level.clone(), Term::leaf(Scalar::Bool, previous.into())));
        self.emit(Stmt::Assign(previous.into(), level));
        (due, Some(previous))
    }
}

/// A model with the store's variables and no statements yet.
pub(super) fn empty_model(store: &mut Store, sites: Vec<Site>, clocks: Vec<(VarId, Bits)>) -> Model {
    let configuration = &store.program.configuration;
    Model {
        vars: std::mem::take(&mut store.vars),
        ports: Vec::new(),
        sites: Arc::new(sites),
        body: Vec::new(),
        clocks,
        tick: configuration.tick,
        hyperperiod: hyperperiod(configuration).unwrap_or(u64::MAX),
        restart: None,
    }
}

/// The statements that move every clock on by one tick.
pub(super) fn advance_clocks(model: &Model) -> Vec<Stmt> {
    let advance = |&(clock, step): &(VarId, Bits)| {
        let now = model.read(clock);
        Stmt::Assign(clock.into(), now.clone().binary(BinOp::Add, Term::constant(now.ty, step)))
    };
    model.clocks.iter().map(advance).collect()
}

pub(super) fn end_tick(model: &mut Model) {
    let site = Site {
        kind: SiteKind::Probe(Probe::Finished),
        span: Default::default(),
        instance: "".into(),
        without_body: None,
    };
    let finished = SiteId::push(Arc::make_mut(&mut model.sites), site);
    model.body.push(Stmt::Check(Term::bool(false), finished));
    model.body.extend(advance_clocks(model));
}
