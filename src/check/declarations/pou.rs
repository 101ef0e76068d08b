//! Function blocks, programs and interfaces: their members and their routines.

use super::collect::{DeclId, attribute};
use super::scope::{Property, ScopeId, Symbol};
use super::types::{BOOL, DINT};
use super::variable::{Home, InBlock, VarId, declarations, entry, is_parameter, made, retains_all, visible};
use crate::check::{Checked, Checker, Lazy, Work, schedule};
use crate::ir::{
    self, Constant, GlobalId, Origin, PouId, PouKind, RoutineId, RoutineKind, TypeId, TypeKind, Variable,
};
use stc_grammar::Span;
use stc_grammar::ast::{self, Ident, Name, Section, VarDecl};

#[derive(Default)]
pub struct PouInfo<'a> {
    /// `None` for a stub.
    pub syntax: Option<&'a ast::Pou>,
    /// The generic block of which it is a specialised copy.
    pub copy_of: Option<DeclId>,
    /// The scope around the declaration.
    outer: ScopeId,
    ty: TypeId,
    /// The scope of its members.
    pub scope: Lazy<ScopeId>,
    /// The members that it declares itself, VAR_INST included.
    pub vars: Vec<VarId>,
    /// Its parameters, the inherited ones first.
    pub pins: Vec<VarId>,
    /// Those of `vars` that have attributes, which each call looks through.
    pub attributed: Vec<VarId>,
    /// Its own methods, accessors and actions.
    pub methods: Vec<RoutineId>,
    pub enable: Enable,
    /// For a program: the instance that goes by its name.
    pub singleton: Option<GlobalId>,
    pub called: bool,
    /// Each member that a cold start initialises, and the statements of its `start` that are for that member.
    pub start_code: Vec<(u32, std::ops::Range<usize>)>,
}

/// The indices of the EN that a body tests and the ENO that it sets.
#[derive(Clone, Copy, Default)]
pub struct Enable {
    pub en: Option<u32>,
    pub eno: Option<u32>,
}

/// The hidden variables that follow a declaration: its edge and last level, or its bounds.
pub(super) fn companions(decl: &VarDecl, section: Section) -> Vec<Variable> {
    let hidden =
        |role: &str, ty, section| made(format!("__{role}_{}", decl.name.name), ty, section, decl.name.span);
    match &decl.spec.ty.kind {
        ast::TypeKind::Array { dims, .. } if dims.iter().any(Option::is_none) => (1..=dims.len())
            .flat_map(|dim| ["low", "high"].map(|end| hidden(&format!("{end}{dim}"), DINT, Section::Input)))
            .collect(),
        _ if decl.edge.is_some() && section == Section::Input => {
            vec![hidden("edge", BOOL, Section::Var), hidden("level", BOOL, Section::Var)]
        }
        _ => Vec::new(),
    }
}

impl<'a> Checker<'a> {
    pub fn pou_info(&self, pou: PouId) -> &PouInfo<'a> {
        &self.pou_info[pou.index()]
    }

    pub fn pou_info_mut(&mut self, pou: PouId) -> &mut PouInfo<'a> {
        &mut self.pou_info[pou.index()]
    }

    /// Whether one of these POUs has an attribute.
    pub fn block_has(&self, pous: &[PouId], name: &str) -> bool {
        let mut declared = pous.iter().filter_map(|&pou| self.pou_info(pou).syntax);
        declared.any(|syntax| attribute(&syntax.attributes, name).is_some())
    }

    pub fn instance_type(&self, pou: PouId) -> TypeId {
        self.pou_info(pou).ty
    }

    pub fn add_pou(&mut self, syntax: &'a ast::Pou, name: Name, outer: ScopeId, origin: Origin) -> PouId {
        let kind = match syntax.kind {
            ast::PouKind::Program => PouKind::Program,
            ast::PouKind::Interface => PouKind::Interface,
            _ => PouKind::FunctionBlock,
        };
        let pou = self.add_empty_pou(Ident { name, span: syntax.name.span }, kind, outer, origin);
        self.pou_info_mut(pou).syntax = Some(syntax);
        self.pous[pou].is_stub = false;
        self.queue.push_back(Work::Pou(pou));
        pou
    }

    pub fn add_empty_pou(&mut self, name: Ident, kind: PouKind, outer: ScopeId, origin: Origin) -> PouId {
        let Ident { name, span } = name;
        let (members, interfaces, overrides) = Default::default();
        let ty = self.types.add(Some(name.clone()), TypeKind::Instance(PouId(self.pous.len() as u32)));
        self.info(ty).span = span;
        self.pou_info.push(PouInfo { outer, ty, ..PouInfo::default() });
        let pou = ir::Pou {
            name,
            kind,
            origin,
            is_stub: true,
            span,
            members,
            base: None,
            interfaces,
            body: None,
            start: None,
            overrides,
        };
        PouId::push(&mut self.pous, pou)
    }

    /// Gives the members and routines of a POU their names and indices, but not yet their types.
    pub fn open_pou(&mut self, pou: PouId) -> Checked<ScopeId> {
        let what = Ident { name: self.pous[pou].name.clone(), span: self.pous[pou].span };
        self.once(
            |checker| &mut checker.pou_info_mut(pou).scope,
            &what,
            |checker| {
                let scope = checker.names.nest(checker.pou_info(pou).outer);
                checker.names.scopes[scope].owner = Some(pou);
                if let Some(syntax) = checker.pou_info(pou).syntax {
                    checker.names.scopes[scope].usings = syntax.usings.clone();
                    checker.inherit(pou, syntax, scope)?;
                    // A vendor's model may leave out some methods, which are then stubs.
                    checker.names.scopes[scope].open_ended |=
                        attribute(&syntax.attributes, "stc.partial").is_some();
                    checker.declare_members(pou, syntax, scope);
                    checker.declare_routines(pou, syntax, scope);
                }
                Ok(scope)
            },
        )
    }

    /// Adds EN and ENO to `variables`, where the POU does not declare them.
    pub(super) fn implicit_enable(&self, syntax: &ast::Pou, variables: &mut Vec<Variable>) {
        for (name, section) in [("EN", Section::Input), ("ENO", Section::Output)] {
            if self.options.en_eno && !declarations(&syntax.vars).any(|(_, decl)| decl.name.name.is(name)) {
                let variable = made(name, BOOL, section, syntax.name.span);
                variables.push(Variable { init: Constant::Scalar(1), initialised: true, ..variable });
            }
        }
    }

    pub(super) fn find_enable(&self, variables: &[Variable]) -> Enable {
        let find = |name, section| {
            let index = variables
                .iter()
                .position(|variable| variable.name.is(name) && variable.section == section)?;
            (variables[index].hidden || self.controller.stores_en() && self.options.en_eno)
                .then_some(index as u32)
        };
        Enable { en: find("EN", Section::Input), eno: find("ENO", Section::Output) }
    }

    fn declare_members(&mut self, pou: PouId, syntax: &'a ast::Pou, scope: ScopeId) {
        let is_block = syntax.kind == ast::PouKind::FunctionBlock;
        if is_block && self.pous[pou].base.is_none() {
            let mut members = Vec::new();
            self.implicit_enable(syntax, &mut members);
            for (index, member) in (0..).zip(&members) {
                self.name_made(scope, member, Home::Member(pou, index));
            }
            self.pous[pou].members = members;
        }
        for declared @ (block, decl) in declarations(&syntax.vars) {
            let bases = &self.names.scopes[scope].bases;
            if let Some(&(_, first)) =
                bases.iter().find_map(|&base| self.names.scopes[base].values.get(&decl.name.name))
            {
                self.report_duplicate(&decl.name, first);
            }
            match block.section {
                Section::Stat => self.add_static(declared, scope, self.pous[pou].name.clone().as_str()),
                Section::Global => {
                    let var = self.add_global(declared, scope, "");
                    self.share_global(var);
                }
                _ => self.add_member(pou, decl.name.name.as_str(), declared, scope),
            }
        }
        for var in self.pou_info(pou).vars.clone() {
            let hidden = companions(self.var(var).decl, self.var(var).section);
            self.var_mut(var).companion = (!hidden.is_empty()).then_some(self.pous[pou].members.len() as u32);
            self.pous[pou].members.extend(hidden);
        }
        self.pous[pou].members.shrink_to_fit();
        if is_block {
            self.pou_info_mut(pou).enable = self.find_enable(&self.pous[pou].members);
        }
    }

    pub(super) fn add_member(&mut self, pou: PouId, name: &str, declared: InBlock<'a>, scope: ScopeId) {
        let (block, decl) = declared;
        let home = Home::Member(pou, self.pous[pou].members.len() as u32);
        let mut member = entry(name, declared);
        if self.pou_info(pou).syntax.is_some_and(|syntax| retains_all(&syntax.attributes, &syntax.vars)) {
            member.retain = Some(true);
        }
        self.pous[pou].members.push(member);
        let var = self.add_var(declared, scope, home);
        self.pou_info_mut(pou).vars.push(var);
        self.pou_info_mut(pou).attributed.extend((!decl.attributes.is_empty()).then_some(var));
        self.pou_info_mut(pou).pins.extend(is_parameter(block.section).then_some(var));
    }

    fn declare_routines(&mut self, pou: PouId, syntax: &'a ast::Pou, scope: ScopeId) {
        let origin = self.pous[pou].origin;
        if syntax.kind != ast::PouKind::Interface {
            let name = Ident { name: self.pous[pou].name.clone(), span: syntax.name.span };
            self.pous[pou].body = Some(self.add_bare_routine(&syntax.body, &name, RoutineKind::Body, scope));
        }
        for method in &syntax.methods {
            let name = match method.kind {
                ast::PouKind::Getter => Name::new(format!("__get_{}", method.name.name)),
                ast::PouKind::Setter => Name::new(format!("__set_{}", method.name.name)),
                _ => method.name.name.clone(),
            };
            let kind = if name.is("FB_init") { RoutineKind::Constructor } else { RoutineKind::Method };
            let routine = self.add_routine(method, name, kind, scope, origin);
            self.pou_info_mut(pou).methods.push(routine);
            match method.kind {
                ast::PouKind::Getter | ast::PouKind::Setter => self.name_accessor(scope, method, routine),
                _ => self.name_value(scope, &method.name, Symbol::Routine(routine)),
            }
        }
        for action in &syntax.actions {
            let routine = self.add_bare_routine(&action.body, &action.name, RoutineKind::Method, scope);
            self.pou_info_mut(pou).methods.push(routine);
            self.name_value(scope, &action.name, Symbol::Routine(routine));
        }
    }

    /// Adds an accessor to its property, which keeps any other accessor, inherited or not.
    fn name_accessor(&mut self, scope: ScopeId, accessor: &ast::Pou, routine: RoutineId) {
        let name = &accessor.name;
        let mut property = Property::default();
        if let Some(Symbol::Property(earlier)) = self.names.member(scope, &name.name) {
            property = earlier;
            self.names.scopes[scope].values.remove(&name.name);
        }
        *(if accessor.kind == ast::PouKind::Getter { &mut property.get } else { &mut property.set }) =
            Some(routine);
        self.name_value(scope, name, Symbol::Property(property));
    }

    /// The blocks that a POU extends, from the first, and then the POU itself.
    pub fn lineage(&mut self, pou: PouId) -> Checked<Vec<PouId>> {
        self.open_pou(pou)?;
        let mut lineage: Vec<_> = std::iter::successors(Some(pou), |&pou| self.pous[pou].base).collect();
        lineage.reverse();
        Ok(lineage)
    }

    /// Gives every member its type, and brings the inherited ones up to date.
    pub fn type_members(&mut self, pou: PouId) -> Checked<()> {
        for ancestor in self.lineage(pou)? {
            for var in self.pou_info(ancestor).vars.clone() {
                self.failed |=
                    !self.var(var).awaits_type() && self.var_type(var).is_err() && !self.options.carries_on;
            }
            if let Some(base) = self.pous[ancestor].base {
                let inherited = self.pous[base].members.clone();
                self.pous[ancestor].members.splice(..inherited.len(), inherited);
            }
        }
        Ok(())
    }

    pub fn complete_pou(&mut self, pou: PouId) -> Checked<()> {
        self.default_of(self.instance_type(pou))?;
        for var in self.pou_info(pou).vars.clone() {
            self.failed |= self.define(var).is_err();
        }
        self.find_overrides(pou)?;
        schedule::lower_start(self, pou)
    }

    /// The instance of a program that goes by the program's own name.
    pub fn singleton(&mut self, program: PouId) -> GlobalId {
        if let Some(instance) = self.pou_info(program).singleton {
            return instance;
        }
        let instance = self.add_instance(program, self.pous[program].name.clone(), self.pous[program].span);
        self.pou_info_mut(program).singleton = Some(instance);
        instance
    }

    pub fn add_instance(&mut self, pou: PouId, name: Name, span: Span) -> GlobalId {
        let instance = visible(name, self.instance_type(pou), Section::Global, span);
        GlobalId::push(&mut self.globals, instance)
    }

    pub fn pou_of(&self, instance: GlobalId) -> Option<PouId> {
        self.types.pou(self.globals[instance].ty)
    }

    /// The globals that are instances of a POU.
    pub fn instances_of(&self, pou: PouId) -> Vec<GlobalId> {
        GlobalId::all(&self.globals).filter(|&id| self.pou_of(id) == Some(pou)).collect()
    }

    pub fn is_stub(&self, ty: TypeId) -> bool {
        self.types.pou(ty).is_some_and(|pou| self.pous[pou].is_stub)
    }

    /// Whether a place has a type of a missing library, where a known type is `wanted`. Only a copy of it can be shared.
    pub fn is_stub_for(&self, place: &ir::Place, wanted: TypeId) -> bool {
        self.is_stub(place.ty) && !self.is_stub(wanted)
    }

    /// The methods, accessors and actions of a POU and of all that it extends, inherited ones first.
    pub fn all_methods(&mut self, pou: PouId) -> Checked<Vec<RoutineId>> {
        Ok(self.lineage(pou)?.iter().flat_map(|&pou| &self.pou_info(pou).methods).copied().collect())
    }

    /// The methods of this name that a POU's ancestors and then the POU itself declare.
    pub fn methods_called(&mut self, pou: PouId, name: &str) -> Checked<Vec<RoutineId>> {
        let mut methods = self.all_methods(pou)?;
        methods.retain(|&method| self.routines[method].name.is(name));
        Ok(methods)
    }
}
