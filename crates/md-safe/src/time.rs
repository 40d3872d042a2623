//! Instants as UTC dates, without a dependency.

use std::time::{SystemTime, UNIX_EPOCH};

const SECONDS_IN_DAY: i128 = 86_400;

/// The calendar repeats every 400 years.
const DAYS_IN_400_YEARS: i128 = 146_097;

pub(crate) fn utc(instant: SystemTime) -> String {
    let seconds = match instant.duration_since(UNIX_EPOCH) {
        Ok(since) => i128::from(since.as_secs()),
        Err(early) => {
            let until = early.duration();
            -i128::from(until.as_secs()) - i128::from(until.subsec_nanos() > 0)
        }
    };
    let (year, month, day) = date(seconds.div_euclid(SECONDS_IN_DAY));
    let of_day = seconds.rem_euclid(SECONDS_IN_DAY);
    let (hour, minute, second) = (of_day / 3600, of_day / 60 % 60, of_day % 60);
    format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02} UTC")
}

fn date(days_since_1970: i128) -> (i128, u8, i128) {
    let mut year = 1970 + days_since_1970.div_euclid(DAYS_IN_400_YEARS) * 400;
    let mut days = days_since_1970.rem_euclid(DAYS_IN_400_YEARS);
    while days >= 365 + leap_days(year) {
        days -= 365 + leap_days(year);
        year += 1;
    }
    let mut month = 1;
    for length in [31, 28 + leap_days(year), 31, 30, 31, 30, 31, 31, 30, 31, 30] {
        if days < length {
            break;
        }
        days -= length;
        month += 1;
    }
    (year, month, days + 1)
}

fn leap_days(year: i128) -> i128 {
    i128::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn dates_cross_leap_days_and_centuries() {
        for (seconds, expected) in [
            (0, "1970-01-01 00:00:00 UTC"),
            (951_868_799, "2000-02-29 23:59:59 UTC"),
            (1_735_689_599, "2024-12-31 23:59:59 UTC"),
            (4_107_542_400, "2100-03-01 00:00:00 UTC"),
        ] {
            assert_eq!(utc(UNIX_EPOCH + Duration::from_secs(seconds)), expected);
        }
    }

    #[test]
    fn an_instant_before_1970_rounds_down() {
        let instant = UNIX_EPOCH - Duration::from_millis(500);
        assert_eq!(utc(instant), "1969-12-31 23:59:59 UTC");
    }
}
