//! Experiments: from settings to a schedule, to games, to a results folder.

pub mod record;
