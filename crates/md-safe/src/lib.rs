//! Write untrusted text into Markdown so that it stays text.
