//! The code around an entry, which stands for every program that could use it.
//!
//! Such a program gives the entry its in-outs, and calls its public methods in any order. It may call the blocks that it
//! passes in too, but cannot reach their private variables. Free inputs say what it does: `Push__called` makes it call
//! `Push` in that scan, with the argument `Push__in__value`. With all of them at zero, it calls the body alone. For a
//! comparison it keeps what the latest call gave back, in `Push__result` and `Push__out__count`.
//! It also declares the instance, and so chooses the arguments of its FB_init: `FB_init__in__size` is one.

use super::offered::{
    derived_blocks, is_block_with_source, needs_whole_scans, public_routines, takes_inputs, tests_references,
};
use crate::check::calls::Caller;
use crate::check::declarations::{
    BOOL, BYTE, CONFIGURATION, Declarations, Home, Symbol, UDINT, made, visible,
};
use crate::check::expressions::Receiver;
use crate::check::operations::{address, field, pointee, read};
use crate::check::{Body, Builder, Checked, calls, stubs};
use crate::ir::{
    BinOp, Constant, GlobalId, Place, PouId, RoutineId, Scalar, Stmt, StmtKind, Storage, Term, TypeId,
    TypeKind, Unspecified, Variable, holds_instances,
};
use itertools::Itertools;
use stc_grammar::Span;
use stc_grammar::ast::{self, Arg, Expr, Ident, Modifier, Name, Section};

/// What the code around a job supplies. [`crate::ir::Job`] describes the first two fields.
#[derive(Default)]
pub struct Supplied {
    pub arguments: Vec<GlobalId>,
    pub blocks: Vec<(GlobalId, Vec<u32>)>,
    /// A block that is passed in from now on is changed only by calls. Otherwise all its variables are free.
    calls_blocks: bool,
    /// The entry is written for callers that give no variable for a reference.
    may_leave_unbound: bool,
    /// The blocks whose calls have not been made yet, each with the start of its inputs' names.
    waiting: Vec<(GlobalId, String)>,
    /// The name of the job's instance.
    owner: Name,
    /// What comes first in a scan, such as binding the in-outs of each block.
    prelude: Vec<Stmt>,
    /// Makes each call whose input asks for it, once.
    round: Vec<Stmt>,
    /// What a caller may choose anew in each round.
    choices: Vec<Place>,
}

impl Supplied {
    pub fn new(owner: Name, calls_blocks: bool) -> Self {
        Self { owner, calls_blocks, ..Self::default() }
    }

    /// Binds each in-out and reference that nothing connects to a global, and gives the other members that nothing does.
    pub(super) fn open_pins(
        &mut self,
        builder: &mut Builder,
        (instance, pou): (&Place, PouId),
        connections: &[Arg],
        prefix: &str,
    ) -> Checked<Vec<u32>> {
        let mut inputs = Vec::new();
        let connects =
            |arg: &Arg, pin: &Name| matches!(arg, Arg::Input { name, value: Some(_) } if name.name == *pin);
        let connected = |pin: &Name| connections.iter().any(|arg| connects(arg, pin));
        for index in 0..builder.cx.pous[pou].members.len() as u32 {
            let member = builder.cx.variable(Home::Member(pou, index));
            if member.hidden
                || !matches!(member.section, Section::Input | Section::InOut)
                || connected(&member.name)
            {
                continue;
            }
            let member = member.clone();
            if builder.cx.types.open_rank(member.ty).is_some() {
                return builder.cx.unsupported(member.span, "an `ARRAY[*]` that no caller gives its bounds");
            }
            if member.storage != Storage::Reference && builder.cx.types.referent(member.ty).is_none() {
                inputs.push(index);
                continue;
            }
            let name = format!("{prefix}{}", member.name);
            let argument = self.argument(&mut builder.cx, &name, &member)?;
            let (pin, to) = (field(instance, index, member.ty), builder.home_place(Home::Global(argument))?);
            let to =
                self.or_another(builder, &name, &member, &to)?.map_or(to.clone(), |any| pointee(any, to.ty));
            if member.storage == Storage::Reference {
                builder.emit(StmtKind::Bind { member: pin, to });
            } else {
                builder.assign(pin, address(to));
            }
        }
        Ok(inputs)
    }

    /// The global that is given for a parameter.
    fn argument(&mut self, cx: &mut Declarations, name: &str, parameter: &Variable) -> Checked<GlobalId> {
        let referent = cx.types.referent(parameter.ty).filter(|_| parameter.storage != Storage::Reference);
        let ty = referent.unwrap_or(parameter.ty);
        let argument = self.supply(cx, name, ty, parameter.span)?;
        if referent.is_none() && parameter.section == Section::Input && parameter.init != Constant::Default {
            cx.for_generating().globals[argument].init = parameter.init.clone();
        }
        if self.calls_blocks && is_block_with_source(cx.for_generating(), ty)? {
            self.waiting.push((argument, format!("{name}__")));
        }
        Ok(argument)
    }

    /// What the caller of an entry may give for a reference or an in-out besides `plain`: a block of a derived
    /// type, or no variable at all where the code tests for that. Gives the pointer, if there is such a choice.
    fn or_another(
        &mut self,
        builder: &mut Builder,
        name: &str,
        parameter: &Variable,
        plain: &Place,
    ) -> Checked<Option<Term>> {
        let is_reference =
            builder.cx.types.referent(parameter.ty).is_some() && parameter.storage != Storage::Reference;
        if !self.calls_blocks || !is_reference && parameter.section != Section::InOut {
            return Ok(None);
        }
        let mut others = Vec::new();
        for pou in derived_blocks(builder.cx.for_generating(), plain.ty)? {
            let name = format!("{name}__{}", builder.cx.pous[pou].name.as_str().replace('.', "_"));
            let typed =
                Variable { ty: builder.cx.instance_type(pou), section: Section::InOut, ..parameter.clone() };
            let block = self.argument(&mut builder.cx, &name, &typed)?;
            others.push((format!("{name}__given"), address(builder.home_place(Home::Global(block))?)));
        }
        if is_reference && self.may_leave_unbound {
            others.push((format!("{name}__unbound"), Term::int(Scalar::U64, 0)));
        }
        let mut pointer = None;
        for (name, other) in others {
            let choice = self.choice(builder, &name, BOOL)?;
            let is_given = read(&choice, Scalar::Bool);
            self.choices.push(choice);
            pointer = Some(is_given.select(other, pointer.unwrap_or_else(|| address(plain.clone()))));
        }
        Ok(pointer)
    }

    fn supply(&mut self, cx: &mut Declarations, name: &str, ty: TypeId, span: Span) -> Checked<GlobalId> {
        let init = cx.default_of(ty)?.value.clone();
        let global =
            Variable { init, ..visible(format!("{}.{name}", self.owner), ty, Section::Global, span) };
        let global = GlobalId::push(&mut cx.for_generating().globals, global);
        self.arguments.push(global);
        Ok(global)
    }

    fn choice(&mut self, builder: &mut Builder, name: &str, ty: TypeId) -> Checked<Place> {
        let global = self.supply(&mut builder.cx, name, ty, builder.span)?;
        name_input(builder, name, global);
        builder.home_place(Home::Global(global))
    }

    /// The arguments that a declaration gives to the FB_init of a block. Adds those passed by value to `constants`.
    pub(super) fn constructor_arguments(
        &mut self,
        body: &mut Body,
        (pou, prefix): (PouId, &str),
        constants: &mut Vec<Place>,
    ) -> Checked<Vec<Arg>> {
        let Some(&method) = body.cx.methods_called(pou, "FB_init")?.last() else { return Ok(Vec::new()) };
        if !takes_inputs(body.cx.for_generating(), method) {
            let span = body.cx.routines[method].span;
            return body.cx.unsupported(span, "an FB_init whose arguments no declaration gives");
        }
        let (method, mut args) = (&body.cx.routines[method], Vec::new());
        // The controller gives the first two.
        let parameters = method.locals[..method.params].iter().skip(2);
        for parameter in parameters.filter(|it| it.section != Section::Output).cloned().collect_vec() {
            let name = format!("{prefix}FB_init__in__{}", parameter.name);
            let argument = self.argument(&mut body.cx, &name, &parameter)?;
            let place = body.home_place(Home::Global(argument))?;
            if parameter.section == Section::InOut || body.cx.types.referent(parameter.ty).is_some() {
                // It is the caller's variable, which is an input only once the scans begin.
                body.emit(StmtKind::Unspecified(place, Unspecified::Uninitialised));
            } else {
                constants.push(place);
            }
            let value = Some(name_input(body, &name, argument));
            args.push(Arg::Input { name: Ident::new(&parameter.name, body.span), value });
        }
        Ok(args)
    }

    /// Adds a call to the round, under an input of its own.
    fn offer(
        &mut self,
        body: &mut Body,
        name: &str,
        bindings: &[Stmt],
        call: impl FnOnce(&mut Body, &mut Supplied) -> Checked<()>,
    ) -> Checked<()> {
        let is_called = self.choice(body, &format!("{name}called"), BOOL)?;
        let (code, ()) = body.capture(|body| call(body, self))?;
        // A proof may leave the call out of any round, but makes none that the input does not ask for.
        let is_due = body.temporary(BOOL);
        self.prelude.push(body.assignment(is_due.clone(), Term::bool(true)));
        let condition = read(&is_called, Scalar::Bool).and(read(&is_due, Scalar::Bool));
        let arm = (condition, [bindings.to_vec(), code].concat());
        self.round.push(body.stmt(StmtKind::If(vec![arm], Vec::new())));
        self.choices.push(is_due);
        Ok(())
    }

    fn offer_methods(
        &mut self,
        body: &mut Body,
        (instance, pou): (&Place, PouId),
        prefix: &str,
        bindings: &[Stmt],
    ) -> Checked<()> {
        for method in public_routines(body.cx.for_generating(), pou)? {
            let name =
                format!("{prefix}{}__", body.cx.routines[method].name.as_str().trim_start_matches("__"));
            body.span = body.cx.routines[method].span;
            self.offer(body, &name, bindings, |body, supplied| {
                if !body.cx.routine_info(method).has_modifier(Modifier::Protected) {
                    return supplied.call_with_inputs(body, (method, instance), &name);
                }
                // Only a missing base can call it, and nothing says that it does.
                let is_called = body.temporary(BOOL);
                body.assign(is_called.clone(), Term::bool(false));
                body.emit(StmtKind::Unspecified(is_called.clone(), Unspecified::External));
                body.only_if(read(&is_called, Scalar::Bool), |body| {
                    supplied.call_with_inputs(body, (method, instance), &name)
                })
            })?;
        }
        Ok(())
    }

    fn call_with_inputs(
        &mut self,
        body: &mut Body,
        (method, instance): (RoutineId, &Place),
        prefix: &str,
    ) -> Checked<()> {
        if !takes_inputs(body.cx.for_generating(), method) {
            stubs::call_as_unread(body, method, instance);
            return Ok(());
        }
        let args = self.method_arguments(body, method, prefix)?;
        if body.cx.options.keeps_unknowns {
            return self.call_and_keep(body, (method, instance), args, prefix);
        }
        calls::call_method(body, method, instance, &args)
    }

    /// Calls a method, and stores its outputs and its result in globals.
    fn call_and_keep(
        &self,
        body: &mut Body,
        (method, instance): (RoutineId, &Place),
        mut args: Vec<Arg>,
        prefix: &str,
    ) -> Checked<()> {
        let (routine, span) = (&body.cx.routines[method], body.span);
        let result = routine.result.map(|at| routine.locals[at as usize].ty);
        let outputs = routine.locals[..routine.params].iter().filter(|it| it.section == Section::Output);
        for output in outputs.filter(|it| !it.hidden).cloned().collect_vec() {
            let target = self.keeper(body, &format!("{prefix}out__{}", output.name), output.ty)?;
            let name = Ident::new(&output.name, span);
            args.extend(target.is_some().then_some(Arg::Output { name, negated: false, target }));
        }
        let receiver = Receiver { place: instance.clone(), dynamic: false };
        if let Some((value, ty)) = calls::call_routine(body, method, Some(receiver), &args, span)?.zip(result)
            && let Some(target) = self.keeper(body, &format!("{prefix}result"), ty)?
        {
            body.store_in(&target, value)?;
        }
        Ok(())
    }

    /// A global for what a call gives back. An address means nothing in another version, and an instance is not copied.
    fn keeper(&self, builder: &mut Builder, name: &str, ty: TypeId) -> Checked<Option<Expr>> {
        let types = &builder.cx.types;
        if matches!(types.kind(ty), TypeKind::Pointer(_)) || holds_instances(&types.all, ty) {
            return Ok(None);
        }
        let global = visible(format!("{}.{name}", self.owner), ty, Section::Output, builder.span);
        let global = GlobalId::push(&mut builder.cx.for_generating().globals, global);
        Ok(Some(name_input(builder, name, global)))
    }

    fn method_arguments(
        &mut self,
        builder: &mut Builder,
        method: RoutineId,
        prefix: &str,
    ) -> Checked<Vec<Arg>> {
        let (method, mut args) = (&builder.cx.routines[method], Vec::new());
        let parameters = method.locals[..method.params].iter().filter(|it| it.section != Section::Output);
        for parameter in parameters.cloned().collect_vec() {
            let name = format!("{prefix}in__{}", parameter.name);
            let argument = self.argument(&mut builder.cx, &name, &parameter)?;
            if self.waiting.last().is_none_or(|block| block.0 != argument) {
                self.choices.push(builder.home_place(Home::Global(argument))?);
            }
            let mut value = name_input(builder, &name, argument);
            let plain = builder.home_place(Home::Global(argument))?;
            if let Some(pointer) = self.or_another(builder, &name, &parameter, &plain)? {
                let (name, ty) = (format!("__{name}"), builder.cx.pointer_type(plain.ty));
                let holder = made(&name, ty, Section::Global, builder.span);
                let holder = GlobalId::push(&mut builder.cx.for_generating().globals, holder);
                let place = builder.home_place(Home::Global(holder))?;
                builder.assign(place, pointer);
                value = Expr::new(
                    ast::ExprKind::Deref(Box::new(name_input(builder, &name, holder))),
                    builder.span,
                );
            }
            args.push(Arg::Input { name: Ident::new(&parameter.name, builder.span), value: Some(value) });
        }
        Ok(args)
    }

    /// Adds the calls of a block that is passed in.
    fn offer_block(&mut self, body: &mut Body, block: GlobalId, prefix: &str) -> Checked<()> {
        let Some(pou) = body.cx.pou_of(block) else { return Ok(()) };
        body.cx.for_generating().type_members(pou)?;
        let instance = body.home_place(Home::Global(block))?;
        let (bindings, inputs) = body.capture(|body| self.open_pins(body, (&instance, pou), &[], prefix))?;
        let members = &body.cx.pous[pou].members;
        self.choices.extend(inputs.iter().map(|&at| field(&instance, at, members[at as usize].ty)));
        self.blocks.push((block, inputs));
        body.span = body.cx.globals[block].span;
        self.offer(body, prefix, &bindings, |body, _| {
            calls::call_block(body, instance.clone(), pou, &[], Caller::Schedule)
        })?;
        self.offer_methods(body, (&instance, pou), prefix, &bindings)?;
        self.prelude.extend(bindings.into_iter().filter(|it| matches!(it.kind, StmtKind::Assign(..))));
        Ok(())
    }

    /// Emits one scan of an entry, and gives its members that are free inputs.
    pub(super) fn call_entry(&mut self, body: &mut Body, instance: Place, pou: PouId) -> Checked<Vec<u32>> {
        let span = body.span;
        self.may_leave_unbound = tests_references(body.cx.for_generating(), pou)?;
        let (bindings, inputs) = body.capture(|body| self.open_pins(body, (&instance, pou), &[], ""))?;
        self.offer_methods(body, (&instance, pou), "", &bindings)?;
        // A block may take one of its own kind, so this must stop somewhere.
        self.calls_blocks = false;
        for (block, prefix) in std::mem::take(&mut self.waiting) {
            self.offer_block(body, block, &prefix)?;
        }
        body.span = span;
        body.out.append(&mut self.prelude);
        let (call, ()) =
            body.capture(|body| calls::call_block(body, instance, pou, &[], Caller::Schedule))?;
        let call = [bindings, call].concat();
        if self.round.is_empty() {
            body.out.extend(call);
        } else if needs_whole_scans(&body.cx, pou) {
            self.call_between_rounds(body, call)?;
        } else {
            // Scans that each make one call give every order.
            let is_skipped = self.choice(body, "body__skipped", BOOL)?;
            body.out.append(&mut self.round);
            body.when(read(&is_skipped, Scalar::Bool).negate(), call);
        }
        Ok(inputs)
    }

    /// Emits the call of the body, with any number of rounds before and after it. A run has them on one side only, and
    /// all alike, since an input has one value in a scan.
    fn call_between_rounds(&mut self, body: &mut Body, call: Vec<Stmt>) -> Checked<()> {
        let come_first = read(&self.choice(body, "calls__come_first", BOOL)?, Scalar::Bool);
        let repeats = read(&self.choice(body, "calls__repeated", BYTE)?, Scalar::U8);
        let (count, none) = (repeats.cast(Scalar::U32).with(BinOp::Add, 1), Term::int(Scalar::U32, 0));
        self.rounds(body, come_first.clone().select(count.clone(), none.clone()));
        body.out.extend(call);
        self.rounds(body, come_first.select(none, count));
        Ok(())
    }

    fn rounds(&self, body: &mut Body, count: Term) {
        let (counter, label) = (body.temporary(UDINT), body.label());
        let left = read(&counter, Scalar::U32);
        body.assign(counter.clone(), count);
        let havoc = |body: &Body, place: &Place| {
            body.stmt(StmtKind::Unspecified(place.clone(), Unspecified::CallOrder))
        };
        let start = havoc(body, &counter);
        body.out.push(start);
        let mut pass = vec![body.break_if(left.clone().with(BinOp::Eq, 0), label)];
        pass.extend(self.choices.iter().map(|choice| havoc(body, choice)));
        pass.extend(self.round.iter().cloned());
        pass.push(body.assignment(counter, left.with(BinOp::Sub, 1)));
        body.emit(StmtKind::Loop(label, pass));
    }
}

/// Lets the calls, and the property file, use a global by a name.
fn name_input(builder: &mut Builder, name: &str, global: GlobalId) -> Expr {
    let (name, checker) = (Ident::new(name, builder.span), builder.cx.for_generating());
    checker.name_value(CONFIGURATION, &name, Symbol::Made(Home::Global(global)));
    Expr::name(&name)
}
