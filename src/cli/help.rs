//! `plylab --help`, with the commands grouped by what the user wants to do.

use clap::Command;

const GROUPS: [(&str, &[&str]); 6] = [
    ("Start here", &["lab", "init", "list", "port"]),
    ("See what a heuristic does", &["check", "eval", "search", "play", "replay"]),
    ("Compare heuristics", &["match", "run", "report", "merge"]),
    ("Improve one", &["analyse", "advise", "ablate", "tune", "train"]),
    ("Hold or enter a competition", &["referee", "bot"]),
    ("Test and set up plylab", &["moves", "perft", "bench", "completions"]),
];

/// clap has only one heading for all commands, so the list is written into its template.
pub fn grouped(command: Command) -> Command {
    let header = command.get_styles().get_header();
    let width = command.get_subcommands().map(|each| each.get_name().len()).max().unwrap_or(0);
    let group = |(heading, names): (&str, &[&str])| {
        let literal = command.get_styles().get_literal();
        let lines = names.iter().filter_map(|name| {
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
    for command in <super::Cli as clap::CommandFactory>::command().get_subcommands() {
        let groups = GROUPS.iter().filter(|(_, names)| names.contains(&command.get_name()));
        assert_eq!(groups.count(), 1, "{}", command.get_name());
    }
}
