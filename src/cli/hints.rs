//! Advice to add to clap's refusal of a command line.

use clap::error::{ContextKind, ContextValue, Error, ErrorKind};
use clap::{Arg, Command};
use plylab_common::text::closest;
use plylab_lab::jobs::sweep_hint;

use super::{definition, help};

pub fn add_to(error: &mut Error) {
    if let Some(hint) = sweep_hint(error) {
        suggest(error, hint);
    } else if error.kind() == ErrorKind::UnknownArgument {
        name_owners(error);
    }
}

fn suggest(error: &mut Error, hint: String) {
    error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![hint.into()]));
}

/// Names the commands that have the flag which this one lacks.
fn name_owners(error: &mut Error) {
    let Some(flag) = error.get(ContextKind::InvalidArg).map(ToString::to_string) else { return };
    let owners = owners(&flag);
    let Some((last, others)) = owners.split_last() else { return };
    let list = match others {
        [] => format!("`{last}`"),
        _ => format!("`{}` and `{last}`", others.join("`, `")),
    };
    suggest(error, format!("`{flag}` belongs to {list}"));
    // clap's guess, which it also writes into the usage, stays only if the flag may be a slip for it.
    let guess = error.get(ContextKind::SuggestedArg).map(ToString::to_string);
    if let Some(guess) = guess
        && closest(flag.trim_start_matches('-'), [guess.trim_start_matches('-')]).is_none()
    {
        error.remove(ContextKind::SuggestedArg);
        error.remove(ContextKind::Usage);
    }
}

/// The commands that take a flag such as `--shard` or `-n`, in the order of `plylab --help`.
fn owners(flag: &str) -> Vec<&'static str> {
    let is_it = |arg: &Arg| {
        arg.get_long().is_some_and(|long| flag == format!("--{long}"))
            || arg.get_short().is_some_and(|short| flag == format!("-{short}"))
    };
    let has_it =
        |command: &Command| command.get_arguments().any(|arg| !arg.is_hide_set() && is_it(arg));
    let root = definition();
    let names = help::command_names().into_iter();
    names.filter(|&name| root.find_subcommand(name).is_some_and(has_it)).collect()
}
