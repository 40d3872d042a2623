//! The escaper's methods for templates.

use super::error::Error;
use super::mark;
use super::markdown::Markdown;
use super::page::{Kind, Page};
use super::value::Value;
use crate::escaper::Escaper;

impl Escaper {
    /// Markdown of your own, which is not escaped. With [`push`](Markdown::push), it builds a
    /// template that is known only at run time.
    ///
    /// ```
    /// let md = md_safe::Escaper::new(md_safe::Target::Github);
    /// let mut page = md.trusted("# ");
    /// page.push("<b>");
    /// assert_eq!(page.render().unwrap(), r"# \<b>");
    /// ```
    pub fn trusted(self, markdown: &str) -> Markdown {
        self.fragment(|page| page.push_text(markdown))
    }

    /// The items, with `separator` between them. That is Markdown of your own.
    ///
    /// Among lines that are fragments, an empty item is a blank line of yours. In a list of plain
    /// values it is a value, and ends nothing that holds the others.
    pub fn join(self, separator: &str, items: impl IntoIterator<Item = impl Value>) -> Markdown {
        let items = Vec::from_iter(items);
        let is_layout = separator.contains('\n')
            && separator.bytes().all(|it| b" >\r\n".contains(&it))
            && items.iter().any(|it| it.is_markup());
        self.fragment(|page| {
            for (index, item) in items.iter().enumerate() {
                page.push_text(if index > 0 { separator } else { "" });
                if !(is_layout && item.is_absent()) {
                    item.append_to(page, self);
                }
            }
        })
    }

    /// A title or a commit subject, for a template. It keeps what [`inline`](Self::inline) does.
    pub fn title(self, value: &str) -> Markdown {
        self.fragment(|page| page.push_value(Kind::Title, value))
    }

    /// Plain text whose line breaks show on the page, in a cell too.
    ///
    /// ```
    /// let md = md_safe::Escaper::new(md_safe::Target::Github);
    /// let row = md_safe::markdown!(md, "| {} |", md.lines("a\nb"));
    /// assert_eq!(row.to_string(), "| a<br>b |");
    /// ```
    pub fn lines(self, value: &str) -> Markdown {
        self.fragment(|page| page.push_value(Kind::Lines, value))
    }

    /// Text that is Markdown on purpose, such as an issue's body.
    ///
    /// It keeps its lists, code, emphasis and links. What would fetch, notify or act on the target
    /// is disarmed, what is open is closed, and it stays in the container where it is put.
    ///
    /// ```
    /// let md = md_safe::Escaper::new(md_safe::Target::Github);
    /// let body = md.markdown("*See* ![a](/a)\n\n~~~\nlog");
    /// let page = md_safe::markdown!(md, "> {body}\n");
    /// assert_eq!(page.to_string(), "> *See* &#33;[a](/a)\n>\n> ~~~\n> log\n> ~~~\n");
    /// ```
    #[cfg(feature = "disarm")]
    pub fn markdown(self, body: &str) -> Markdown {
        self.fragment(|page| page.push_value(Kind::Body, body))
    }

    /// `value` as a string that any template engine can carry to [`finish`](Self::finish).
    ///
    /// A mark holds its value, with letters and digits as they are and all else encoded. So no value
    /// can end or forge one, and trimming, indenting or escaping for HTML leaves it whole.
    ///
    /// ```
    /// let md = md_safe::Escaper::new(md_safe::Target::Github);
    /// let marked = format!("| `{}` |", md.mark("a|b"));
    /// assert_eq!(md.finish(&marked)?.render()?, r"| `a\|b` |");
    /// # Ok::<(), md_safe::Error>(())
    /// ```
    pub fn mark(self, value: impl Value) -> String {
        mark::write(&self.fragment(|page| value.append_to(page, self)).page)
    }

    /// The template that `page` spells. Whatever is not in a [mark](Self::mark) is trusted.
    ///
    /// # Errors
    ///
    /// [`Error::DamagedMark`] if something cut a mark.
    pub fn finish(self, page: &str) -> Result<Markdown, Error> {
        let (page, site) = (mark::read(page)?, self.site);
        Ok(Markdown { page, site })
    }

    fn fragment(self, fill: impl FnOnce(&mut Page)) -> Markdown {
        let (mut page, site) = (Page::with_capacity(32, 3), self.site);
        fill(&mut page);
        Markdown { page, site }
    }
}
