//! Loads each player for every variant, or leaves it out of all.

use std::collections::HashSet;

use anyhow::{Error, Result, bail};

use crate::experiment::record::{LeftOut, Pairing};
use crate::experiment::settings::{Combination, Entry, Place};
use crate::experiment::{Listener, Settings};
use crate::play::{Entrant, Keys, Loader, PlayerSpec, name_players};
use crate::script::ScriptError;

/// One player as it is in each variant, or why it cannot play.
type Loaded = Result<Vec<Entrant>>;

pub struct Roster {
    /// Each variant's players.
    pub entrants: Vec<Vec<Entrant>>,
    pub left_out: Vec<LeftOut>,
    pub loader: Loader,
}

impl Roster {
    pub fn new(
        settings: &Settings,
        combinations: &[Combination],
        listener: &dyn Listener,
    ) -> Result<Self> {
        let mut loader =
            Loader::new(combinations[0].rules, Keys::default(), settings.backend, settings.venue);
        loader.human_interface.clone_from(&settings.human_interface);
        let loaded: Vec<_> = (0..settings.players.len())
            .map(|player| load(&mut loader, player, combinations))
            .collect();
        let names = names(settings, &loaded)?;
        check(settings, &loaded)?;
        let mut roster =
            Self { entrants: vec![Vec::new(); combinations.len()], left_out: Vec::new(), loader };
        for ((player, name), entry) in loaded.into_iter().zip(names).zip(&settings.players) {
            match player {
                Ok(entrants) => roster.add(entrants, &name, listener),
                Err(error) => roster.leave_out(entry, name, &error, listener),
            }
        }
        Ok(roster)
    }

    fn add(&mut self, entrants: Vec<Entrant>, name: &str, listener: &dyn Listener) {
        let mut said = HashSet::new();
        for (variant, mut entrant) in self.entrants.iter_mut().zip(entrants) {
            let unsaid = entrant.warnings().into_iter().filter(|text| said.insert(text.clone()));
            unsaid.for_each(|warning| listener.warn(&warning));
            entrant.rename(name.into());
            variant.push(entrant);
        }
    }

    fn leave_out(&mut self, entry: &Entry, name: String, error: &Error, listener: &dyn Listener) {
        let whole = Place::default().describe(error);
        listener.warn(&format!("{name} is left out: {whole}"));
        let why = error.downcast_ref::<ScriptError>().map_or(whole, |e| e.summary().into());
        self.left_out.push(LeftOut { name, who: entry.spec.who.to_string(), why });
    }
}

/// Refuses to go on without the broken players, unless that was asked for and can be done.
fn check(settings: &Settings, loaded: &[Loaded]) -> Result<()> {
    let mut faults = Vec::new();
    for (player, entrants) in loaded.iter().enumerate() {
        if let Err(error) = entrants {
            faults.push(culprit(settings, player, error)?.describe(error));
        }
    }
    let (all, fit) = (faults.join("\n\nerror: "), loaded.len() - faults.len());
    let lacks_hero = settings.pairing == Pairing::Gauntlet && loaded[0].is_err();
    match settings.skip_broken {
        _ if faults.is_empty() => Ok(()),
        true if fit < 2 => bail!("{all}\n\nThat leaves fewer than two players."),
        true if lacks_hero => bail!("{all}\n\nA gauntlet cannot leave out its first player."),
        true => Ok(()),
        false if fit < 2 || lacks_hero => bail!("{all}"),
        false => bail!(
            "{all}\n\nTo play the other {fit} anyway, give --skip-broken, or skip_broken = true."
        ),
    }
}

/// Variants that agree about a player share its compiled code.
fn load(loader: &mut Loader, player: usize, combinations: &[Combination]) -> Loaded {
    let mut entrants: Vec<Entrant> = Vec::new();
    for Combination { rules, search, players, .. } in combinations {
        let spec = &players[player];
        (loader.rules, loader.common) = (*rules, search.clone());
        let keys = loader.keys_for(spec);
        let mut earlier = entrants
            .iter()
            .zip(combinations)
            .filter(|(_, other)| other.rules == *rules)
            .map(|(e, _)| e);
        let loaded = earlier.clone().find_map(Entrant::script);
        let entrant = match (earlier.find(|entrant| *entrant.keys() == keys), loaded) {
            (Some(same), _) => same.clone(),
            (None, Some(script)) => loader.load_with_script(spec, script)?,
            (None, None) => loader.load(spec)?,
        };
        entrants.push(entrant);
    }
    Ok(entrants)
}

/// A default name leaves out the keys that are swept, which would be wrong in most variants.
fn names(settings: &Settings, loaded: &[Loaded]) -> Result<Vec<String>> {
    let mut specs: Vec<_> = settings.players.iter().map(|entry| entry.spec.clone()).collect();
    for (axis, owner) in settings.sweep.iter().zip(settings.swept_players()?) {
        let Some(PlayerSpec { keys, .. }) = owner.map(|player| &mut specs[player]) else {
            continue;
        };
        let words = keys.words();
        *keys = Keys { name: keys.name.take(), ..Keys::default() };
        for (key, value) in words.iter().filter_map(|word| word.split_once('=')) {
            if key != axis.key() {
                keys.set(key, value)?;
            }
        }
    }
    let given = loaded.iter().map(|player| player.as_ref().ok()?[0].given_name());
    name_players(&specs.iter().zip(given).collect::<Vec<_>>())
}

/// The line that sets the parameter that an error speaks of, or else the player's own.
fn culprit(settings: &Settings, player: usize, error: &Error) -> Result<Place> {
    let Entry { place, parameter_places, .. } = &settings.players[player];
    let axes = settings.sweep.iter().zip(settings.swept_players()?);
    let swept = axes.filter(|&(_, owner)| owner == Some(player)).map(|(a, _)| (a.key(), &a.place));
    let set = parameter_places.iter().map(|(key, place)| (key.as_str(), place));
    let message = format!("{error:#}");
    let named =
        swept.chain(set).filter_map(|(key, at)| Some((message.find(&format!("`{key}`"))?, at)));
    Ok(named.min_by_key(|&(offset, _)| offset).map_or(place, |(_, place)| place).clone())
}
