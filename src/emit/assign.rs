//! Stores of any type, which a forced variable ignores.

use super::site::Site;
use super::stmt::Body;
use super::support::Support;
use super::text::put;
use crate::ir::{Constant, TypeKind, Value};

impl Body<'_> {
    pub fn assign(&mut self, to: &Site, value: &Value) {
        let (frame, emitter) = (self.frame, self.frame.emitter);
        match value {
            Value::Scalar(term) => to.store(self.out, &frame.stored(term, to.ty)),
            Value::Copy(from) => return self.copy(to, &frame.site(from)),
            Value::Constant(constant) => match (emitter.scalar_constant(to.ty, constant), constant) {
                (Some(literal), _) => to.store(self.out, &literal),
                (None, Constant::Text(characters)) => self.write(to, characters),
                (None, _)
                    if to.unbounded && matches!(emitter.program.kind(to.ty), TypeKind::String { .. }) =>
                {
                    self.write(to, &[])
                }
                (None, _) => to.unless_forced(self.out, |out| emitter.initialise(out, to, constant, "0")),
            },
        }
        emitter.share(self.out, to);
    }

    fn write(&mut self, to: &Site, characters: &[u16]) {
        self.check_room(to, || characters.len().to_string());
        to.unless_forced(self.out, |out| self.frame.emitter.write_text(out, to, characters));
    }

    /// Whether C's own assignment copies one site to the other. A string behind a pointer or a reference
    /// may be smaller than its type, and an instance there may be of a POU that extends its type.
    pub fn is_assignable(&self, to: crate::ir::TypeId, from: &Site) -> bool {
        let emitter = self.frame.emitter;
        match emitter.program.kind(to) {
            TypeKind::String { counted, .. } => *counted && emitter.shape(to) == emitter.shape(from.ty),
            TypeKind::Instance(pou) => emitter.tag("", *pou).is_none(),
            _ => true,
        }
    }

    pub fn copy(&mut self, to: &Site, from: &Site) {
        self.copy_value(to, from);
        self.frame.emitter.share(self.out, to);
    }

    fn copy_value(&mut self, to: &Site, from: &Site) {
        let emitter = self.frame.emitter;
        if let Some(tag) = emitter.pou_of(to.ty).and_then(|pou| emitter.tag(&to.inside(), pou)) {
            self.out.indent("{");
            put!(self.out, "UDINT *stc_tag = &{tag}, stc_pou = *stc_tag;");
            to.store(self.out, &from.read());
            self.out.line("*stc_tag = stc_pou;");
            return self.out.close();
        }
        let (&TypeKind::String { wide, capacity, counted }, &TypeKind::String { capacity: most, .. }, false) =
            (emitter.program.kind(to.ty), emitter.program.kind(from.ty), self.is_assignable(to.ty, from))
        else {
            return to.store(self.out, &from.read());
        };
        let (capacity, width) = (capacity.min(most), 1 + usize::from(wide));
        let [body, length] = [".body", ".len"].map(|part| from.clone().then(part, from.ty).read());
        let inside = to.inside();
        let statement = if counted {
            emitter.require(Support::CountedText);
            format!("{inside}len = stc_copy_counted({inside}body, {body}, {length}, {capacity}, {width});")
        } else {
            emitter.require(Support::EndedText);
            self.check_room(to, || format!("stc_length({body}, {capacity}, {width})"));
            format!("stc_copy_ended({inside}body, {body}, {capacity}, {width});")
        };
        to.unless_forced(self.out, |out| put!(out, "{statement}"));
    }
}
