//! A trace as CSV for spreadsheets, and as VCD for waveform viewers.

use crate::ir::{Bits, Scalar};
use crate::simulate::{Trace, Wave};
use crate::value::{Notation, Value};
use itertools::Itertools;
use std::io;
use vcd::{IdCode, TimescaleUnit, VarType, Writer};

/// A row for each scan in which something changes, and one for the last scan.
pub fn csv(trace: &Trace) -> io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(
        ["scan", "time"].into_iter().chain(trace.waves.iter().map(|wave| wave.name.as_str())),
    )?;
    let mut cells = vec![String::new(); trace.waves.len()];
    let mut write_row = |scan, cells: &[String]| {
        let lead = [format!("{scan}"), Value::time_of_scan(scan, trace.tick).to_string()];
        writer.write_record(lead.iter().chain(cells))
    };
    let mut written = 0;
    for (scan, changes) in &in_order(&trace.waves).chunk_by(|change| change.0) {
        changes.for_each(|(_, wave, value)| cells[wave] = value.map(Value::to_string).unwrap_or_default());
        write_row(scan, &cells)?;
        written = scan;
    }
    if written < trace.scans {
        write_row(trace.scans, &cells)?;
    }
    writer.into_inner().map_err(|error| error.into_error())
}

pub fn vcd(trace: &Trace) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    let mut writer = Writer::new(&mut text);
    let (unit, step) = timescale(trace.tick);
    writer.version(crate::NAME_AND_VERSION)?;
    writer.timescale(1, unit)?;
    let codes = declare(&mut writer, &trace.waves)?;
    writer.enddefinitions()?;
    for (scan, changes) in &in_order(&trace.waves).chunk_by(|change| change.0) {
        writer.timestamp(scan.saturating_sub(1).saturating_mul(step))?;
        for (_, wave, value) in changes {
            let (code, wave) = (codes[wave], &trace.waves[wave]);
            match value {
                Some(value) => change(&mut writer, code, wave, value),
                None => unknown(&mut writer, code, wave),
            }?;
        }
    }
    // Viewers draw up to the last timestamp, so this gives the last scan its width.
    writer.timestamp(trace.scans.saturating_mul(step))?;
    Ok(text)
}

/// Every change as its scan, the index of its wave and its value. A gap is a change to no value.
fn in_order(waves: &[Wave]) -> impl Iterator<Item = (u64, usize, Option<&Value>)> {
    let changes = waves.iter().enumerate().map(|(index, wave)| {
        let known = wave.changes.iter().map(move |(scan, value)| (*scan, index, Some(value)));
        known.merge_by(wave.gap.iter().map(move |gap| (gap.start, index, None)), |a, b| a.0 <= b.0)
    });
    changes.kmerge_by(|a, b| (a.0, a.1) < (b.0, b.1))
}

/// The coarsest unit that divides a tick, and the tick in that unit.
fn timescale(tick: i64) -> (TimescaleUnit, u64) {
    let units =
        [(TimescaleUnit::S, 1_000_000_000), (TimescaleUnit::MS, 1_000_000), (TimescaleUnit::US, 1_000)];
    let (unit, size) = units.into_iter().find(|unit| tick % unit.1 == 0).unwrap_or((TimescaleUnit::NS, 1));
    (unit, (tick / size).unsigned_abs())
}

/// Declares each wave in the scope of its instance.
fn declare(writer: &mut Writer<impl io::Write>, waves: &[Wave]) -> io::Result<Vec<IdCode>> {
    // In VCD a blank ends a name, and a square bracket selects bits.
    let name =
        |wave: &Wave| format!("plc.{}", wave.name).replace('[', "(").replace(']', ")").replace(' ', "");
    let names = waves.iter().map(name).collect_vec();
    let paths = names.iter().filter_map(|name| name.rsplit_once('.'));
    let paths = paths.map(|(scope, leaf)| (scope.split('.').collect_vec(), leaf));
    let mut codes = vec![IdCode::FIRST; waves.len()];
    let mut open: Vec<&str> = Vec::new();
    for (index, (scope, leaf)) in paths.enumerate().sorted_by(|a, b| a.1.0.cmp(&b.1.0)) {
        let shared = open.iter().zip(&scope).take_while(|(a, b)| a == b).count();
        open[shared..].iter().try_for_each(|_| writer.upscope())?;
        scope[shared..].iter().try_for_each(|name| writer.add_module(name))?;
        open = scope;
        let (kind, width) = shape(&waves[index]);
        codes[index] = writer.add_var(kind, width, leaf, None)?;
    }
    open.iter().try_for_each(|_| writer.upscope())?;
    Ok(codes)
}

fn shape(wave: &Wave) -> (VarType, u32) {
    match wave.notation.as_ref().map(|notation| (notation, notation.scalar())) {
        None => (VarType::String, 1),
        Some((Notation::Time { .. }, _) | (_, Scalar::F32 | Scalar::F64)) => (VarType::Real, 64),
        Some((_, scalar)) if scalar.is_signed() => (VarType::Integer, scalar.bits()),
        Some((_, scalar)) => (VarType::Wire, scalar.bits()),
    }
}

fn change(writer: &mut Writer<impl io::Write>, code: IdCode, wave: &Wave, value: &Value) -> io::Result<()> {
    let bits = match (value, &wave.notation) {
        (&Value::Bool(value), _) => return writer.change_scalar(code, value),
        (&Value::Real(value), _) => return writer.change_real(code, value.into()),
        (&Value::LongReal(value), _) => return writer.change_real(code, value),
        (&Value::Time(_, nanos), _) => return writer.change_real(code, nanos as f64 / 1e9),
        (&Value::Int(number), _) => number as Bits,
        (Value::Member(name), Some(Notation::Enum { members, .. })) => {
            members.iter().find(|member| member.0 == *name).map_or(0, |member| member.1)
        }
        _ => return writer.change_string(code, &value.to_string().replace(' ', "$20")),
    };
    let width = shape(wave).1.min(Bits::BITS - bits.leading_zeros()).max(1);
    writer.change_vector(code, (0..width).rev().map(|bit| (bits >> bit & 1 == 1).into()))
}

fn unknown(writer: &mut Writer<impl io::Write>, code: IdCode, wave: &Wave) -> io::Result<()> {
    match shape(wave).0 {
        VarType::Real => writer.change_real(code, f64::NAN),
        VarType::String => writer.change_string(code, "?"),
        _ => writer.change_vector(code, [vcd::Value::X]),
    }
}
