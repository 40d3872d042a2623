//! Progress on stderr: a bar on a terminal, and lines anywhere else.

use std::sync::Arc;

use indicatif::{ProgressDrawTarget, ProgressStyle};

use crate::progress::{News, OnProgress, log_lines};

/// Dropping it clears the bar.
pub(super) struct ProgressBar(indicatif::ProgressBar);

impl ProgressBar {
    pub(super) fn start() -> Self {
        let style = ProgressStyle::with_template(
            "{spinner} Checking [{bar:30}] {pos}/{len} formatters, {elapsed}, {wide_msg}",
        );
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = indicatif::ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr());
        Self(bar.with_style(style.progress_chars("=> ")))
    }

    pub(super) fn on_progress(&self) -> OnProgress {
        if self.0.is_hidden() {
            return log_lines();
        }
        let (bar, news) = (self.0.clone(), News::default());
        Arc::new(move |progress| {
            news.lines(&progress)
                .iter()
                .for_each(|line| bar.println(line.trim_end()));
            bar.update(|state| {
                state.set_len(progress.formatters as u64);
                state.set_pos(progress.finished as u64);
            });
            bar.set_message(progress.work_in_words());
        })
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
