//! Constants, and the statements that put them in place. Statements serve C and C++ alike, for unions and
//! instances too, and a large array that is mostly zero costs little.

use super::emitter::Emitter;
use super::site::Site;
use super::support::Support;
use super::text::{Text, put, quoted};
use crate::ir::{Bits, Constant, Scalar, TypeId, TypeKind};
use itertools::Itertools;

const NANOSECONDS: i128 = 1_000_000_000;

/// The values on one line of a table.
const ROW: usize = 10;

impl Emitter<'_> {
    pub fn literal(&self, ty: TypeId, value: Bits) -> String {
        match self.program.kind(ty) {
            TypeKind::Time { scalar, unit, timespec: true, .. } => {
                self.require(Support::Timespec);
                let nanoseconds = Scalar::I64.of_int(scalar.to_int(value) * i128::from(*unit));
                format!("stc_timespec({})", self.printer.constant(Scalar::I64, nanoseconds))
            }
            TypeKind::BitString(_) if value > 9 => format!("0x{value:X}U"),
            kind => self.enumerator(ty, value).map_or_else(
                || self.printer.constant(kind.scalar().unwrap_or(Scalar::U8), value),
                str::to_owned,
            ),
        }
    }

    /// The name of a value of an enumeration.
    pub fn enumerator(&self, ty: TypeId, value: Bits) -> Option<&str> {
        let ty = self.resolved(ty);
        let TypeKind::Enum { members, .. } = &self.program.types[ty].kind else { return None };
        let index = members.iter().position(|member| member.1 == value)?;
        self.names.types[ty.index()].parts.get(index).map(String::as_str)
    }

    pub fn scalar_constant(&self, ty: TypeId, constant: &Constant) -> Option<String> {
        self.program.scalar(ty).map(|_| self.literal(ty, bits(constant)))
    }

    /// Gives a site a value, past any forcing. The instances in it start afresh.
    pub fn initialise(&self, out: &mut Text, site: &Site, constant: &Constant, retain: &str) {
        if let Some(value) = self.scalar_constant(site.ty, constant) {
            return put!(out, "{} = {value};", site.lvalue());
        }
        if self.pou_of(site.ty).is_none() {
            self.clear(out, site);
        }
        self.each_instance(out, site, &|_| true, &|out, instance, pou| {
            put!(out, "{}_init__({}, {retain});", self.names.pous[pou.index()], instance.address());
        });
        self.overlay(out, site, constant, true);
    }

    /// Writes a constant over what is there. If `clean`, that is zero outside any instances.
    fn overlay(&self, out: &mut Text, site: &Site, constant: &Constant, clean: bool) {
        if !clean && !self.holds_instances(site.ty) {
            return self.initialise(out, site, constant, "0");
        }
        match constant {
            Constant::Default | Constant::Scalar(0) => {}
            Constant::Scalar(value) => put!(out, "{} = {};", site.lvalue(), self.literal(site.ty, *value)),
            Constant::Text(characters) => self.write_text(out, site, characters),
            Constant::Elements(runs) => self.overlay_elements(out, site, runs, clean),
            Constant::Fields(fields) => {
                let clean = clean && self.pou_of(site.ty).is_none();
                for (index, value) in fields {
                    self.overlay(out, &self.field(site.clone(), *index), value, clean);
                }
            }
        }
    }

    fn overlay_elements(&self, out: &mut Text, site: &Site, runs: &[(u32, Constant)], clean: bool) {
        let TypeKind::Array { element, .. } = *self.program.kind(site.ty) else { return };
        let count: usize = runs.iter().map(|run| run.0 as usize).sum();
        if self.program.scalar(element).is_some() && runs.len() > 1 && count <= runs.len() * ROW {
            let values =
                runs.iter().flat_map(|(length, value)| std::iter::repeat_n(bits(value), *length as usize));
            let values = values.map(|value| self.table_entry(element, value));
            return copy_table(out, &site.address(), self.type_name(element), values);
        }
        let mut start = 0;
        for (length, value) in runs {
            let numbers = start..start + i64::from(*length);
            start = numbers.end;
            if !numbers.is_empty() && !matches!(value, Constant::Default | Constant::Scalar(0)) {
                self.each_element(out, site, numbers, |out, element| {
                    self.overlay(out, &element, value, clean)
                });
            }
        }
    }

    fn table_entry(&self, ty: TypeId, value: Bits) -> String {
        match self.program.kind(ty) {
            TypeKind::Time { scalar, unit, timespec: true, .. } => {
                let nanoseconds = scalar.to_int(value) * i128::from(*unit);
                format!("{{{}, {}}}", nanoseconds / NANOSECONDS, nanoseconds % NANOSECONDS)
            }
            _ => self.literal(ty, value),
        }
    }

    /// Writes the characters of a string, and its length or its zero.
    pub fn write_text(&self, out: &mut Text, site: &Site, characters: &[u16]) {
        let TypeKind::String { wide, counted, .. } = *self.program.kind(site.ty) else { return };
        let body = site.inside() + "body";
        let size = characters.len() + usize::from(!counted);
        if wide && size > 0 {
            let terminated = characters.iter().copied().chain([0]).take(size);
            copy_table(out, &body, "WORD", terminated.map(|character| character.to_string()));
        } else if size > 0 {
            put!(
                out,
                "memcpy({body}, {}, {size});",
                quoted(characters.iter().map(|&character| character as u8))
            );
        }
        if counted {
            put!(out, "{}len = {};", site.inside(), characters.len());
        }
    }

    pub fn clear(&self, out: &mut Text, site: &Site) {
        let (address, value) = (site.address(), site.lvalue());
        let is_counted = matches!(self.program.kind(site.ty), TypeKind::String { counted: true, .. });
        if is_counted && self.loop_bounds.is_none() {
            self.require(Support::ClearText);
            return put!(out, "stc_clear_text({address}, sizeof {value});");
        }
        put!(out, "memset({address}, 0, sizeof {value});");
    }
}

fn bits(constant: &Constant) -> Bits {
    if let Constant::Scalar(value) = constant { *value } else { 0 }
}

fn copy_table(out: &mut Text, destination: &str, ty: &str, values: impl Iterator<Item = String>) {
    out.indent("{");
    out.open(format_args!("static const {ty} stc_table[] ="));
    for mut row in &values.chunks(ROW) {
        put!(out, "{},", row.join(", "));
    }
    out.outdent("};");
    put!(out, "memcpy({destination}, stc_table, sizeof stc_table);");
    out.close();
}
