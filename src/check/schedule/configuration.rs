//! The configuration: resources, tasks, program instances and VAR_CONFIG, and the schedule that they make.

use super::callers::Supplied;
use crate::check::calls::Caller;
use crate::check::declarations::{
    BOOL, CONFIGURATION, Declared, Entity, Home, PROJECT, ScopeId, Symbol, UDINT, dotted, made,
};
use crate::check::expressions::Named;
use crate::check::statements::Leaves;
use crate::check::{Body, Checked, Checker, Failed, calls, codes, statements, stubs};
use crate::ir::{Configuration, Constant, GlobalId, Job, PouId, PouKind, RoutineId, Task};
use crate::value::duration_in_words;
use rustc_hash::FxHashMap;
use stc_grammar::ast::{self, Arg, Expr, Ident, Name, Section};

/// Builds the configuration.
pub(super) struct Scheduler<'c, 'a> {
    pub checker: &'c mut Checker<'a>,
    pub configuration: Configuration,
}

/// Makes the schedule, and checks what it uses or, unless `used_only`, everything.
pub fn configure<'a>(checker: &mut Checker<'a>, declared: Option<&'a ast::Configuration>) -> Configuration {
    let options = checker.options;
    let configuration = Configuration {
        name: declared.map_or(Name::new("Config0"), |declared| declared.name.name.clone()),
        is_entry: options.entry.is_some(),
        tick: options.cycle,
        byte_addressed: options.byte_addressed || checker.controller.addresses_bytes(),
        ..Configuration::default()
    };
    let mut scheduler = Scheduler { checker, configuration };
    let scopes = declared.map_or(Vec::new(), |declared| scheduler.enter_resources(declared));
    if scheduler.configuration.resources.is_empty() {
        scheduler.configuration.resources.push(Name::new("Res0"));
    }
    scheduler.request_roots();
    let outcome = match (&options.entry, declared) {
        (Some(entry), _) => scheduler.entry(entry),
        (None, Some(declared)) if declared.resources.iter().any(|resource| !resource.programs.is_empty()) => {
            scheduler.declared(declared, &scopes)
        }
        _ => scheduler.uncalled(),
    };
    let outcome = outcome.and_then(|()| match declared {
        Some(declared) if options.entry.is_none() => scheduler.apply_overrides(declared),
        _ => Ok(()),
    });
    scheduler.checker.failed |= outcome.is_err();
    outcome.map_or_else(|_| Configuration::default(), |()| scheduler.configuration)
}

impl<'a> Scheduler<'_, 'a> {
    fn request_roots(&mut self) {
        if !self.checker.options.used_only || self.checker.options.entry.is_none() {
            // An unused constant cannot matter. TwinCAT's version record is one, of a vendor's type.
            for var in self.checker.var_ids() {
                if self.checker.is_always_linked(var)
                    && !(self.checker.options.used_only && self.checker.var(var).constant)
                {
                    _ = self.checker.home(var);
                }
            }
        }
        if !self.checker.options.used_only {
            for decl in self.checker.user_decls() {
                let entity = stubs::contained(self.checker, |checker| checker.entity(decl));
                self.checker.failed |= entity.is_err() && !self.checker.options.carries_on;
            }
        }
    }

    /// Enters the globals, and gives the scope of each resource.
    fn enter_resources(&mut self, declared: &'a ast::Configuration) -> Vec<ScopeId> {
        let outer = CONFIGURATION;
        let mut globals = self.checker.enter_globals(&declared.globals, outer, "");
        let mut scopes = Vec::new();
        for (index, resource) in declared.resources.iter().enumerate() {
            let name = resource.name.clone().unwrap_or_else(|| Ident::new("RESOURCE", declared.name.span));
            if self.configuration.resources.contains(&name.name) {
                self.checker.report_duplicate(&name, declared.name.span);
            }
            scopes.push(self.checker.inner_scope(outer, &name));
            self.configuration.resources.push(name.name);
            for var in self.checker.enter_globals(&resource.globals, scopes[index], "") {
                self.checker.join_resource(var, index);
                globals.push(var);
            }
        }
        globals.into_iter().for_each(|var| self.checker.share_global(var));
        scopes
    }

    fn declared(&mut self, declared: &ast::Configuration, scopes: &[ScopeId]) -> Checked<()> {
        self.configuration.declared = true;
        let resources = || declared.resources.iter().enumerate();
        let mut instances = Vec::new();
        for (resource, syntax) in resources() {
            for program in &syntax.programs {
                if self.runs_visualisations(program) {
                    if self.checker.outside.is_empty() {
                        let message = "no file says what the visualisations of this task write";
                        self.checker.report(codes::UNSEEN_VISUALISATION.at(program.name.span, message));
                    }
                    continue;
                }
                match self.declare_instance(program, resource, scopes[resource]) {
                    Ok(instance) => instances.push((program, resource, instance)),
                    Err(_) => self.checker.failed = true,
                }
            }
        }
        let (mut intervals, mut numbers) = (Vec::new(), FxHashMap::default());
        for (resource, syntax) in resources() {
            for task in &syntax.tasks {
                let number = self.configuration.tasks.len();
                if *numbers.entry((resource, &task.name.name)).or_insert(number) != number {
                    self.checker.report_duplicate(&task.name, declared.name.span);
                }
                let (task, interval) = self.task(task, resource, scopes[resource])?;
                self.configuration.tasks.push(task);
                intervals.push(interval);
            }
        }
        match intervals.iter().flatten().copied().reduce(num_integer::gcd) {
            Some(tick) => self.configuration.tick = tick,
            None => self.note_schedule("no task has an interval, so a scan starts"),
        }
        for (task, interval) in self.configuration.tasks.iter_mut().zip(intervals) {
            task.period = interval
                .filter(|_| task.single.is_none() || self.checker.controller.times_event_tasks())
                .map(|interval| (interval / self.configuration.tick) as u64)
                .or(task.single.is_none().then_some(1));
        }
        for (program, resource, (pou, instance)) in instances {
            let task = program.task.as_ref().map(|name| match numbers.get(&(resource, &name.name)) {
                Some(&number) => Ok(number),
                None => self.no_task(name),
            });
            let job = self.job(pou, instance, scopes[resource], &program.connections);
            match (job, task.transpose()) {
                (Ok(job), Ok(task)) => self.configuration.jobs.push(Job { resource, task, ..job }),
                _ => self.checker.failed = true,
            }
        }
        self.configuration.resources_in_turn = self.checker.controller.runs_resources_in_turn()
            && self.configuration.tasks.iter().any(|task| task.resource > 0 && task.single.is_some());
        if self.checker.controller.orders_by_priority() {
            let tasks = &self.configuration.tasks;
            self.configuration
                .jobs
                .sort_by_key(|job| job.task.map_or(u64::MAX, |task| tasks[task].priority.into()));
        }
        Ok(())
    }

    pub(super) fn note_schedule(&mut self, what: &str) {
        let message = format!("{what} every {}", duration_in_words(self.checker.options.cycle.into()));
        self.checker.report(codes::MADE_UP_SCHEDULE.unplaced(message));
    }

    /// Whether this is the vendor's own program for visualisations. What they write comes from their files.
    fn runs_visualisations(&mut self, program: &ast::ProgramInstance) -> bool {
        self.checker.options.carries_on
            && program.ty.last().is_some_and(|last| last.name.is("Visu_Prg"))
            && self.checker.find_path(PROJECT, &program.ty).is_none()
    }

    fn declare_instance(
        &mut self,
        program: &ast::ProgramInstance,
        resource: usize,
        scope: ScopeId,
    ) -> Checked<(PouId, GlobalId)> {
        if let Some((block, _)) = program.block_tasks.first() {
            return self.checker.unsupported(block.span, "a function block with a task of its own");
        }
        let ty = dotted(&program.ty);
        let entity = match self.checker.find_path(PROJECT, &program.ty) {
            Some(Declared::Decl(decl)) => Some(self.checker.entity(decl)?),
            _ => None,
        };
        let pou = match entity {
            Some(Entity::Pou(pou)) if self.checker.pous[pou].kind == PouKind::Program => pou,
            None if stubs::is_in_unread_file(self.checker, &ty.name) && !self.checker.options.carries_on => {
                return Err(Failed);
            }
            None if self.checker.options.carries_on
                && program.ty.len() > 1
                && stubs::note_missing_type(self.checker, &program.ty, PROJECT).is_ok() =>
            {
                let stub = stubs::stub_type(self.checker, &ty);
                self.checker.types.pou(stub).ok_or(Failed)?
            }
            _ => {
                let error = codes::CONFIGURATION.at(ty.span, format!("no PROGRAM is called `{}`", ty.name));
                let others = self.checker.names.scopes[PROJECT].decls.keys().filter(|&name| *name != ty.name);
                return self.checker.fail(error.suggest(ty.name.as_str(), others));
            }
        };
        let name = &program.name;
        let unclaimed = self
            .checker
            .pou_info(pou)
            .singleton
            .is_none_or(|global| self.checker.globals[global].resource.is_none());
        let instance = match program.ty.last() {
            Some(last) if last.name == name.name && unclaimed => self.checker.singleton(pou),
            _ => self.checker.add_instance(pou, name.name.clone(), name.span),
        };
        (self.checker.globals[instance].resource, self.checker.globals[instance].retain) =
            (Some(resource), program.retain);
        self.checker.name_value(scope, name, Symbol::Made(Home::Global(instance)));
        self.checker.names.instances.entry(name.name.clone()).or_default().push(instance);
        Ok((pou, instance))
    }

    /// A task, and its interval in nanoseconds.
    fn task(&mut self, task: &ast::Task, resource: usize, scope: ScopeId) -> Checked<(Task, Option<i64>)> {
        let mut body = Body::new(self.checker, scope, task.name.span);
        let priority =
            task.priority.as_ref().map_or(Ok(0), |priority| body.constant(priority, UDINT))? as u32;
        let interval = match &task.interval {
            Some(interval) => Some((body.constant_duration(interval)?, interval.span)),
            None => None,
        };
        let is_zero = matches!(interval, Some((0, _))) && task.single.is_none();
        let freewheels = is_zero && self.checker.controller.freewheels();
        let interval = match interval {
            Some((..0, span)) => {
                return self
                    .checker
                    .fail(codes::CONFIGURATION.at(span, "a task's interval cannot be negative"));
            }
            Some((0, _)) if task.single.is_some() => None,
            Some((0, span)) => {
                let used = duration_in_words(self.checker.options.cycle.into());
                let message = format!("the interval of `{}` is zero, so {used} is used", task.name.name);
                self.checker.report(codes::ZERO_INTERVAL.at(span, message).help("`--cycle` sets another"));
                Some(self.checker.options.cycle)
            }
            other => other.map(|(interval, _)| interval),
        };
        let single = task.single.as_ref().map(|trigger| self.trigger(task, trigger, scope)).transpose()?;
        Ok((
            Task { name: task.name.name.clone(), resource, priority, period: None, freewheels, single },
            interval,
        ))
    }

    fn trigger(&mut self, task: &ast::Task, trigger: &Expr, scope: ScopeId) -> Checked<RoutineId> {
        let routine =
            self.checker.reserve_routine(&format!("__single_{}", task.name.name), scope, trigger.span);
        self.checker.routines[routine].locals.push(made("__due", BOOL, Section::Var, trigger.span));
        self.checker.routines[routine].result = Some(0);
        self.checker.fill(routine, |body| {
            let (due, result) = (body.condition(trigger)?, body.home_place(Home::Local(routine, 0))?);
            body.assign(result, due);
            Ok(())
        })?;
        Ok(routine)
    }

    fn no_task(&mut self, name: &Ident) -> Checked<usize> {
        let error = codes::CONFIGURATION.at(name.span, format!("the resource has no task `{}`", name.name));
        let tasks = self.configuration.tasks.iter().map(|task| &task.name);
        self.checker.fail(error.suggest(name.name.as_str(), tasks))
    }

    /// The job of an instance, in the first resource and with no task.
    pub fn job(
        &mut self,
        pou: PouId,
        instance: GlobalId,
        scope: ScopeId,
        connections: &[Arg],
    ) -> Checked<Job> {
        self.checker.type_members(pou)?;
        let (name, span) =
            (format!("__run_{}", self.checker.globals[instance].name), self.checker.globals[instance].span);
        let is_entry = self.checker.options.entry.is_some();
        let owner = Name::new(self.checker.pous[pou].name.as_str().trim_end_matches("__entry"));
        let (mut inputs, mut supplied) = (Vec::new(), Supplied::new(owner, is_entry));
        let run = self.checker.generate(&name, scope, span, |body| {
            let place = body.home_place(Home::Global(instance))?;
            if is_entry {
                return supplied.call_entry(body, place, pou).map(|free| inputs = free);
            }
            inputs = supplied.open_pins(body, (&place, pou), connections, "")?;
            calls::call_block(body, place, pou, connections, Caller::Schedule)
        })?;
        let Supplied { arguments, blocks, .. } = supplied;
        Ok(Job { instance, resource: 0, task: None, run, connect: None, inputs, arguments, blocks })
    }

    fn apply_overrides(&mut self, declared: &ast::Configuration) -> Checked<()> {
        if declared.overrides.is_empty() {
            return Ok(());
        }
        let start = self.checker.generate("__configure", CONFIGURATION, declared.name.span, |body| {
            for setting in &declared.overrides {
                body.attempt(|body| apply_override(body, setting, &mut self.configuration));
            }
            Ok(())
        })?;
        self.configuration.start = Some(start);
        Ok(())
    }
}

fn apply_override(
    body: &mut Body,
    setting: &ast::Override,
    configuration: &mut Configuration,
) -> Checked<()> {
    let name = dotted(&setting.path);
    body.span = name.span;

    let place = match body.designate(&Expr::path(&setting.path), None)? {
        Named::Place(place, access) if !access.is_constant() => place,
        Named::Stub(_) => return body.cx.needs_missing(name.span, "this variable"),
        _ => {
            return body
                .cx
                .fail(codes::NOT_WRITABLE.at(name.span, format!("VAR_CONFIG cannot set `{}`", name.name)));
        }
    };
    if let Some(init) = &setting.spec.init {
        statements::initialise(body, &place, init, Constant::Default, Leaves::All)?;
    }
    configuration.addresses.extend(setting.address.clone().map(|address| (place, address)));
    Ok(())
}
