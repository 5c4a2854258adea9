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

/// The day of `time`, such as `2026-12-25`.
pub(super) fn day_of(time: Timestamp) -> String {
    time.to_zoned_datetime(TimeZone::system()).date().to_string()
}
