//! Counts and durations as they stand in a sentence.

use itertools::Itertools;

/// `500,001`
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}

/// `1 scan`, `500,001 scans`
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// `2 h 46 min 40 s`, of a count of nanoseconds.
pub fn duration_in_words(nanos: i128) -> String {
    const SECOND: u128 = 1_000_000_000;
    const UNITS: [(&str, u128); 7] = [
        ("d", 86_400 * SECOND),
        ("h", 3_600 * SECOND),
        ("min", 60 * SECOND),
        ("s", SECOND),
        ("ms", 1_000_000),
        ("µs", 1_000),
        ("ns", 1),
    ];
    if nanos == 0 {
        return "0 s".into();
    }
    let mut rest = nanos.unsigned_abs();
    let mut parts = UNITS.iter().filter_map(|&(unit, size)| {
        let count = rest / size;
        rest %= size;
        (count > 0).then(|| format!("{count} {unit}"))
    });
    format!("{}{}", if nanos < 0 { "-" } else { "" }, parts.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_grouped_in_threes() {
        assert_eq!([0, 999, 1000, 500_001].map(grouped), ["0", "999", "1,000", "500,001"]);
        assert_eq!([counted(1, "scan"), counted(1200, "scan")], ["1 scan", "1,200 scans"]);
    }

    #[test]
    fn durations_leave_out_empty_units() {
        let words = [10_000_000_000_000, 0, -1_500_000, 86_400_000_000_001].map(duration_in_words);
        assert_eq!(words, ["2 h 46 min 40 s", "0 s", "-1 ms 500 µs", "1 d 1 ns"]);
    }
}
