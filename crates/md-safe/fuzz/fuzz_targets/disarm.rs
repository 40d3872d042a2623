//! Any text comes out of `disarm` and `split` with nothing live, or is past a limit.
#![no_main]

#[path = "../../tests/common/disarmed.rs"]
mod disarmed;

use md_safe::disarm::Error;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&settings, text)) = bytes.split_first() else {
        return;
    };
    let (untrusted, max_chars) = (settings & 1 == 1, 32 + usize::from(settings >> 1));
    match disarmed::assert_holds(&String::from_utf8_lossy(text), untrusted, max_chars) {
        Ok(()) | Err(Error::LimitExceeded { .. }) => {}
        Err(error) => panic!("{error}"),
    }
});
