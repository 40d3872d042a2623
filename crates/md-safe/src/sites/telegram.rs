//! Telegram. Its three parse modes are TDLib's, and refuse a message that they cannot read.

pub(crate) mod html;
pub(crate) mod legacy;
mod shared;
pub(crate) mod v2;
