//! Finds what a call means, and calls a block or program: its inputs are stored, and its outputs read after.

use super::arguments::{Connection, Signature, connect, pass, shared_place};
use super::call_attributes::apply_call_attributes;
use super::function::{call_routine, emit_call};
use super::standard;
use super::standard::call_standard;
use crate::check::declarations::{BOOL, Class, DINT, Declared, Entity, Home, Symbol, VarId};
use crate::check::expressions::{Access, Named, Receiver};
use crate::check::operations::{Hint, Operand, address, field};
use crate::check::stubs::{StubPath, Wanted};
use crate::check::{Body, Checked, codes, declarations, iec2c, monitor, stubs};
use crate::ir::{self, Place, PouId, PouKind, Read, RoutineId, StmtKind, Term, Value};
use stc_grammar::Span;
use stc_grammar::ast::{self, Expr, ExprKind, Ident, Section};

#[derive(Clone, Copy, PartialEq)]
pub enum Caller {
    Code,
    /// `SUPER^()`
    Derived,
    /// The configuration, which binds what it does not connect.
    Schedule,
    /// Code that calls this action in place of the body.
    Action(RoutineId),
}

/// What a call has besides its callee.
#[derive(Clone, Copy)]
pub struct CallSite<'e> {
    pub args: &'e [ast::Arg],
    pub hint: Hint,
    pub span: Span,
}

impl<'e> CallSite<'e> {
    /// A call whose context asks for no type.
    pub fn new(args: &'e [ast::Arg], span: Span) -> Self {
        Self { args, hint: None, span }
    }
}

/// What remains to be done when a call has returned.
pub enum Afterwards<'e> {
    /// A copy that stood in for a variable of a missing library. A comparison must see what the call has left in it.
    Tell(Place),
    Output(Place, Connection<'e>),
    CopyBack {
        from: Place,
        to: Place,
    },
}

/// Gives the result, if the callee has one.
pub fn lower_call(body: &mut Body, callee: &Expr, site: CallSite) -> Checked<Option<Operand>> {
    let CallSite { args, span, .. } = site;
    let named = match &callee.kind {
        ExprKind::Name(name) if let Some(operator) = monitor::temporal_operator(body, name) => {
            return monitor::temporal_call(body, operator, args, span).map(Some);
        }
        ExprKind::Name(name) if body.cx.names.scopes[body.scope].own && name.is("__CHOOSE") => {
            return declarations::choose_from_outside(body, args).map(|()| None);
        }
        ExprKind::Name(name) => {
            let name = Ident { name: name.clone(), span: callee.span };
            if let Some(symbol) = body.value_symbol(&name, is_callable)? {
                body.symbol(symbol, name.span)?
            } else if let Some(declared @ Declared::Decl(_)) = body.cx.names.declared(body.scope, &name.name)
            {
                Named::Declared(declared)
            } else if let Some(function) = standard::find(&name.name, &body.cx.types)
                && body.cx.replacement(body.scope, &name.name).is_none()
            {
                return call_standard(body, function, &name, site).map(Some);
            } else {
                body.lookup(&name, None)?
                    .unwrap_or_else(|| stubs::unknown_name(body, Wanted::Function, &name))
            }
        }
        _ => body.designate(callee, None)?,
    };
    let (place, caller) = match named {
        // An action takes the inputs and outputs of its block.
        Named::Method(receiver, action)
            if !args.is_empty() && body.cx.routine_info(action).syntax.is_none() =>
        {
            (receiver.place, Caller::Action(action))
        }
        Named::Method(receiver, routine) => {
            return call_routine(body, routine, Some(receiver), args, span);
        }
        Named::Stub(path) => return stubs::call_stub(body, path, site).map(Some),
        Named::Place(place, _) if body.cx.is_stub(place.ty) => {
            return stubs::call_stub(body, StubPath::of(place), site).map(Some);
        }
        Named::Declared(Declared::Decl(decl)) => match body.cx.entity(decl)? {
            Entity::Function(routine) => return call_routine(body, routine, None, args, span),
            Entity::Pou(pou) if body.cx.pous[pou].kind == PouKind::Program => {
                body.cx.note_call(pou);
                (body.program_instance(pou)?, Caller::Code)
            }
            _ => {
                let error =
                    codes::WRONG_KIND.at(callee.span, format!("`{}` is a type", body.cx.decl(decl).name));
                return body
                    .cx
                    .fail(error.help("declare a variable of a function block's type, and call that"));
            }
        },
        Named::Super(receiver) => (receiver.place, Caller::Derived),
        Named::Place(place, _) => (place, Caller::Code),
        _ => {
            return body.cx.fail(codes::WRONG_KIND.at(callee.span, "this is not a function or an instance"));
        }
    };
    let Some(pou) = body.cx.types.pou(place.ty) else {
        let message = format!("a variable of type {} cannot be called", body.cx.types.describe(place.ty));
        return body.cx.fail(codes::WRONG_KIND.at(callee.span, message));
    };
    call_block(body, place, pou, args, caller).map(|()| None)
}

/// A variable hides a function of its name only if it can be called itself.
fn is_callable(body: &mut Body, symbol: Symbol) -> bool {
    match symbol {
        Symbol::Routine(_) | Symbol::Made(Home::Global(_)) => true,
        Symbol::Var(var) if !body.cx.var(var).awaits_type() => body.cx.var_type(var).map_or(true, |ty| {
            matches!(body.cx.types.class(body.cx.types.referent(ty).unwrap_or(ty)), Class::Instance(_))
        }),
        _ => false,
    }
}

pub fn call_block(
    body: &mut Body,
    instance: Place,
    pou: PouId,
    args: &[ast::Arg],
    caller: Caller,
) -> Checked<()> {
    let (scope, name) = (body.cx.open_pou(pou)?, body.cx.pous[pou].name.clone());
    let pins = body.cx.pou_info(pou).pins.clone();
    let ordered = pins.iter().filter_map(|&var| body.cx.var(var).home).collect();
    let (known, foreign) = stubs::split_inherited(&body.cx, scope, args);
    let mut connections =
        connect(&mut body.cx, &Signature { name: &name, scope, ordered }, known.as_deref().unwrap_or(args))?;
    if caller == Caller::Code && body.controller.passes_by_reference() {
        require_in_outs(body, &pins, &connections, &name)?;
    }
    iec2c::order_as_declared(body, &mut connections, Some(&instance));
    iec2c::clamp_in_outs(body, &connections)?;
    let instance = body.freeze_place(instance);
    let mut afterwards = Vec::new();
    for &connection in &connections {
        let member = field(&instance, connection.index, connection.ty);
        match connection.section {
            Section::Output => afterwards.push(Afterwards::Output(member, connection)),
            Section::Input if body.cx.types.open_rank(connection.ty).is_none() => {
                let value = connection.input(body, &mut afterwards)?;
                body.write_result(member, value);
            }
            _ => connection.share_member(body, &instance, &mut afterwards)?,
        }
    }
    apply_call_attributes(body, &instance, pou, &connections, caller)?;
    if !foreign.is_empty() {
        stubs::call_stub(
            body,
            StubPath::inherited(instance.clone(), "SUPER"),
            CallSite::new(&foreign, body.span),
        )?;
    }
    let action = if let Caller::Action(action) = caller { Some(action) } else { None };
    let Some(routine) = action.or(body.cx.pous[pou].body) else {
        return body
            .builder
            .cx
            .fail(codes::WRONG_KIND.at(body.builder.span, "an interface has no body to call"));
    };
    let dynamic = matches!(caller, Caller::Code | Caller::Action(_)) && body.cx.may_be_derived(pou);
    emit_call(body, routine, Some(Receiver { place: instance.clone(), dynamic }), Vec::new(), None);
    let en = body.cx.pou_info(pou).enable.en.filter(|&en| connections.iter().any(|it| it.index == en));
    if let Some(en) = en.filter(|_| !body.controller.stores_en()) {
        body.assign(field(&instance, en, BOOL), Term::bool(true));
    }
    finish_call(body, afterwards)?;
    iec2c::clamp_outputs(body, &connections, true)
}

fn require_in_outs(
    body: &mut Body,
    pins: &[VarId],
    connections: &[Connection],
    callee: &ast::Name,
) -> Checked<()> {
    let is_open = |&&var: &&_| {
        body.cx.var(var).section == Section::InOut && !connections.iter().any(|c| c.var == Some(var))
    };
    let Some(&open) = pins.iter().find(is_open) else { return Ok(()) };
    let message =
        format!("the call of `{callee}` lacks its VAR_IN_OUT `{}`", body.cx.var(open).decl.name.name);
    body.builder.cx.fail(codes::ARGUMENTS.at(body.builder.span, message))
}

impl<'e> Connection<'e> {
    /// The value that an input receives. For a REFERENCE TO, that may be the address of a copy.
    pub(super) fn input(self, body: &mut Body, afterwards: &mut Vec<Afterwards>) -> Checked<Value> {
        let value = pass(body, self.expr, self.ty)?;
        if let Value::Scalar(Term { kind: ir::ExprKind::Leaf(Read::Address(copy)), .. }) = &value
            && body.cx.options.keeps_unknowns
            && body.is_temporary(copy)
        {
            afterwards.push(Afterwards::Tell(copy.clone()));
        }
        Ok(value)
    }

    /// The variable that a connection shares, which stays the same one until the call is over.
    pub fn shared_variable(
        self,
        body: &mut Body,
        is_only_read: bool,
        afterwards: &mut Vec<Afterwards>,
    ) -> Checked<Place> {
        let named = body.designate(self.expr, Some(self.ty))?;
        let read_only = is_only_read
            || self.var.is_some_and(|var| body.cx.var(var).read_only)
            || self.section == Section::Input;
        let is_foreign = match &named {
            Named::Place(place, _) => body.cx.is_stub_for(place, self.ty),
            named => matches!(named, Named::Stub(_)),
        };
        let (place, mut original) = shared_place(body, named, self.ty, read_only, self.expr.span)?;
        // An in-out that outlasts its call cannot do with a copy.
        let lasts = self.var.is_some_and(|var| body.cx.is_lasting_in_out(var));
        let place = body.freeze_place(original.take_if(|_| lasts).unwrap_or(place));
        body.touch(&place);
        if is_foreign && !read_only && body.cx.options.keeps_unknowns {
            afterwards.push(Afterwards::Tell(place.clone()));
        }
        afterwards.extend(
            original.filter(|_| !read_only).map(|to| Afterwards::CopyBack { from: place.clone(), to }),
        );
        Ok(place)
    }

    /// The hidden parameters that take the bounds of an `ARRAY[*]`, with their values.
    pub(super) fn open_bounds(self, body: &mut Body, array: &Place) -> Checked<Vec<(u32, Term)>> {
        let Some(first) = self.var.and_then(|var| body.cx.var(var).companion) else {
            return Ok(Vec::new());
        };
        Ok((first..).zip(body.bounds(array, self.expr.span)?.into_iter().flatten()).collect())
    }

    fn share_member(
        self,
        body: &mut Body,
        instance: &Place,
        afterwards: &mut Vec<Afterwards>,
    ) -> Checked<()> {
        let (member, later) = (field(instance, self.index, self.ty), afterwards.len());
        if self.var.is_some_and(|var| body.cx.is_lasting_in_out(var))
            && let Some(ty) = body.cx.types.referent(self.ty)
        {
            let place = Connection { ty, ..self }.shared_variable(body, false, afterwards)?;
            body.assign(member, address(place));
            return Ok(());
        }
        let place = self.shared_variable(body, false, afterwards)?;
        for (index, bound) in self.open_bounds(body, &place)? {
            body.assign(field(instance, index, DINT), bound);
        }
        if body.controller.passes_by_reference() || body.cx.types.open_rank(self.ty).is_some() {
            body.touch(&member);
            body.emit(StmtKind::Bind { member, to: place });
        } else {
            body.copy(&place, member.clone());
            afterwards.insert(later, Afterwards::CopyBack { from: member, to: place });
        }
        Ok(())
    }
}

pub(super) fn finish_call(body: &mut Body, afterwards: Vec<Afterwards>) -> Checked<()> {
    for step in afterwards {
        match step {
            Afterwards::Tell(copy) => stubs::tell_place(body, &copy),
            Afterwards::CopyBack { from, to } => body.copy(&from, to),
            Afterwards::Output(from, connection) => {
                let named = body.follow(from, Access::Free);
                let value = body.read(named, None, connection.expr.span)?;
                deliver(body, value, connection.expr, connection.negated)?;
            }
        }
    }
    Ok(())
}

/// Stores an output where `=>` sends it.
pub fn deliver(body: &mut Body, mut value: Operand, target: &Expr, negated: bool) -> Checked<()> {
    if negated {
        value = body.complement(value, None, target.span)?;
    }
    body.store_in(target, value)
}
