//! The formatter's fixed text around the values of a pool.
//!
//! If a hostile render has the same fixed text as the clean one, what lies between is what the
//! formatter wrote for each value. The render with only one hostile value can then be put
//! together, and costs no call.

use std::ops::Range;

use memchr::memmem;

pub(super) struct Frame {
    clean: String,
    /// In order.
    holes: Vec<Hole>,
}

struct Hole {
    source: Range<usize>,
    member: usize,
}

/// What the formatter wrote in each hole, or `None` where that is in doubt.
pub(super) type Pieces<'a> = Vec<Option<&'a str>>;

impl Frame {
    /// `members` are each a marker in lower case, and the whole value that holds it.
    pub(super) fn new(clean: &str, members: impl Iterator<Item = (String, String)>) -> Self {
        let lower = clean.to_ascii_lowercase();
        let mut holes = Vec::new();
        for (member, (marker, value)) in members.enumerate() {
            let before = value.to_ascii_lowercase().find(&marker).unwrap_or(0);
            holes.extend(memmem::find_iter(lower.as_bytes(), &marker).map(|at| {
                let whole = at.saturating_sub(before)..at.saturating_sub(before) + value.len();
                let is_whole = clean.get(whole.clone()) == Some(&value);
                Hole {
                    source: if is_whole {
                        whole
                    } else {
                        at..at + marker.len()
                    },
                    member,
                }
            }));
        }
        holes.sort_by_key(|hole| hole.source.start);
        holes.dedup_by(|later, first| later.source.start < first.source.end);
        Self {
            clean: clean.to_owned(),
            holes,
        }
    }

    /// How often each of `count` members shows.
    pub(super) fn times_shown(&self, count: usize) -> Vec<usize> {
        let mut times = vec![0; count];
        self.holes.iter().for_each(|hole| times[hole.member] += 1);
        times
    }

    /// Gives `None` if `render` has other fixed text.
    pub(super) fn split<'a>(&self, render: &'a str) -> Option<Pieces<'a>> {
        let (first, last) = (self.holes.first()?, self.holes.last()?);
        let inner = (render.strip_prefix(&self.clean[..first.source.start])?)
            .strip_suffix(&self.clean[last.source.end..])?;
        let between = |pair: &[Hole]| &self.clean[pair[0].source.end..pair[1].source.start];
        let fixed: Vec<&str> = self.holes.windows(2).map(between).collect();

        // A fixed text is certain if its earliest and its latest possible place are the same.
        let (mut earliest, mut from) = (Vec::with_capacity(fixed.len()), 0);
        for text in &fixed {
            let start = from + inner[from..].find(text)?;
            from = start + text.len();
            earliest.push(Some(start..from));
        }
        let mut to = inner.len();
        for (text, place) in fixed.iter().zip(&mut earliest).rev() {
            to = inner[..to].rfind(text)?;
            place.take_if(|place| place.start != to);
        }
        let places: Vec<Option<Range<usize>>> = [Some(0..0)]
            .into_iter()
            .chain(earliest)
            .chain([Some(inner.len()..inner.len())])
            .collect();
        let piece = |pair: &[Option<Range<usize>>]| {
            Some(&inner[pair[0].as_ref()?.end..pair[1].as_ref()?.start])
        };
        Some(places.windows(2).map(piece).collect())
    }

    /// The `pieces` of each of `count` members, if it shows and they are certain.
    pub(super) fn by_member<'a>(
        &self,
        pieces: &Pieces<'a>,
        count: usize,
    ) -> Vec<Option<Vec<&'a str>>> {
        let mut all = vec![Vec::new(); count];
        (self.holes.iter().zip(pieces)).for_each(|(hole, piece)| all[hole.member].push(*piece));
        let certain =
            |own: Vec<Option<&'a str>>| (!own.is_empty()).then(|| own.into_iter().collect())?;
        all.into_iter().map(certain).collect()
    }

    /// The clean render with the `pieces` of one member, if it shows and they are certain.
    pub(super) fn with_only(&self, member: usize, pieces: &Pieces<'_>) -> Option<String> {
        let (mut render, mut copied) = (String::with_capacity(self.clean.len() + 64), None);
        let own = (self.holes.iter().zip(pieces)).filter(|(hole, _)| hole.member == member);
        for (hole, piece) in own {
            render.push_str(&self.clean[copied.unwrap_or(0)..hole.source.start]);
            render.push_str((*piece)?);
            copied = Some(hole.source.end);
        }
        Some(render + &self.clean[copied?..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_only(clean: &str, render: &str) -> [Option<String>; 2] {
        let members = [("zwb", "zwb"), ("zwc", "https://site.example/zwc")];
        let members = members.map(|(marker, value)| (marker.to_owned(), value.to_owned()));
        let frame = Frame::new(clean, members.into_iter());
        [0, 1].map(|member| frame.with_only(member, &frame.split(render)?))
    }

    #[test]
    fn one_value_is_put_back_wherever_it_shows() {
        let [first, second] = with_only(
            "# ZWB\n[zwb](https://site.example/zwc)",
            "# A|B\n[a|b](x y)",
        );
        assert_eq!(
            first.as_deref(),
            Some("# A|B\n[a|b](https://site.example/zwc)")
        );
        assert_eq!(second.as_deref(), Some("# ZWB\n[zwb](x y)"));
    }

    #[test]
    fn other_fixed_text_and_a_seam_in_doubt_give_nothing() {
        assert_eq!(with_only("| zwb | zwc |", "| a    | b |\n"), [None, None]);
        assert_eq!(with_only("zwb zwc.", "a b a b."), [None, None]);
    }
}
