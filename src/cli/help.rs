//! `plylab --help`, with the commands grouped by what the user wants to do.

use clap::Command;
use plylab_lab::jobs::{JobRequest, Purpose};

struct Group {
    heading: &'static str,
    /// The jobs of this purpose come first.
    purpose: Option<Purpose>,
    others: &'static [&'static str],
}

const GROUPS: [Group; 6] = [
    Group { heading: "Start here", purpose: None, others: &["lab", "init", "list", "port"] },
    Group {
        heading: "See what a heuristic does",
        purpose: None,
        others: &["check", "eval", "search", "play", "replay"],
    },
    Group { heading: "Compare heuristics", purpose: Some(Purpose::Compare), others: &[] },
    Group { heading: "Improve one", purpose: Some(Purpose::Improve), others: &[] },
    Group {
        heading: "Grade a class, or hold a competition",
        purpose: Some(Purpose::Compete),
        others: &["bot"],
    },
    Group {
        heading: "Test and set up plylab",
        purpose: None,
        others: &["moves", "perft", "bench", "completions"],
    },
];

impl Group {
    fn names(&self) -> impl Iterator<Item = &'static str> {
        let jobs = JobRequest::ALL.iter().filter(|(_, purpose)| Some(*purpose) == self.purpose);
        jobs.map(|(name, _)| name).chain(self.others).copied()
    }
}

/// Every command, in the order listed.
pub fn command_names() -> Vec<&'static str> {
    GROUPS.iter().flat_map(|group| group.names()).collect()
}

/// clap has only one heading for all commands, so the list is written into its template.
pub fn grouped(command: Command) -> Command {
    let header = command.get_styles().get_header();
    let width = command.get_subcommands().map(|each| each.get_name().len()).max().unwrap_or(0);
    let group = |group @ Group { heading, .. }: Group| {
        let literal = command.get_styles().get_literal();
        let lines = group.names().filter_map(|name| {
            let about = command.find_subcommand(name)?.get_about()?;
            Some(format!("  {literal}{name:width$}{literal:#}  {about}\n"))
        });
        format!("{header}{heading}:{header:#}\n{}\n", lines.collect::<String>())
    };
    let (groups, options) = (GROUPS.map(group).concat(), format!("{header}Options:{header:#}"));
    command.help_template(format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{groups}{options}\n{{options}}{{after-help}}"
    ))
}

#[test]
fn every_command_is_in_one_group() {
    for command in super::definition().get_subcommands() {
        let groups =
            GROUPS.iter().filter(|group| group.names().any(|name| name == command.get_name()));
        assert_eq!(groups.count(), 1, "{}", command.get_name());
    }
}

#[test]
fn no_two_flags_of_a_command_clash() {
    let mut definition = super::definition();
    definition.build();
    for command in definition.get_subcommands() {
        let mut names = std::collections::HashSet::new();
        for flag in command.get_arguments().filter_map(|arg| arg.get_long()) {
            assert!(names.insert(flag), "{} --{flag}", command.get_name());
        }
    }
}
