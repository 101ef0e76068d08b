//! What a caller can do with a block: which routines it can call, and which blocks it can pass.

use crate::check::declarations::{Entity, Syntax};
use crate::check::stubs::names_in_items;
use crate::check::{Checked, Checker, stubs};
use crate::ir::{PouId, PouKind, RoutineId, TypeId};
use crate::props::Kind;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use stc_grammar::ast::{self, Item, Modifier, Name};

/// The methods that only the controller calls.
const LIFE_CYCLE: [&str; 3] = ["FB_init", "FB_reinit", "FB_exit"];

/// The methods and accessors that other code may call, and the actions that the block itself does not.
/// A base in a missing library is such code, and any protected method may override one that it calls.
pub fn public_routines(checker: &mut Checker, pou: PouId) -> Checked<Vec<RoutineId>> {
    let (scope, lineage) = (checker.open_pou(pou)?, checker.lineage(pou)?);
    let lacks_base = checker.names.scopes[scope].open_ended;
    let uses = names_in(checker, pou)?;
    let is_public = |&routine: &RoutineId| {
        let (info, name) = (checker.routine_info(routine), &checker.routines[routine].name);
        match info.syntax.map(|syntax| &syntax.name.name) {
            Some(name) => {
                !name.as_str().starts_with("__")
                    && !LIFE_CYCLE.iter().any(|it| name.is(it))
                    && !info.has_modifier(Modifier::Private)
                    && (lacks_base || !info.has_modifier(Modifier::Protected))
            }
            None => !name.as_str().starts_with("__") && uses.iter().filter(|it| *it == name).count() == 1,
        }
    };
    let all = lineage.iter().rev().flat_map(|&pou| &checker.pou_info(pou).methods).copied();
    Ok(all.unique_by(|&routine| &checker.routines[routine].name).filter(is_public).collect())
}

/// Whether stc knows what every call of a value of this type does to it.
pub fn is_block_with_source(checker: &mut Checker, ty: TypeId) -> Checked<bool> {
    let Some(pou) = checker.types.pou(ty).filter(|&pou| checker.pous[pou].kind == PouKind::FunctionBlock)
    else {
        return Ok(false);
    };
    let (scope, lineage) = (checker.open_pou(pou)?, checker.lineage(pou)?);
    let is_open = |it: &ast::VarDecl| matches!(&it.spec.ty.kind, ast::TypeKind::Array { dims, .. } if dims.iter().any(Option::is_none));
    let is_known = |it: &ast::Pou| {
        matches!(it.body, ast::Body::St(_)) && !it.vars.iter().flat_map(|it| &it.vars).any(is_open)
    };
    let has_source = |&pou: &PouId| checker.pou_info(pou).syntax.is_some_and(is_known);
    Ok(lineage.iter().all(has_source) && !checker.names.scopes[scope].open_ended)
}

/// Whether a property could tell that the calls of one scan have been spread over several.
pub fn needs_whole_scans(checker: &Checker, pou: PouId) -> bool {
    let mut properties = checker.options.spec.iter().flat_map(|spec| &spec.properties);
    let body = checker.pou_info(pou).syntax.map(|syntax| &syntax.body);
    let has_code = !matches!(body, Some(ast::Body::St(code)) if code.is_empty());
    properties.any(|it| !matches!(it.kind, Kind::Runtime(_)) && (has_code || it.spans_scans()))
}

/// Whether inputs can stand for every argument. They cannot for an `ARRAY[*]` or an ANY, which have any size.
pub fn takes_inputs(checker: &mut Checker, routine: RoutineId) -> bool {
    stubs::contained(checker, |checker| checker.signature(routine)).is_ok() && {
        let (routine, types) = (&checker.routines[routine], &checker.types);
        routine.locals[..routine.params]
            .iter()
            .all(|it| types.open_rank(it.ty).is_none() && !types.is_any(it.ty))
    }
}

/// Every name in the text of a POU and of its bases.
fn names_in(checker: &mut Checker, pou: PouId) -> Checked<Vec<Name>> {
    let lineage = checker.lineage(pou)?;
    let declared = lineage.iter().filter_map(|&pou| checker.pou_info(pou).syntax);
    Ok(names_in_items(declared.cloned().map(Item::Pou).collect()))
}

/// Whether a POU, or a function that it names, uses `__ISVALIDREF`.
pub fn tests_references(checker: &mut Checker, pou: PouId) -> Checked<bool> {
    let own: FxHashSet<Name> = names_in(checker, pou)?.into_iter().collect();
    let functions = checker.decl_ids().filter_map(|decl| match checker.decl(decl).syntax {
        Syntax::Pou(it) if it.kind == ast::PouKind::Function && own.contains(&it.name.name) => {
            Some(Item::Pou(it.clone()))
        }
        _ => None,
    });
    Ok(own.iter().chain(&names_in_items(functions.collect())).any(|it| it.is("__ISVALIDREF")))
}

/// The blocks that extend the block of this type, and of which there can be an instance.
pub fn derived_blocks(checker: &mut Checker, ty: TypeId) -> Checked<Vec<PouId>> {
    let Some(base) = checker.types.pou(ty).filter(|&pou| checker.pous[pou].kind == PouKind::FunctionBlock)
    else {
        return Ok(Vec::new());
    };
    let (mut names, mut found) = (vec![checker.pous[base].name.clone()], Vec::new());
    let mut decls = checker.decl_ids().collect_vec();
    // Only a block that names one of these as its base is looked into, since any other may have errors.
    while let Some(name) = names.pop() {
        let last = name.as_str().rsplit('.').next().unwrap_or_default();
        let extends =
            |pou: &ast::Pou| pou.extends.iter().filter_map(|path| path.last()).any(|it| it.name.is(last));
        let children = decls
            .extract_if(.., |decl| matches!(checker.decl(*decl).syntax, Syntax::Pou(pou) if extends(pou)));
        for decl in children.collect_vec() {
            if let Entity::Pou(pou) = checker.entity(decl)?
                && checker.is_a(pou, base)?
            {
                names.push(checker.pous[pou].name.clone());
                let is_abstract =
                    checker.pou_info(pou).syntax.is_some_and(|it| it.modifiers.contains(&Modifier::Abstract));
                found.extend((!is_abstract).then_some(pou));
            }
        }
    }
    Ok(found)
}
