//! A server's stdout, on its way to the SDK's client.

use std::io;

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};

/// How it came to an end.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum End {
    Closed,
    /// A line passed the limit.
    Flooded,
}

pub(super) async fn pass_lines(
    stdout: impl AsyncRead + Unpin,
    mut client: impl AsyncWrite + Unpin,
    most_bytes: usize,
) -> io::Result<End> {
    let mut stdout = BufReader::new(stdout);
    loop {
        let mut line = Vec::new();
        let mut bounded = (&mut stdout).take((most_bytes as u64).saturating_add(1));
        match bounded.read_until(b'\n', &mut line).await? {
            0 => return Ok(End::Closed),
            length if length > most_bytes => return Ok(End::Flooded),
            _ => mend_lone_surrogates(&mut line),
        }
        client.write_all(&line).await?;
    }
}

/// JavaScript writes half of a character that it has cut in two. The client would drop that
/// message, which would look like a hang. Its reader sees U+FFFD, and so does the judge.
fn mend_lone_surrogates(line: &mut [u8]) {
    let unit = |line: &[u8], at: usize| {
        let digits = line.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while let Some(offset) = line.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += offset;
        match (unit(line, at), unit(line, at + 6)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => at += 6,
            (Some(0xd800..0xe000), _) => line[at + 2..at + 6].copy_from_slice(b"fffd"),
            _ => {}
        }
        at += 2;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_surrogate_without_its_partner_is_replaced() {
        let mut line = br"\ud83d\ude00 \ud83d \\ud83d \uDE00\ud83d\u0041 \".to_vec();
        mend_lone_surrogates(&mut line);
        assert_eq!(line, br"\ud83d\ude00 \ufffd \\ud83d \ufffd\ufffd\u0041 \");
    }
}
