//! `control-char`, which is judged on the raw output, as readers replace some of them.

use super::Breach;
use crate::chars::is_control;
use crate::read::Reading;
use crate::rule::Rule;

pub(super) fn breach(clean: &Reading, hostile: &Reading) -> Option<Breach> {
    let could_start_one = |byte: u8| {
        (byte < b' ') & (byte != b'\n') | (byte == 0x7f) | (byte == 0xc2) | (byte == 0xe2)
    };
    // Not `any`: without an early exit the loop is vectorised.
    if !hostile
        .raw()
        .bytes()
        .fold(false, |seen, byte| seen | could_start_one(byte))
    {
        return None;
    }
    let mut known: Vec<char> = clean.raw().chars().filter(|c| is_control(*c)).collect();
    let new = hostile.raw().chars().filter(|c| is_control(*c)).find(|c| {
        let counterpart = known.iter().position(|old| old == c);
        counterpart.map(|index| known.swap_remove(index)).is_none()
    })?;
    let observed = format!("U+{:04X} is in the output", u32::from(new));
    Some((Rule::ControlChar, observed))
}
