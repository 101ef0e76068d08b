//! Calls of functions, methods, accessors, blocks and programs.

use super::arguments::{Connection, Signature};
use super::body::Body;
use super::collect::Entity;
use super::missing::Wanted;
use super::name::{Access, Named, Receiver};
use super::operand::Operand;
use super::pointer::field;
use super::scope::{Declared, Property, Symbol};
use super::stub::StubPath;
use super::types::{BOOL, Class};
use super::variable::{Home, is_parameter};
use super::{Checked, Failed, codes, standard};
use crate::ir::{Arg, Call, Place, PouId, PouKind, Root, RoutineId, StmtKind, Storage, Term, TypeId, Value};
use stc_grammar::Span;
use stc_grammar::ast::{self, Expr, ExprKind, Ident, Section};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Caller {
    Code,
    /// `SUPER^()`
    Derived,
    /// The configuration, which binds what it does not connect.
    Schedule,
}

/// What remains to be done when a call has returned.
enum Afterwards<'e> {
    Output(Place, Connection<'e>),
    CopyBack { from: Place, to: Place },
}

impl Body<'_, '_> {
    /// Gives the result, if the callee has one.
    pub fn call(
        &mut self,
        callee: &Expr,
        args: &[ast::Arg],
        hint: Option<TypeId>,
        span: Span,
    ) -> Checked<Option<Operand>> {
        let named = match &callee.kind {
            ExprKind::Name(name) if name.is("PREV") && self.observer.is_some() => {
                return self.previous(args, span).map(Some);
            }
            ExprKind::Name(name) => {
                let name = Ident { name: name.clone(), span: callee.span };
                if let Some(symbol) = self.value_symbol(&name, Self::is_callable)? {
                    self.symbol(symbol, name.span)?
                } else if let Some(declared @ Declared::Decl(_)) =
                    self.cx.names.declared(self.scope, &name.name)
                {
                    Named::Declared(declared)
                } else if let Some(function) = standard::find(&name.name, &self.cx.types) {
                    return self.call_standard(function, &name, args, hint, span).map(Some);
                } else {
                    self.lookup(&name, None)?.unwrap_or_else(|| self.unknown_name(Wanted::Function, &name))
                }
            }
            _ => self.designate(callee, None)?,
        };
        let (place, caller) = match named {
            Named::Method(receiver, routine) => {
                return self.call_routine(routine, Some(receiver), args, span);
            }
            Named::Stub(path) => return self.call_stub(path, args, hint, span).map(Some),
            Named::Place(place, _) if self.cx.is_stub(place.ty) => {
                return self.call_stub(StubPath::of(place), args, hint, span).map(Some);
            }
            Named::Declared(Declared::Decl(decl)) => match self.cx.entity(decl)? {
                Entity::Function(routine) => return self.call_routine(routine, None, args, span),
                Entity::Pou(pou) if self.cx.pous[pou].kind == PouKind::Program => {
                    self.cx.pou_info_mut(pou).called = true;
                    (self.program_instance(pou)?, Caller::Code)
                }
                _ => {
                    let error =
                        codes::WRONG_KIND.at(callee.span, format!("`{}` is a type", self.cx.decl(decl).name));
                    return self
                        .cx
                        .fail(error.help("declare a variable of a function block's type, and call that"));
                }
            },
            Named::Super(receiver) => (receiver.place, Caller::Derived),
            Named::Place(place, _) => (place, Caller::Code),
            _ => {
                return self
                    .cx
                    .fail(codes::WRONG_KIND.at(callee.span, "this is not a function or an instance"));
            }
        };
        let Class::Instance(pou) = self.cx.types.class(place.ty) else {
            let message = format!("a variable of type {} cannot be called", self.cx.types.describe(place.ty));
            return self.cx.fail(codes::WRONG_KIND.at(callee.span, message));
        };
        self.call_block(place, pou, args, caller).map(|()| None)
    }

    /// A variable hides a function of its name only if it can be called itself.
    fn is_callable(&mut self, symbol: Symbol) -> bool {
        match symbol {
            Symbol::Routine(_) | Symbol::Made(Home::Global(_)) => true,
            Symbol::Var(var) if !self.cx.var(var).awaits_type() => self.cx.var_type(var).map_or(true, |ty| {
                matches!(self.cx.types.class(self.cx.types.referent(ty).unwrap_or(ty)), Class::Instance(_))
            }),
            _ => false,
        }
    }

    pub fn call_block(
        &mut self,
        instance: Place,
        pou: PouId,
        args: &[ast::Arg],
        caller: Caller,
    ) -> Checked<()> {
        let (scope, name) = (self.cx.open_pou(pou)?, self.cx.pous[pou].name.clone());
        let mut pins = Vec::new();
        for ancestor in self.cx.lineage(pou)? {
            pins.extend(
                self.cx
                    .pou_info(ancestor)
                    .vars
                    .iter()
                    .copied()
                    .filter(|&var| is_parameter(self.cx.var(var).section)),
            );
        }
        let ordered = pins.iter().filter_map(|&var| self.cx.var(var).home).collect();
        let (known, foreign) = self.split_inherited(scope, args);
        let connections =
            self.connect(&Signature { name: &name, scope, ordered }, known.as_deref().unwrap_or(args))?;
        if caller == Caller::Code && self.cx.target.passes_by_reference() {
            self.require_in_outs(&pins, &connections, &name)?;
        }
        let instance = self.freeze_place(instance);
        let mut afterwards = Vec::new();
        for &connection in &connections {
            let member = field(&instance, connection.index, connection.ty);
            match connection.section {
                Section::Output => afterwards.push(Afterwards::Output(member, connection)),
                Section::Input if self.cx.types.open_rank(connection.ty).is_none() => {
                    let value = self.pass(connection.expr, connection.ty)?;
                    self.write_result(member, value);
                }
                _ => self.share_member(&instance, connection, &mut afterwards)?,
            }
        }
        if !foreign.is_empty() {
            self.call_stub(StubPath::inherited(instance.clone(), "SUPER"), &foreign, None, self.span)?;
        }
        let Some(routine) = self.cx.pous[pou].body else {
            return self.cx.fail(codes::WRONG_KIND.at(self.span, "an interface has no body to call"));
        };
        self.touch(&instance);
        let dynamic = caller == Caller::Code && self.cx.may_be_derived(pou);
        self.emit(StmtKind::Call(Call {
            routine,
            instance: Some(instance.clone()),
            dynamic,
            args: Vec::new(),
            result: None,
        }));
        let en = self
            .cx
            .pou_info(pou)
            .enable
            .en
            .filter(|&en| connections.iter().any(|connection| connection.index == en));
        if let Some(en) = en.filter(|_| !self.cx.target.stores_en()) {
            self.assign(field(&instance, en, BOOL), Term::bool(true));
        }
        self.finish_call(afterwards)
    }

    fn require_in_outs(
        &mut self,
        pins: &[super::variable::VarId],
        connections: &[Connection<'_>],
        callee: &ast::Name,
    ) -> Checked<()> {
        let is_open = |&&var: &&_| {
            self.cx.var(var).section == Section::InOut && !connections.iter().any(|c| c.var == Some(var))
        };
        let Some(&open) = pins.iter().find(is_open) else { return Ok(()) };
        let message =
            format!("the call of `{callee}` lacks its VAR_IN_OUT `{}`", self.cx.var(open).decl.name.name);
        self.cx.fail(codes::ARGUMENTS.at(self.span, message))
    }

    /// The variable that a connection shares, which stays the same one until the call is over.
    fn shared(&mut self, connection: Connection<'_>, afterwards: &mut Vec<Afterwards<'_>>) -> Checked<Place> {
        let named = self.designate(connection.expr, Some(connection.ty))?;
        let read_only = connection.var.is_some_and(|var| self.cx.var(var).read_only)
            || connection.section == Section::Input;
        let (place, original) = self.shared_place(named, connection.ty, read_only, connection.expr.span)?;
        let place = self.freeze_place(place);
        self.touch(&place);
        afterwards.extend(
            original.filter(|_| !read_only).map(|to| Afterwards::CopyBack { from: place.clone(), to }),
        );
        Ok(place)
    }

    /// The hidden parameters that take the bounds of an `ARRAY[*]`, with their values.
    fn open_bounds(&mut self, connection: Connection<'_>, array: &Place) -> Checked<Vec<(u32, Term)>> {
        let Some(first) = connection.var.and_then(|var| self.cx.var(var).companion) else {
            return Ok(Vec::new());
        };
        Ok((first..).zip(self.bounds(array, connection.expr.span)?.into_iter().flatten()).collect())
    }

    fn share_member(
        &mut self,
        instance: &Place,
        connection: Connection<'_>,
        afterwards: &mut Vec<Afterwards<'_>>,
    ) -> Checked<()> {
        let (member, later) = (field(instance, connection.index, connection.ty), afterwards.len());
        let place = self.shared(connection, afterwards)?;
        for (index, bound) in self.open_bounds(connection, &place)? {
            self.assign(field(instance, index, super::types::DINT), bound);
        }
        if self.cx.target.passes_by_reference() || self.cx.types.open_rank(connection.ty).is_some() {
            self.touch(&member);
            self.emit(StmtKind::Bind { member, to: place });
        } else {
            self.copy(&place, member.clone());
            afterwards.insert(later, Afterwards::CopyBack { from: member, to: place });
        }
        Ok(())
    }

    pub fn copy(&mut self, from: &Place, to: Place) {
        self.touch(from);
        self.write(to, self.value_at(from));
    }

    fn finish_call(&mut self, afterwards: Vec<Afterwards<'_>>) -> Checked<()> {
        for step in afterwards {
            match step {
                Afterwards::CopyBack { from, to } => self.copy(&from, to),
                Afterwards::Output(from, connection) => {
                    let named = self.follow(from, Access::Free);
                    let value = self.read(named, None, connection.expr.span)?;
                    self.deliver(value, connection.expr, connection.negated)?;
                }
            }
        }
        Ok(())
    }

    /// Stores an output where `=>` sends it.
    pub fn deliver(&mut self, mut value: Operand, target: &Expr, negated: bool) -> Checked<()> {
        if negated {
            value = self.complement(value, None, target.span)?;
        }
        self.store_in(target, value)
    }

    pub fn call_method(&mut self, method: RoutineId, instance: &Place, args: &[ast::Arg]) -> Checked<()> {
        self.call_routine(method, Some(Receiver { place: instance.clone(), dynamic: false }), args, self.span)
            .map(drop)
    }

    /// The parameters of a routine that a call without names gives.
    fn ordered_parameters(&self, routine: RoutineId) -> Vec<Home> {
        let (info, params) = (
            self.cx.routine_info(routine),
            &self.cx.routines[routine].locals[..self.cx.routines[routine].params],
        );
        let is_enable = |index| info.enable.en == Some(index) || info.enable.eno == Some(index);
        let is_made = |index: u32| {
            params[index as usize].hidden
                && !info.vars.iter().any(|&var| self.cx.var(var).home == Some(Home::Local(routine, index)))
        };
        (0..params.len() as u32)
            .filter(|&index| !is_enable(index) && !is_made(index))
            .map(|index| Home::Local(routine, index))
            .collect()
    }

    pub fn call_routine(
        &mut self,
        routine: RoutineId,
        receiver: Option<Receiver>,
        args: &[ast::Arg],
        span: Span,
    ) -> Checked<Option<Operand>> {
        self.cx.signature(routine)?;
        let receiver =
            receiver.map(|receiver| Receiver { place: self.freeze_place(receiver.place), ..receiver });
        let (name, scope, enable) = (
            self.cx.routines[routine].name.clone(),
            self.cx.routine_info(routine).scope,
            self.cx.routine_info(routine).enable,
        );
        let signature = Signature { name: &name, scope, ordered: self.ordered_parameters(routine) };
        let mut connections = self.connect(&signature, args)?;
        self.require_arguments(&signature, args, &connections, span)?;
        let en = connections
            .iter()
            .position(|connection| Some(connection.index) == enable.en)
            .map(|at| connections.remove(at));
        let mut enabled = en.map_or(Ok(Term::bool(true)), |en| self.condition(en.expr))?;
        let mark = self.out.len();
        let mut afterwards = Vec::new();
        let args = self.arguments(routine, &connections, &mut afterwards)?;
        self.protect_term(&mut enabled, mark);
        let result = self.result_of(routine);
        let (then, ()) = self.capture(|body| {
            body.emit_call(routine, receiver, args, result.clone());
            body.finish_call(afterwards)
        })?;
        let eno = connections.iter().find(|connection| Some(connection.index) == enable.eno);
        let (otherwise, ()) = self.capture(|body| match enabled.as_const() {
            Some(1) => Ok(()),
            _ => body.skip_call(result.clone(), eno.map(|eno| (eno.expr, eno.negated))),
        })?;
        self.branch(enabled, then, otherwise);
        Ok(result.map(|result| {
            if self.cx.is_stub(result.ty) {
                self.read_stub(StubPath::of(result), None)
            } else {
                self.contents(result)
            }
        }))
    }

    /// What a function does when EN is false.
    pub fn skip_call(&mut self, result: Option<Place>, eno: Option<(&Expr, bool)>) -> Checked<()> {
        if let Some(result) = result {
            let default = self.default_value(result.ty)?;
            self.write(result, default);
        }
        eno.map_or(Ok(()), |(target, negated)| {
            self.deliver(Operand::bool(Term::bool(false)), target, negated)
        })
    }

    fn require_arguments(
        &mut self,
        callee: &Signature<'_>,
        args: &[ast::Arg],
        connections: &[Connection<'_>],
        span: Span,
    ) -> Checked<()> {
        let unnamed = args.iter().all(|arg| matches!(arg, ast::Arg::Positional(_)));
        for &home in &callee.ordered {
            let param = self.cx.variable(home);
            let needed = param.section == Section::InOut
                || param.storage == Storage::Reference
                || unnamed && !args.is_empty() && param.section == Section::Input && !param.initialised;
            if needed
                && !connections
                    .iter()
                    .any(|connection| matches!(home, Home::Local(_, index) if index == connection.index))
            {
                let message = format!("the call of `{}` lacks its argument `{}`", callee.name, param.name);
                return self.cx.fail(codes::ARGUMENTS.at(span, message));
            }
        }
        Ok(())
    }

    fn result_of(&mut self, routine: RoutineId) -> Option<Place> {
        let routine = &self.cx.routines[routine];
        routine.result.map(|index| routine.locals[index as usize].ty).map(|ty| self.temporary(ty))
    }

    fn emit_call(
        &mut self,
        routine: RoutineId,
        receiver: Option<Receiver>,
        args: Vec<Arg>,
        result: Option<Place>,
    ) {
        let (instance, dynamic) =
            receiver.map_or((None, false), |receiver| (Some(receiver.place), receiver.dynamic));
        instance.iter().for_each(|instance| self.touch(instance));
        self.emit(StmtKind::Call(Call { routine, instance, dynamic, args, result }));
    }

    /// What each parameter takes when the call leaves it out.
    fn default_arguments(&self, routine: RoutineId) -> Vec<Arg> {
        let (enable, routine) = (self.cx.routine_info(routine).enable, &self.cx.routines[routine]);
        let default = |(index, param): (u32, &crate::ir::Variable)| match param.section {
            Section::Output => Arg::Out(None),
            _ if enable.en == Some(index) => Arg::In(Value::Scalar(Term::bool(true))),
            _ => Arg::In(self.constant_value(param.init.clone(), param.ty)),
        };
        (0..).zip(&routine.locals[..routine.params]).map(default).collect()
    }

    fn arguments<'e>(
        &mut self,
        routine: RoutineId,
        connections: &[Connection<'e>],
        afterwards: &mut Vec<Afterwards<'e>>,
    ) -> Checked<Vec<Arg>> {
        let (mut args, mut marks) = (self.default_arguments(routine), Vec::new());
        for &connection in connections {
            args[connection.index as usize] = match connection.section {
                Section::Output => Arg::Out(Some(self.output_place(connection, afterwards)?)),
                Section::Input if self.cx.types.open_rank(connection.ty).is_none() => {
                    Arg::In(self.pass(connection.expr, connection.ty)?)
                }
                _ => {
                    let place = self.shared(connection, afterwards)?;
                    for (index, bound) in self.open_bounds(connection, &place)? {
                        args[index as usize] = Arg::In(Value::Scalar(bound));
                    }
                    Arg::InOut(place)
                }
            };
            marks.push((connection.index as usize, self.out.len()));
        }
        for var in self.cx.routine_info(routine).vars.clone() {
            if let (Section::Input, Some(Home::Local(_, index))) =
                (self.cx.var(var).section, self.cx.var(var).home)
                && self.cx.var_initial(var)?.computed
                && !connections.iter().any(|connection| connection.index == index)
            {
                args[index as usize] = Arg::In(self.computed_default(var)?);
            }
        }
        marks.into_iter().rev().for_each(|(index, mark)| self.protect_arg(&mut args[index], mark));
        Ok(args)
    }

    /// Where a call writes an output: the variable itself if it is a plain one of the very type.
    fn output_place<'e>(
        &mut self,
        connection: Connection<'e>,
        afterwards: &mut Vec<Afterwards<'e>>,
    ) -> Checked<Place> {
        if !connection.negated
            && matches!(connection.expr.kind, ExprKind::Name(_))
            && let (_, Named::Place(place, Access::Free)) =
                self.capture(|body| body.designate(connection.expr, None))?
            && place.ty == connection.ty
            && !matches!(place.root, Root::Deref(..))
        {
            return Ok(place);
        }
        let place = self.temporary(connection.ty);
        afterwards.push(Afterwards::Output(place.clone(), connection));
        Ok(place)
    }

    /// Calls a routine whose parameters are all inputs, and gives the place of its result.
    fn invoke_on(
        &mut self,
        routine: RoutineId,
        receiver: Option<Receiver>,
        operands: Vec<Operand>,
        eno: Option<&Place>,
        span: Span,
    ) -> Checked<Option<Place>> {
        self.cx.signature(routine)?;
        let (mut args, params) = (self.default_arguments(routine), self.ordered_parameters(routine));
        if params.len() != operands.len()
            || params.iter().any(|&home| self.cx.variable(home).section != Section::Input)
        {
            let callee = &self.cx.routines[routine];
            return self.cx.fail(
                codes::ARGUMENTS
                    .at(callee.span, format!("`{}` must have {} inputs", callee.name, operands.len())),
            );
        }
        for (home, operand) in params.into_iter().zip(operands) {
            let (Home::Local(_, index), ty) = (home, self.cx.variable(home).ty) else { return Err(Failed) };
            args[index as usize] = Arg::In(self.coerce(operand, ty, span)?);
        }
        if let Some(index) = self.cx.routine_info(routine).enable.eno {
            args[index as usize] = Arg::Out(eno.cloned());
        }
        let result = self.result_of(routine);
        self.emit_call(routine, receiver, args, result.clone());
        Ok(result)
    }

    /// Calls a function with operands that have been evaluated, and has it write any `eno`.
    pub fn invoke(
        &mut self,
        routine: RoutineId,
        operands: Vec<Operand>,
        eno: Option<&Place>,
        span: Span,
    ) -> Checked<Operand> {
        match self.invoke_on(routine, None, operands, eno, span)? {
            Some(result) => Ok(self.contents(result)),
            None => self.cx.fail(
                codes::ARGUMENTS.at(self.cx.routines[routine].span, "this function must have a result"),
            ),
        }
    }

    pub fn call_runtime(&mut self, name: &str, operands: Vec<Operand>, span: Span) -> Checked<Operand> {
        let routine = self.cx.runtime_function(name, span)?;
        self.invoke(routine, operands, None, span)
    }

    pub fn get(&mut self, receiver: Receiver, property: Property, span: Span) -> Checked<Named> {
        let Some(getter) = property.get else {
            return self.cx.fail(codes::WRONG_KIND.at(span, "the property has no GET"));
        };
        let value = self.call_routine(getter, Some(receiver), &[], span)?.ok_or(Failed)?;
        Ok(self.follow_value(value))
    }

    pub fn set(
        &mut self,
        receiver: Receiver,
        property: Property,
        mut value: Operand,
        span: Span,
    ) -> Checked<()> {
        let by_value = |body: &mut Self, setter| {
            body.cx
                .signature(setter)
                .map(|()| body.cx.types.referent(body.cx.routines[setter].locals[0].ty).is_none())
        };
        match property.set {
            Some(setter) if by_value(self, setter)? => {
                self.invoke_on(setter, Some(receiver), vec![value], None, span).map(drop)
            }
            _ => {
                let mark = self.out.len();
                let named @ Named::Place(..) = self.get(receiver, property, span)? else {
                    return self.cx.fail(codes::NOT_WRITABLE.at(span, "the property has no SET"));
                };
                self.protect(&mut value, mark);
                self.store(named, value, span, span)
            }
        }
    }
}
