//! A place as C reaches it: a variable, the way in which that is held, and a path into its value.

use super::emitter::Emitter;
use super::names::{is_step, length};
use super::support::Support;
use super::text::{Text, put};
use crate::ir::{BinOp, Expr, PouId, Scalar, TypeId, TypeKind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Holder {
    /// The value itself.
    Bare,
    /// A C pointer to the value.
    Pointer,
    /// The value and its flags.
    Var,
    /// A pointer to the value, and flags.
    Located,
    /// Likewise, and forced too when this global is.
    External(String),
}

#[derive(Clone, Debug)]
pub struct Site {
    pub holder: Holder,
    /// What holds the variable, up to its last `.` or `->`.
    pub prefix: String,
    pub name: String,
    /// The path from the variable's value.
    pub suffix: String,
    pub ty: TypeId,
    /// The bytes may have been written as another type.
    pub shared: bool,
    /// It is behind a pointer to data, whose object may end before a string of this type would.
    pub unbounded: bool,
}

impl Site {
    pub fn new(holder: Holder, name: impl Into<String>, ty: TypeId) -> Self {
        let (prefix, suffix) = Default::default();
        Self { holder, prefix, name: name.into(), suffix, ty, shared: false, unbounded: false }
    }

    /// The variable with its flags.
    pub fn cell(&self) -> String {
        [self.prefix.as_str(), &self.name].concat()
    }

    /// The value, past any forcing.
    pub fn lvalue(&self) -> String {
        let Self { prefix, name, suffix, .. } = self;
        match (&self.holder, suffix.strip_prefix('.')) {
            (Holder::Bare, _) => [prefix.as_str(), name, suffix].concat(),
            (Holder::Pointer, Some(path)) => format!("{prefix}{name}->{path}"),
            (Holder::Pointer, None) => format!("(*{prefix}{name}){suffix}"),
            (Holder::Var, _) => format!("{prefix}{name}.value{suffix}"),
            (Holder::Located | Holder::External(_), _) => format!("(*{prefix}{name}.value){suffix}"),
        }
    }

    pub fn address(&self) -> String {
        match self.holder {
            Holder::Pointer if self.suffix.is_empty() => self.cell(),
            _ => format!("&{}", self.lvalue()),
        }
    }

    /// What comes before the name of a member.
    pub fn inside(&self) -> String {
        match self.holder {
            Holder::Pointer if self.suffix.is_empty() => format!("{}{}->", self.prefix, self.name),
            _ => self.lvalue() + ".",
        }
    }

    pub fn read(&self) -> String {
        let Self { prefix, name, suffix, .. } = self;
        let accessor = match self.holder {
            Holder::Bare | Holder::Pointer => return self.lvalue(),
            Holder::Var => "__GET_VAR(",
            Holder::Located => "__GET_LOCATED(",
            Holder::External(_) => "__GET_EXTERNAL(",
        };
        [accessor, prefix, name, ",", suffix, ")"].concat()
    }

    /// Stores a value, unless the variable is forced.
    pub fn store(&self, out: &mut Text, value: &str) {
        let Self { prefix, name, suffix, .. } = self;
        match self.holder {
            Holder::Var => put!(out, "__SET_VAR({prefix},{name},{suffix},{value});"),
            Holder::External(_) => put!(out, "__SET_EXTERNAL({prefix},{name},{suffix},{value});"),
            // OpenPLC's macro cannot take a path.
            Holder::Located if suffix.is_empty() => put!(out, "__SET_LOCATED({prefix},{name},,{value});"),
            _ => self.unless_forced(out, |out| put!(out, "{} = {value};", self.lvalue())),
        }
    }

    pub fn unless_forced(&self, out: &mut Text, write: impl FnOnce(&mut Text)) {
        let flags = match &self.holder {
            Holder::Bare | Holder::Pointer => return write(out),
            Holder::Var | Holder::Located => format!("{}.flags", self.cell()),
            Holder::External(global) => format!("({}.flags | {global}.flags)", self.cell()),
        };
        out.open(format_args!("if (!({flags} & __IEC_FORCE_FLAG))"));
        write(out);
        out.close();
    }

    /// Goes further along the path.
    pub fn then(mut self, step: &str, ty: TypeId) -> Self {
        self.suffix.push_str(step);
        Self { ty, ..self }
    }
}

impl Emitter<'_> {
    /// A field of a structure or a member of an instance.
    pub fn field(&self, site: Site, index: u32) -> Site {
        let resolved = self.resolved(site.ty);
        let ty = &self.program.types[resolved];
        match &ty.kind {
            TypeKind::Instance(pou) => self.member(site.inside(), *pou, index),
            TypeKind::Struct { fields, union } => {
                let (name, field) =
                    (&self.names.types[resolved.index()].parts[index as usize], &fields[index as usize]);
                if is_step(ty) {
                    return Site { prefix: site.inside(), ..Site::new(Holder::Var, name, field.ty) };
                }
                Site { shared: site.shared || *union, ..site.then(&format!(".{name}"), field.ty) }
            }
            _ => unreachable!("only structures and instances have fields"),
        }
    }

    /// An element of an array or a character of a string, by its indices from zero.
    pub fn element(&self, site: Site, indices: &[String]) -> Site {
        let subscripts: String = indices.iter().flat_map(|index| ["[", index, "]"]).collect();
        match *self.program.kind(site.ty) {
            TypeKind::Array { element, .. } => site.then(&format!(".table{subscripts}"), element),
            TypeKind::OpenArray { element } => {
                self.referent(format!("(&{}{subscripts})", site.address()), element)
            }
            // The caller knows the type of a character.
            _ => site.clone().then(&format!(".body{subscripts}"), site.ty),
        }
    }

    /// An element of an array, by one number over all its dimensions.
    pub fn nth(&self, site: &Site, number: &Expr<String>) -> Site {
        let TypeKind::Array { dims, .. } = self.program.kind(site.ty) else { unreachable!("an array") };
        let mut stride: i64 = dims.iter().map(length).product();
        let indices = dims.iter().enumerate().map(|(axis, dim)| {
            stride /= length(dim);
            let index = number.clone().with(BinOp::Div, stride.into());
            let index = if axis == 0 { index } else { index.with(BinOp::Rem, length(dim).into()) };
            self.printer.expr(&index, &mut |_, name| name.clone())
        });
        self.element(site.clone(), &indices.collect::<Vec<_>>())
    }

    /// Writes a loop over some elements of an array.
    pub fn each_element(
        &self,
        out: &mut Text,
        site: &Site,
        numbers: std::ops::Range<i64>,
        body: impl FnOnce(&mut Text, Site),
    ) {
        if numbers.end - numbers.start == 1 {
            return body(out, self.nth(site, &Expr::int(Scalar::I32, numbers.start.into())));
        }
        let counter = format!("stc_i{}", out.depth());
        out.open(format_args!(
            "for (DINT {counter} = {}; {counter} < {}; {counter}++)",
            numbers.start, numbers.end
        ));
        body(out, self.nth(site, &Expr::leaf(Scalar::I32, counter)));
        out.close();
    }

    /// Visits the instances in a site that are wanted, but not those inside them.
    pub fn each_instance(
        &self,
        out: &mut Text,
        site: &Site,
        wanted: &dyn Fn(PouId) -> bool,
        visit: &dyn Fn(&mut Text, &Site, PouId),
    ) {
        if !self.instances[site.ty.index()].iter().any(|&pou| wanted(pou)) {
            return;
        }
        match self.program.kind(site.ty) {
            TypeKind::Instance(pou) => visit(out, site, *pou),
            TypeKind::Array { dims, .. } => {
                self.each_element(out, site, 0..dims.iter().map(length).product(), |out, element| {
                    self.each_instance(out, &element, wanted, visit);
                })
            }
            TypeKind::Struct { fields, .. } => {
                for index in 0..fields.len() as u32 {
                    self.each_instance(out, &self.field(site.clone(), index), wanted, visit);
                }
            }
            _ => {}
        }
    }

    /// What a C pointer of the right type refers to.
    pub fn referent(&self, pointer: String, ty: TypeId) -> Site {
        match self.program.kind(ty) {
            TypeKind::OpenArray { .. } => Site::new(Holder::Pointer, pointer, ty),
            // A string may be bound to one of another capacity.
            TypeKind::String { .. } => self.view(&pointer, ty),
            _ if self.puns && !self.holds_instances(ty) => self.view(&pointer, ty),
            _ => Site::new(Holder::Pointer, pointer, ty),
        }
    }

    /// The memory at an address, seen as a type whatever it was declared as and however it is aligned.
    pub fn view(&self, address: &str, ty: TypeId) -> Site {
        let shape = self.shape(ty);
        if self.holds_instances(ty) {
            return Site::new(Holder::Pointer, format!("(({shape} *)(uintptr_t)({address}))"), ty);
        }
        self.require(Support::View);
        let view = format!("stc_view_{shape}");
        self.printer.define(&view, || {
            format!("typedef struct __attribute__((packed, may_alias)) {{ {shape} value; }} {view};\n")
        });
        Site { shared: true, ..Site::new(Holder::Bare, format!("stc_at({shape}, {address})"), ty) }
    }
}
