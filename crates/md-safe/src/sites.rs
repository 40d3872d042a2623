//! A site is one file or folder here, and one variant of `Target`.

pub(crate) mod any;
pub(crate) mod discord;
pub(crate) mod github;
pub(crate) mod gitlab;
pub(crate) mod mattermost;
pub(crate) mod mdx;
pub(crate) mod model;
pub(crate) mod slack;
pub(crate) mod telegram;
