//! Functions, methods and the bodies of POUs: their parameters and other variables.

use super::collect::attribute;
use super::pou::{Enable, companions};
use super::scope::ScopeId;
use super::types::BOOL;
use super::variable::{Home, InBlock, VarId, declarations, entry, is_parameter, visible};
use crate::check::{Body, Builder, Checked, Checker, Lazy, Work, codes};
use crate::ir::{Origin, Routine, RoutineId, RoutineKind, Variable};
use stc_grammar::Span;
use stc_grammar::ast::{self, Ident, Modifier, Name, Section};

#[derive(Default)]
pub struct RoutineInfo<'a> {
    /// The declaration of a function, method or accessor.
    pub syntax: Option<&'a ast::Pou>,
    pub code: Option<&'a ast::Body>,
    /// For a routine that replaces missing or unread code: the name of that code.
    pub stands_for: Option<Name>,
    pub scope: ScopeId,
    /// Its declared locals, the parameters first.
    pub vars: Vec<VarId>,
    pub enable: Enable,
    signature: Lazy<()>,
}

impl RoutineInfo<'_> {
    pub fn has_modifier(&self, modifier: Modifier) -> bool {
        self.syntax.is_some_and(|syntax| syntax.modifiers.contains(&modifier))
    }
}

impl<'a> Checker<'a> {
    pub fn routine_info(&self, routine: RoutineId) -> &RoutineInfo<'a> {
        &self.routine_info[routine.index()]
    }

    pub fn routine_has(&self, routine: RoutineId, name: &str) -> bool {
        self.routine_info(routine).syntax.is_some_and(|syntax| attribute(&syntax.attributes, name).is_some())
    }

    /// Adds a routine with no variables and no body.
    pub fn reserve_routine(&mut self, name: &str, outer: ScopeId, span: Span) -> RoutineId {
        let (scope, owner) = (self.names.nest(outer), self.names.scopes[outer].owner);
        let origin = owner.map_or(Origin::User, |owner| self.pous[owner].origin);
        let routine = Routine { origin, owner, ..Routine::generated(name, span) };
        let routine = RoutineId::push(&mut self.routines, routine);
        self.names.scopes[scope].routine = Some(routine);
        self.routine_info.push(RoutineInfo { scope, ..RoutineInfo::default() });
        routine
    }

    /// Adds a routine that replaces the code which the user knows as `stands_for`.
    pub fn reserve_stand_in(
        &mut self,
        name: &str,
        stands_for: Name,
        outer: ScopeId,
        span: Span,
    ) -> RoutineId {
        let routine = self.reserve_routine(name, outer, span);
        self.routine_info[routine.index()].stands_for = Some(stands_for);
        routine
    }

    /// Gives a routine the code that `lower` emits.
    pub fn fill<T>(
        &mut self,
        routine: RoutineId,
        lower: impl FnOnce(&mut Body<'_, 'a>) -> Checked<T>,
    ) -> Checked<T> {
        let mut body = Body::new(self, self.routine_info(routine).scope, self.routines[routine].span);
        let outcome = lower(&mut body);
        let Builder { mut out, temporaries, .. } = body.builder;
        self.routines[routine].locals.extend(temporaries);
        out.shrink_to_fit();
        self.routines[routine].locals.shrink_to_fit();
        self.routines[routine].body = Some(out);
        self.failed |= outcome.is_err();
        outcome
    }

    /// Makes a routine with no parameters, whose code sees the names of `scope`.
    pub fn generate(
        &mut self,
        name: &str,
        scope: ScopeId,
        span: Span,
        lower: impl FnOnce(&mut Body<'_, 'a>) -> Checked<()>,
    ) -> Checked<RoutineId> {
        let routine = self.reserve_routine(name, scope, span);
        self.fill(routine, lower).map(|()| routine)
    }

    /// Adds code that declares nothing: the body of a POU, or an action.
    pub(super) fn add_bare_routine(
        &mut self,
        code: &'a ast::Body,
        name: &Ident,
        kind: RoutineKind,
        outer: ScopeId,
    ) -> RoutineId {
        let routine = self.reserve_routine(name.name.as_str(), outer, name.span);
        self.routines[routine].kind = kind;
        self.routine_info[routine.index()].code = Some(code);
        self.queue.push_back(Work::Routine(routine));
        routine
    }

    pub fn add_routine(
        &mut self,
        syntax: &'a ast::Pou,
        name: Name,
        kind: RoutineKind,
        outer: ScopeId,
        origin: Origin,
    ) -> RoutineId {
        let routine =
            self.add_bare_routine(&syntax.body, &Ident { name, span: syntax.name.span }, kind, outer);
        self.routines[routine].origin = origin;
        self.routine_info[routine.index()].syntax = Some(syntax);
        let scope = self.routine_info(routine).scope;
        self.names.scopes[scope].usings = syntax.usings.clone();
        self.declare_parameters(routine, syntax);
        if syntax.result.is_some() && syntax.kind != ast::PouKind::Setter {
            self.routines[routine].result = Some(self.routines[routine].locals.len() as u32);
            self.add_made_local(routine, visible(&syntax.name.name, BOOL, Section::Var, syntax.name.span));
        }
        let name = self.routines[routine].name.clone();
        for var @ (block, decl) in
            declarations(&syntax.vars).filter(|(block, _)| !is_parameter(block.section))
        {
            // What lies at an address outlasts the call.
            let is_located = block.section == Section::Var && decl.address.is_some();
            match (if is_located { Section::Stat } else { block.section }, self.routines[routine].owner) {
                (Section::Stat, None) => self.add_static(var, scope, name.as_str()),
                (Section::Stat, Some(owner)) => {
                    self.add_static(var, scope, &format!("{}.{name}", self.pous[owner].name))
                }
                (Section::Inst, Some(owner)) => {
                    self.add_member(owner, &format!("{name}__{}", decl.name.name), var, scope)
                }
                (Section::Inst | Section::Global, _) => {
                    let message = "a function cannot have VAR_INST or VAR_GLOBAL";
                    self.report(codes::BAD_DECLARATION.at(decl.name.span, message));
                }
                _ => self.add_local(routine, var),
            }
        }
        routine
    }

    fn declare_parameters(&mut self, routine: RoutineId, syntax: &'a ast::Pou) {
        let mut implicit = Vec::new();
        match syntax.kind {
            ast::PouKind::Function => self.implicit_enable(syntax, &mut implicit),
            ast::PouKind::Setter => {
                implicit.push(visible(&syntax.name.name, BOOL, Section::Input, syntax.name.span));
            }
            _ => {}
        }
        implicit.into_iter().for_each(|local| self.add_made_local(routine, local));
        for var @ (_, decl) in declarations(&syntax.vars).filter(|(block, _)| is_parameter(block.section)) {
            if decl.edge.is_some() {
                let message = "only a block or program can detect an edge";
                self.report(codes::BAD_DECLARATION.at(decl.name.span, message));
            }
            self.add_local(routine, var);
        }
        for var in self.routine_info(routine).vars.clone() {
            let bounds = companions(self.var(var).decl, Section::InOut);
            self.var_mut(var).companion =
                (!bounds.is_empty()).then_some(self.routines[routine].locals.len() as u32);
            self.routines[routine].locals.extend(bounds);
        }
        self.routines[routine].params = self.routines[routine].locals.len();
        if syntax.kind == ast::PouKind::Function {
            self.routine_info[routine.index()].enable = self.find_enable(&self.routines[routine].locals);
        }
    }

    fn add_made_local(&mut self, routine: RoutineId, local: Variable) {
        let home = Home::Local(routine, self.routines[routine].locals.len() as u32);
        self.name_made(self.routine_info(routine).scope, &local, home);
        self.routines[routine].locals.push(local);
    }

    fn add_local(&mut self, routine: RoutineId, var: InBlock<'a>) {
        let home = Home::Local(routine, self.routines[routine].locals.len() as u32);
        self.routines[routine].locals.push(entry(&var.1.name.name, var));
        let var = self.add_var(var, self.routine_info(routine).scope, home);
        self.routine_info[routine.index()].vars.push(var);
    }

    /// Completes the parameters and the result.
    pub fn signature(&mut self, routine: RoutineId) -> Checked<()> {
        let RoutineInfo { syntax: Some(syntax), scope, .. } = *self.routine_info(routine) else {
            return Ok(());
        };
        self.once(
            |checker| &mut checker.routine_info[routine.index()].signature,
            &syntax.name,
            |checker| {
                let mut outcome = Ok(());
                for var in checker.routine_info(routine).vars.clone() {
                    if is_parameter(checker.var(var).section) {
                        outcome = outcome.and(checker.define(var));
                    }
                }
                if let Some(result) = &syntax.result {
                    let ty = checker.closed_type(result, scope)?;
                    let init = checker.default_of(ty)?.value.clone();
                    // A setter has its value as its one parameter.
                    let local = checker
                        .variable_mut(Home::Local(routine, checker.routines[routine].result.unwrap_or(0)));
                    (local.ty, local.init) = (ty, init);
                }
                outcome
            },
        )
    }
}
