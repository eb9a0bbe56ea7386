//! Finds the script that a player names, and the parameters that its keys set.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use plylab_common::text::{Diagnostic, closest, did_you_mean};
use plylab_engine::rules::Rules;
use plylab_script::{Backend, Heuristic, Library, Script, Setup, Source};

use super::bots::{has_ending, has_java_player};
use super::intake::check_playable;
use super::remote::as_exec_player;
use super::{Keys, OnError, PlayerSpec, Who};

pub fn load_script(who: &Who, rules: &Rules, library: Library) -> Result<Script> {
    let loaded =
        find_source(who, rules, library).and_then(|source| Ok(Script::load(source, rules)?));
    match who {
        Who::File(path) if loaded.is_err() && has_ending(path, "jar") && has_java_player(path) => {
            bail!("`{who}` is a Java bot; to play it, give java:{who}")
        }
        Who::File(path) if loaded.is_err() && has_ending(path, "java") && has_java_player(path) => {
            bail!(
                "`{who}` is a Java bot; to play it, give java:{who}, \
                 or java:FOLDER if it uses other files"
            )
        }
        Who::File(path)
            if loaded.is_err()
                && let Some(player) = as_exec_player(path) =>
        {
            bail!("`{who}` is a program, not a Rhai script; to play it as a bot, give {player}")
        }
        _ => loaded,
    }
}

/// A player's script with its parameters, for a command that does not search.
pub fn load_heuristic(
    player: &PlayerSpec,
    rules: &Rules,
    backend: Backend,
    library: Library,
) -> Result<Heuristic> {
    let script = load_script(&player.who, rules, library)?;
    heuristic_of(&script, &player.keys.for_script(&script), rules, backend, library)
}

pub fn heuristic_of(
    script: &Script,
    keys: &Keys,
    rules: &Rules,
    backend: Backend,
    library: Library,
) -> Result<Heuristic> {
    let mut setup = setup_for(script, keys, backend)?;
    if keys.on_error == Some(OnError::Example) {
        setup.stand_in = Some(library.named(rules.kind(), "example")?.source());
    }
    let heuristic = Heuristic::new(script, rules, &setup)
        .map_err(|error| library.refusal(script.source(), rules, &error).unwrap_or(error))?;
    keys.without.iter().try_for_each(|term| check_term(&heuristic, term))?;
    Ok(heuristic)
}

fn find_source(who: &Who, rules: &Rules, library: Library) -> Result<Source> {
    who.folder(Path::new(""), library).iter().try_for_each(|folder| check_playable(folder))?;
    match who {
        Who::File(path) => check_playable(path).and_then(|()| Ok(Source::read(path)?)),
        Who::Shipped(name) if Path::new(&format!("{name}.rhai")).is_file() => {
            let hint = |error| anyhow::anyhow!("{error}; did you mean `{name}.rhai`?");
            Ok(library.named(rules.kind(), name).map_err(hint)?.source())
        }
        Who::Shipped(name) => Ok(library.named(rules.kind(), name)?.source()),
        Who::NoEntry { why, .. } => bail!("{why}"),
        Who::Mcts => bail!(Who::MCTS_HAS_NO_HEURISTIC),
        other => {
            bail!("`{other}` is not a script; give a .rhai or .java file or a shipped heuristic")
        }
    }
}

/// The parameters that `keys` override, for [`Heuristic::new`] to check.
pub fn setup_for(script: &Script, keys: &Keys, backend: Backend) -> Result<Setup> {
    for name in keys.parameters.keys().filter(|name| script.parameter(name).is_none()) {
        if let Some(why) = Keys::why_not_a_key(name, keys.parameters[name]) {
            bail!(Diagnostic::error(why).about_key(name));
        }
        let known = script.parameters().iter().map(|parameter| parameter.name.as_str());
        if !known.clone().any(|known| known == name)
            && let Some(key) =
                closest(name, known.chain(Keys::NAMES)).filter(|near| Keys::NAMES.contains(near))
        {
            let slip = "is neither a player key nor a parameter; did you mean";
            bail!(Diagnostic::error(format!("`{name}` {slip} `{key}`?")).about_key(name));
        }
    }
    Ok(Setup {
        parameters: keys.parameters.clone().into_iter().collect(),
        backend,
        switched_off: keys.without.clone(),
        stand_in: None,
    })
}

/// A script's terms: those that it names outright, and any whose names it builds as it runs.
pub fn terms_of(heuristic: &Heuristic) -> Vec<String> {
    let mut names = heuristic.script().term_names();
    for (position, ply) in heuristic.rules().random_positions(1).step_by(5).take(200) {
        let Ok(explained) = heuristic.explain(&position, ply, position.turn) else { continue };
        for (name, _) in explained.terms {
            if !names.contains(&name) {
                names.push(name);
            }
        }
    }
    names
}

fn check_term(heuristic: &Heuristic, term: &str) -> Result<()> {
    let mut terms = heuristic.script().term_names();
    if !terms.iter().any(|name| name == term) {
        terms = terms_of(heuristic);
    }
    let (script, hint) = (heuristic.script().source().label(), did_you_mean(term, &terms));
    ensure!(terms.iter().any(|name| name == term), "{script} has no term `{term}`{hint}");
    Ok(())
}
