//! Loads each player for every variant, or leaves it out of all.

use std::collections::HashSet;
use std::fmt;

use anyhow::{Error, Result, anyhow, bail};
use plylab_common::text::{Diagnostic, grouped, summary_of};
use plylab_engine::endgames::EndgameError;
use plylab_play::confine::CannotConfine;
use plylab_play::{Entrant, Host, Keys, Loader, Unnamed, name_players};
use plylab_script::Thoroughness;
use rayon::prelude::*;

use super::loading::{Loaded, Loading};
use crate::record::{LeftOut, PairingSystem};
use crate::settings::{Combination, Place, PlayerEntry};
use crate::{Listener, Runner, Settings};

/// With more players than this, each gets only a brief trial: a full one can take as long as
/// hundreds of its games. `check` always makes the full one.
const FULLY_TRIED: usize = 10;
/// Fewer players than this load too quickly to need announcing.
const MANY: usize = 100;

pub struct Lineup {
    /// Each variant's players.
    pub entrants: Vec<Vec<Entrant>>,
    pub left_out: Vec<LeftOut>,
    pub loader: Loader,
}

impl Lineup {
    pub fn new(
        settings: &Settings,
        combinations: &[Combination],
        host: &Host,
        runner: &Runner,
        listener: &dyn Listener,
    ) -> Result<Self> {
        let mut loader = Loader::new(
            host,
            combinations[0].rules,
            Keys::default(),
            settings.backend,
            settings.venue,
        );
        loader.human_interface.clone_from(&settings.human_interface);
        if settings.players.len() >= MANY {
            listener.note(&format!("Loading {} players.", grouped(settings.players.len() as u64)));
        }
        let class = &settings.whole_class();
        loader.policy.trust = settings.trust;
        loader.policy.set_class(class, &settings.private_files());
        if let Some(note) = loader.policy.note() {
            listener.note(note);
        }
        let loaded =
            Loading { settings, combinations, class, listener }.all(&mut loader, runner)?;
        let owners = settings.swept_players()?;
        let names = names(settings, &owners, &loaded)?;
        let loaded = check(settings, &owners, &names, loaded)?;
        let trials = runner.install(|| warnings_from_trials(&loaded));
        let mut roster =
            Self { entrants: vec![Vec::new(); combinations.len()], left_out: Vec::new(), loader };
        let players = loaded.into_iter().zip(names).zip(trials).zip(&settings.players);
        // One file may play under many names, as under `ablate`, but each fault in it is said once.
        let mut said = HashSet::new();
        for (((player, name), from_trials), entry) in players {
            let from_loading = player.iter().flatten().flat_map(Entrant::warnings);
            for warning in from_trials.into_iter().chain(from_loading) {
                if said.insert((entry.spec.who.to_string(), warning.clone())) {
                    listener.warn(&with_owner(&name, warning));
                }
            }
            match player {
                Ok(entrants) => roster.add(entrants, &name),
                Err(error) => roster.leave_out(entry, name, &error),
            }
        }
        match &roster.left_out[..] {
            [] => {}
            // Each is a student's zero, with its reason.
            _ if settings.grading().is_some() => {}
            [only] if class.is_empty() => {
                listener.warn_unrecorded(&format!("{} is left out: {}", only.name, only.in_full()));
            }
            // The summary has a line for each.
            all => listener.note(&format!(
                "Leaving out {} of the {} players; the results say why.",
                all.len(),
                settings.players.len()
            )),
        }
        Ok(roster)
    }

    fn add(&mut self, entrants: Vec<Entrant>, name: &str) {
        for (variant, mut entrant) in self.entrants.iter_mut().zip(entrants) {
            entrant.rename(name.into());
            variant.push(entrant);
        }
    }

    fn leave_out(&mut self, entry: &PlayerEntry, name: String, error: &Error) {
        self.left_out.push(LeftOut {
            name,
            who: entry.spec.who.to_string(),
            why: in_brief(error),
            error: Some(format!("{error:#}")),
        });
    }
}

fn in_brief(error: &Error) -> String {
    summary_of(error).lines().take(1).collect()
}

fn warnings_from_trials(loaded: &[Loaded]) -> Vec<Vec<String>> {
    let thoroughness =
        if loaded.len() > FULLY_TRIED { Thoroughness::Brief } else { Thoroughness::Full };
    let warnings = |player: &Loaded| match player {
        Ok(entrants) => entrants[0].warnings_from_trials(thoroughness),
        Err(_) => Vec::new(),
    };
    loaded.par_iter().map(warnings).collect()
}

/// Names the player in a warning. The file name that it begins with may not be enough, since every
/// entry of a class can have the same one.
fn with_owner(name: &str, warning: String) -> String {
    let stem = name.split(' ').next().unwrap_or(name);
    if warning.starts_with(&format!("{stem}.")) { warning } else { format!("{name}: {warning}") }
}

/// The players that are broken, and why the others do not play without them.
#[derive(Debug, thiserror::Error)]
struct BrokenPlayers {
    errors: Vec<Error>,
    advice: Option<String>,
}

impl fmt::Display for BrokenPlayers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut errors: Vec<_> = self.errors.iter().map(|error| format!("{error:#}")).collect();
        // A setting that all the players share breaks each in the same way.
        errors.dedup();
        f.write_str(&errors.join("\n\nerror: "))?;
        self.advice.iter().try_for_each(|advice| write!(f, "\n\n{advice}"))
    }
}

/// Refuses to go on without the broken players, unless that was asked for and can be done.
fn check(
    settings: &Settings,
    owners: &[Option<usize>],
    names: &[String],
    loaded: Vec<Loaded>,
) -> Result<Vec<Loaded>> {
    if let Some(grading) = settings.grading() {
        return check_graded(settings, grading.targets.len(), loaded);
    }
    let fit = loaded.iter().filter(|player| player.is_ok()).count();
    let lacks_first = settings.pairing == PairingSystem::Gauntlet && loaded[0].is_err();
    // An export always has some broken entries, and each is its own student's loss alone.
    let is_expected = |(player, entry): (&Loaded, &PlayerEntry)| {
        player.is_ok() || settings.class.is_from_export(&entry.spec.who)
    };
    let skips = settings.skip_broken || loaded.iter().zip(&settings.players).all(is_expected);
    let advice = match skips {
        _ if fit == loaded.len() => return Ok(loaded),
        true if fit < 2 => Some("That leaves fewer than two players.".into()),
        true if lacks_first => Some("A gauntlet cannot leave out its first player.".into()),
        true => return Ok(loaded),
        false if fit < 2 || lacks_first || !settings.plays_games() => None,
        false => Some(format!(
            "To play the other {fit} anyway, give --skip-broken, or skip_broken = true."
        )),
    };
    let (mut errors, mut students) = (Vec::new(), Vec::new());
    let mut first_students_place = None;
    for (player, loaded) in loaded.into_iter().enumerate() {
        let Err(error) = loaded else { continue };
        let place = culprit(settings, owners, player, &error);
        if settings.class.has(&settings.players[player].spec.who) {
            first_students_place.get_or_insert(place);
            students.push(format!("{}: {}", names[player], in_brief(&error)));
        } else {
            errors.push(place.locate(error));
        }
    }
    if let Some(place) = first_students_place {
        let students = students.join("\n  ");
        errors.push(place.locate(anyhow!(
            "some entries cannot play; `plylab check` has the details:\n  {students}"
        )));
    }
    bail!(BrokenPlayers { errors, advice })
}

/// Under a rubric, no opponent may be broken. Any entry may be, but only through its own fault.
fn check_graded(settings: &Settings, count: usize, mut loaded: Vec<Loaded>) -> Result<Vec<Loaded>> {
    if loaded[..count].iter().all(Result::is_ok) {
        let blameless = loaded.iter().position(|it| it.as_ref().is_err_and(is_instructors_fault));
        if let Some(error) = blameless.and_then(|player| loaded.swap_remove(player).err()) {
            return Err(error.context(
                "nobody is graded, since an entry cannot play through no fault of its own",
            ));
        }
        return Ok(loaded);
    }
    let errors = loaded.drain(..count).enumerate().filter_map(|(player, loaded)| {
        loaded.err().map(|error| culprit(settings, &[], player, &error).locate(error))
    });
    let advice = "Nobody is graded until every opponent can play.";
    bail!(BrokenPlayers { errors: errors.collect(), advice: Some(advice.into()) })
}

/// An entry has no keys of its own, so an error about one lies in the rubric.
fn is_instructors_fault(error: &Error) -> bool {
    error.chain().any(|cause| {
        cause.is::<CannotConfine>()
            || cause.is::<EndgameError>()
            || cause.downcast_ref::<Diagnostic>().is_some_and(|fault| fault.key.is_some())
    })
}

fn names(settings: &Settings, owners: &[Option<usize>], loaded: &[Loaded]) -> Result<Vec<String>> {
    let given = loaded.iter().map(|player| player.as_ref().ok()?[0].given_name());
    let entries = settings.players.iter().zip(given);
    let mut players: Vec<_> =
        entries.map(|(entry, given)| Unnamed::new(&entry.spec, given)).collect();
    for (axis, owner) in settings.sweep.iter().zip(owners) {
        owner.iter().for_each(|&owner| players[owner].swept.push(axis.key()));
    }
    name_players(&players)
}

/// The line that sets the key that an error is about, or else the player's own.
fn culprit<'a>(
    settings: &'a Settings,
    owners: &[Option<usize>],
    player: usize,
    error: &Error,
) -> &'a Place {
    let PlayerEntry { place, parameter_places, .. } = &settings.players[player];
    let key = error.downcast_ref::<Diagnostic>().and_then(|error| error.key.as_deref());
    let mut axes = settings.sweep.iter().zip(owners);
    let swept = axes.find(|&(axis, &owner)| owner == Some(player) && Some(axis.key()) == key);
    swept.map(|(axis, _)| &axis.place).or_else(|| parameter_places.get(key?)).unwrap_or(place)
}
