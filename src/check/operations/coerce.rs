//! Implicit conversion of a value to the type that its place needs.

use super::operand::{Operand, fits};
use super::place::{address, field, step};
use crate::check::declarations::{BYTE, Class};
use crate::check::iec2c::to_single;
use crate::check::{Builder, Checked, codes, monitor, stubs};
use crate::ir::{
    Constant, Place, PouId, PouKind, Scalar, StmtKind, Term, Type, TypeId, TypeKind, Value, widens,
};
use stc_grammar::{Diagnostic, Span};

impl Builder<'_, '_> {
    pub fn coerce(&mut self, operand: Operand, to: TypeId, span: Span) -> Checked<Value> {
        if let Operand::Object(place) = &operand {
            stubs::tell_copied(self, place);
        }
        match (operand, self.cx.types.class(to)) {
            (Operand::Unknown(unknown), _) => stubs::materialise(self, unknown, to, span),
            (operand, _) if self.cx.is_stub(to) => stubs::wrap_in_stub(self, operand, to, span),
            (Operand::Text { wide, mut characters }, Class::Text { wide: wanted, capacity })
                if wide == wanted =>
            {
                characters.truncate(capacity as usize);
                Ok(Value::Constant(Constant::Text(characters)))
            }
            (Operand::Object(place), class) if self.copies(place.ty, to, class) => Ok(Value::Copy(place)),
            (Operand::Object(place), Class::Aggregate) if self.cx.extends_structure(place.ty, to)? => {
                self.base_part(&place, to).map(Value::Copy)
            }
            (Operand::Object(place), _) if let Some((element, dims)) = self.shared_shape(place.ty, to) => {
                let (copy, (counters, index)) = (self.temporary(to), self.counters(dims.len()));
                let value = self.value_at(&step(&place, index.clone(), element));
                let code = vec![self.stmt(StmtKind::Assign(step(&copy, index, element), value))];
                self.count_through(counters, &dims, code);
                Ok(Value::Copy(copy))
            }
            (operand, _) => {
                let term = self.term(operand, to, span)?;
                Ok(Value::Scalar(self.confine(term, to, span)?))
            }
        }
    }

    /// The element and the dimensions of an array that differs from another only in where its indices start.
    /// CODESYS assigns such arrays to each other.
    fn shared_shape(&self, from: TypeId, to: TypeId) -> Option<(TypeId, Vec<(i64, i64)>)> {
        let types = &self.cx.types;
        let (TypeKind::Array { element, dims }, TypeKind::Array { element: wanted, dims: others }) =
            (types.kind(from), types.kind(to))
        else {
            return None;
        };
        let length = |(low, high): &(i64, i64)| high - low;
        let is_alike = types.same(*element, *wanted) && dims.iter().map(length).eq(others.iter().map(length));
        (is_alike && self.cx.options.carries_on).then(|| (*element, dims.to_vec()))
    }

    /// A copy of the fields that a structure has from its base.
    fn base_part(&mut self, structure: &Place, base: TypeId) -> Checked<Place> {
        let copy = self.temporary(base);
        for slot in self.cx.fields(base)?.values() {
            let ty = if slot.bit.is_some() { BYTE } else { self.cx.var_type(slot.var)? };
            self.write(field(&copy, slot.index, ty), self.value_at(&field(structure, slot.index, ty)));
        }
        Ok(copy)
    }

    fn copies(&self, from: TypeId, to: TypeId, class: Class) -> bool {
        match (self.cx.types.class(from), class) {
            (Class::Text { wide, .. }, Class::Text { wide: wanted, .. }) => wide == wanted,
            _ => self.cx.types.same(from, to),
        }
    }

    /// Converts to a scalar type, with no regard to a subrange.
    pub fn term(&mut self, operand: Operand, to: TypeId, span: Span) -> Checked<Term> {
        let class = self.cx.types.class(to);
        Ok(match (self.as_character(operand, Some(to)), self.cx.types.scalar(to)) {
            (Operand::Unknown(unknown), Some(scalar)) => stubs::arbitrary(self, unknown, to, scalar)?,
            (Operand::Int(number), Some(scalar)) if !matches!(class, Class::Time(_)) => {
                self.literal(number, to, scalar, span)?
            }
            (Operand::Real(double, single), Some(scalar)) if scalar.is_float() => {
                if double.is_finite() && single.is_infinite() && scalar == Scalar::F32 {
                    let message = format!("{double:e} does not fit in REAL");
                    return self.cx.fail(codes::OUT_OF_RANGE.at(span, message));
                }
                let number = if scalar == Scalar::F32 { single.into() } else { double };
                Term::constant(scalar, scalar.of_float(number))
            }
            (Operand::Scalar(term, from), Some(scalar)) => self.convert(term, from, to, scalar, span)?,
            (Operand::Object(place), Some(_)) if self.implements(&place, class)? => address(place),
            (operand, _) => return self.mismatch(&operand, to, span),
        })
    }

    /// The code of a text of one character, where it meets a CHAR or a WCHAR. Any other operand stays as it is.
    pub fn as_character(&self, operand: Operand, ty: Option<TypeId>) -> Operand {
        match &operand {
            Operand::Text { wide, characters }
                if characters.len() == 1 && self.character_width(ty) == Some(*wide) =>
            {
                Operand::Int(characters[0].into())
            }
            _ => operand,
        }
    }

    /// Whether a type is WCHAR, if it is that or CHAR.
    pub fn character_width(&self, ty: Option<TypeId>) -> Option<bool> {
        let Type { name, kind: TypeKind::Alias(base), .. } = &self.cx.types.all[ty?] else { return None };
        let own = name.as_ref().filter(|name| name.is("CHAR") || name.is("WCHAR"));
        own.map(|name| name.is("WCHAR")).or_else(|| self.character_width(Some(*base)))
    }

    /// The interface that a value of this class is a variable of.
    pub fn interface(&self, class: Class) -> Option<PouId> {
        let Class::Pointer(to) = class else { return None };
        match self.cx.types.class(to) {
            Class::Instance(pou) if self.cx.pous[pou].kind == PouKind::Interface => Some(pou),
            _ => None,
        }
    }

    fn implements(&mut self, place: &Place, class: Class) -> Checked<bool> {
        match (self.cx.types.class(place.ty), self.interface(class)) {
            (Class::Instance(pou), Some(interface)) => self.cx.is_a(pou, interface),
            _ => Ok(false),
        }
    }

    fn literal(&mut self, number: i128, to: TypeId, scalar: Scalar, span: Span) -> Checked<Term> {
        if !scalar.is_float() && !fits(number, scalar) {
            let message = format!("{number} does not fit in {}", self.cx.types.describe(to));
            // `16#FFFF` for an INT, or -1 for a WORD, is a pattern of bits.
            if scalar == Scalar::Bool || !fits(number, Scalar::integer(scalar.bits(), !scalar.is_signed())) {
                return self.cx.fail(codes::OUT_OF_RANGE.at(span, message));
            }
            let wrapped = scalar.to_int(scalar.of_int(number));
            self.cx.report(codes::NARROWING.at(span, format!("{message}, and becomes {wrapped}")));
        }
        Ok(Term::int(scalar, number))
    }

    fn convert(&mut self, term: Term, from: TypeId, to: TypeId, scalar: Scalar, span: Span) -> Checked<Term> {
        let (source, wanted) = (self.cx.types.class(from), self.cx.types.class(to));
        let is_single = source == Class::Real(Scalar::F32) && scalar == Scalar::F32;
        let term = if is_single { to_single(term) } else { term };
        let term = if let Class::Time(clock) = source {
            monitor::exact_time_as(self, term, clock.scalar)
        } else {
            term
        };
        let narrows = self.cx.types.scalar(from).is_some_and(|own| own.bits() > scalar.bits());
        let loses = match (source, wanted) {
            _ if self.cx.types.same(from, to) => false,
            (Class::Enum(_), Class::Enum(_)) if self.controller.mixes_enumerations() => true,
            (Class::Integer(_) | Class::Enum(_), Class::Integer(_)) | (Class::Integer(_), Class::Enum(_)) => {
                narrows && !term.as_integer().is_some_and(|number| fits(number, scalar))
            }
            (Class::Integer(_) | Class::Enum(_), Class::Real(_)) => return Ok(self.widen(term, scalar)),
            (Class::Real(_), Class::Real(_)) => narrows,
            (Class::Time(x), Class::Time(y)) if x.kind == y.kind => {
                self.warn_narrowing(narrows, from, to, span);
                return Ok(self.rescale(term, x.unit, y, span));
            }
            (Class::Pointer(_), Class::Pointer(_)) if self.converts_pointer(source, wanted)? => false,
            (Class::Integer(own), Class::Pointer(_))
                if own.bits() >= 32 && self.interface(wanted).is_none() =>
            {
                false
            }
            (Class::Pointer(_), Class::Integer(own)) if own.bits() >= 32 => {
                self.warn_narrowing(narrows, from, to, span);
                return Ok(self.pointer_bits(term, scalar));
            }
            _ => return self.mismatch(&Operand::Scalar(term, from), to, span),
        };
        self.warn_narrowing(loses, from, to, span);
        if scalar.bits() > term.ty.bits() && widens(term.ty, scalar) && !matches!(wanted, Class::Time(_)) {
            return Ok(self.widen(term, scalar));
        }
        let is_number = !matches!(wanted, Class::Pointer(_));
        Ok(if is_number { self.narrow(term, scalar, span) } else { term.cast(scalar) })
    }

    /// Any pointer converts to any other, but an interface holds only what implements it.
    fn converts_pointer(&mut self, from: Class, to: Class) -> Checked<bool> {
        match (from, self.interface(to)) {
            (_, None) => Ok(true),
            (Class::Pointer(target), Some(interface)) => match self.cx.types.class(target) {
                Class::Instance(pou) => self.cx.is_a(pou, interface),
                _ => Ok(false),
            },
            _ => Ok(false),
        }
    }

    fn warn_narrowing(&mut self, loses: bool, from: TypeId, to: TypeId, span: Span) {
        if loses {
            let (from_name, to_name) = (self.cx.types.describe(from), self.cx.types.describe(to));
            let message = format!("{from_name} is converted to {to_name}, which may change its value");
            self.cx.report(self.advise_conversion(codes::NARROWING.at(span, message), from, to));
        }
    }

    /// Names the function that converts between two types, if they are elementary.
    fn advise_conversion(&self, diagnostic: Diagnostic, from: TypeId, to: TypeId) -> Diagnostic {
        let types = &self.cx.types;
        let [from, to] = [from, to].map(|ty| types.describe(types.base(ty)));
        match types.elementary(&from).and(types.elementary(&to)) {
            Some(_) => diagnostic.help(format!("convert it with `{from}_TO_{to}`")),
            None => diagnostic,
        }
    }

    /// Refuses an operand of the wrong sort, with a complaint such as `is not an array`.
    pub fn refuse_operand<T>(&mut self, operand: &Operand, complaint: &str, span: Span) -> Checked<T> {
        self.cx.fail(codes::MISMATCH.at(span, format!("{} {complaint}", self.describe(operand))))
    }

    pub fn mismatch<T>(&mut self, operand: &Operand, to: TypeId, span: Span) -> Checked<T> {
        let message = format!("expected {}, found {}", self.cx.types.describe(to), self.describe(operand));
        let error = codes::MISMATCH.at(span, message);
        self.cx.fail(operand.ty().into_iter().fold(error, |it, from| self.advise_conversion(it, from, to)))
    }
}
