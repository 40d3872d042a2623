//! What a formatter's examination may cost.

use std::num::NonZeroUsize;
use std::str::FromStr;
use std::time::Duration;

use crate::host::Blocker;

/// The most that one formatter may take.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    pub calls: Option<usize>,
    pub time: Option<Duration>,
}

/// A time as a user writes it.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[serde(try_from = "f64")]
pub struct Seconds(Duration);

/// Why an examination ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cut {
    Calls(usize),
    Time(Duration),
    Interrupted,
}

impl Budget {
    pub fn new(calls: Option<NonZeroUsize>, seconds: Option<Seconds>) -> Self {
        Self {
            calls: calls.map(Into::into),
            time: seconds.map(|Seconds(time)| time),
        }
    }

    /// This one, with `other` for each limit that it lacks.
    pub fn or(self, other: Self) -> Self {
        Self {
            calls: self.calls.or(other.calls),
            time: self.time.or(other.time),
        }
    }
}

impl TryFrom<f64> for Seconds {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        let time = Duration::try_from_secs_f64(seconds)
            .ok()
            .filter(|it| !it.is_zero());
        time.map(Self).ok_or("expected a number of seconds above 0")
    }
}

impl FromStr for Seconds {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().unwrap_or(f64::NAN).try_into()
    }
}

impl Cut {
    pub(crate) fn blocker(self) -> Blocker {
        let ran_out = |limit: String, key: &str| Blocker {
            observed: format!("its budget ran out after {limit}, before every value was tried"),
            fix: format!("Raise its `{key}`, or remove that limit."),
        };
        match self {
            Self::Calls(most) => ran_out(format!("{most} calls"), "calls"),
            Self::Time(most) => ran_out(format!("{most:?}"), "seconds"),
            Self::Interrupted => Blocker {
                observed: "the run was interrupted before every value was tried".to_owned(),
                fix: "Run it again, and let it finish.".to_owned(),
            },
        }
    }
}
