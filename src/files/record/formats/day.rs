//! Converts between times and the bare days that PGN and SGF give. A day is in the user's time
//! zone.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

/// Noon on a day such as `2026-12-25`, `2026.12.25` or `2026/12/25`.
pub(super) fn noon_on(day: &str) -> Option<Timestamp> {
    let day: Date = day.replace(['.', '/'], "-").parse().ok()?;
    Some(day.at(12, 0, 0, 0).to_zoned_datetime(TimeZone::system()).ok()?.timestamp())
}

/// Noon on the day with which `text` begins, as other programs write days: `2026-12-25 16:30`,
/// `2026.1.5`, `2026年12月25日`, `20261225` or `25.12.2026`. A day such as `01/02/2026` is not read,
/// since its month may be either number.
pub(super) fn noon_on_first_day(text: &str) -> Option<Timestamp> {
    let numbers = text.split(|next: char| !next.is_ascii_digit()).filter(|run| !run.is_empty());
    // PGN writes `?` for what isn't known, and SGF's `2026-03,04` is two months.
    let is_partial = text.contains('?') || text.get(7..8) == Some(",");
    let (year, month, day) = match Vec::from_iter(numbers.take(3))[..] {
        [run, ..] if run.len() == 8 => (&run[..4], &run[4..6], &run[6..]),
        [year, month, day] if year.len() == 4 && !is_partial => (year, month, day),
        [day, month, year] if year.len() == 4 && text.contains('.') => (year, month, day),
        _ => return None,
    };
    noon_on(&format!("{year}-{month:0>2}-{day:0>2}"))
}

/// The day of `time`, such as `2026-12-25`.
pub(super) fn day_of(time: Timestamp) -> String {
    time.to_zoned_datetime(TimeZone::system()).date().to_string()
}

/// A date as its file stated it, in SGF's form if it was in PGN's: `2026.03.??` gives `2026-03`.
pub(super) fn day_for_sgf(stated: &str) -> String {
    match Vec::from_iter(stated.split('.'))[..] {
        [year, month, day] if year.len() == 4 => {
            Vec::from_iter([year, month, day].into_iter().take_while(|part| !part.contains('?')))
                .join("-")
        }
        _ => stated.into(),
    }
}

/// A date as its file stated it, in PGN's form if it was in SGF's: `2026-03` gives `2026.03.??`.
#[cfg(feature = "chess")]
pub(super) fn day_for_pgn(stated: &str) -> String {
    let parts = Vec::from_iter(stated.split('-'));
    let is_in_sgf_form = parts.len() <= 3
        && parts[0].len() == 4
        && parts.iter().all(|part| part.parse::<u16>().is_ok());
    if is_in_sgf_form {
        Vec::from_iter(parts.into_iter().chain(["??"; 2]).take(3)).join(".")
    } else {
        stated.into()
    }
}
