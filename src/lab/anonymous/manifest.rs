//! The manifest of an anonymous report. It has only the fields that are named here.

use plylab_experiment::record::{
    EntryStatus, FORMAT, Grading, JobRecord, LeftOut, Manifest, OpeningList, PairingSystem,
    PlayerRecord, StudentRecord, Variant,
};
use plylab_play::Who;
use plylab_script::Library;

use super::aliases::AliasOwner;
use super::sweep::{PublicSweep, public_keys};

const TITLE: &str = "Results";
const NOT_LOADED: &str = "it could not be loaded";
/// Any other source of openings is a file's name.
const OPENING_SOURCES: [&str; 4] = ["auto", "ballots", "start", "endgames"];

/// Those who need an alias: a graded class, or else the players that are not plylab's own and
/// then those left out.
pub fn people(manifest: &Manifest, library: Library) -> Vec<AliasOwner> {
    if let Some(grading) = manifest.grading() {
        return grading
            .students
            .iter()
            .map(|it| AliasOwner::new(&it.name, it.id.as_deref()))
            .collect();
    }
    let players = manifest.variants[0].players.iter().filter(|it| !is_public(it, library));
    let names = players.map(|it| &it.name).chain(manifest.left_out.iter().map(|it| &it.name));
    names.map(|name| AliasOwner::new(name, None)).collect()
}

/// The new names of the players, and of those left out.
fn new_names(real: &Manifest, aliases: &[String], library: Library) -> [Vec<String>; 2] {
    let players = real.variants[0].players.iter();
    let public = players.map(|player| is_public(player, library).then(|| player.name.clone()));
    let mut aliases = aliases.iter().cloned();
    let Some(grading) = real.grading() else {
        let names = public.filter_map(|name| name.or_else(|| aliases.next())).collect();
        return [names, aliases.collect()];
    };
    let numbered = |(number, name): (u32, Option<_>)| name.unwrap_or(format!("Opponent {number}"));
    let mut names: Vec<_> = (1..).zip(public).map(numbered).collect();
    for (student, alias) in grading.students.iter().zip(aliases) {
        if let Some(player) = student.player() {
            names[player] = alias;
        }
    }
    [names, Vec::new()]
}

pub struct Disguise {
    pub manifest: Manifest,
    /// Each player's place in that manifest, by its place in the real one.
    pub places: Vec<usize>,
}

impl Disguise {
    /// `aliases` are those of [`people`].
    pub fn new(real: &Manifest, aliases: &[String], library: Library) -> Self {
        let [names, mut left_out] = new_names(real, aliases, library);
        left_out.sort();

        // A class is listed by name, so it is listed again by alias.
        let mut order = Vec::from_iter(0..names.len());
        // A gauntlet and a sequential test are about their first player.
        let leaders = match real.grading() {
            Some(grading) => grading.targets.len(),
            None => usize::from(real.pairing == PairingSystem::Gauntlet || real.sprt.is_some()),
        };
        order[leaders..].sort_by_key(|&player| &names[player]);
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &player)| places[player] = place);

        let sweep = PublicSweep::new(real, &names);
        let variant = |variant: &Variant| {
            let player = |&it: &usize| player(&variant.players[it], &names[it], library);
            let (name, values) = sweep.variant(variant);
            let players = order.iter().map(player).collect();
            Variant { name, values, rules: variant.rules, openings: openings(variant), players }
        };
        let entry =
            |name| LeftOut { name, who: String::new(), why: NOT_LOADED.into(), error: None };
        let manifest = Manifest {
            format: FORMAT,
            version: real.version.clone(),
            title: TITLE.into(),
            seed: real.seed,
            games: real.games,
            pairing: real.pairing,
            sprt: real.sprt,
            shard: None,
            variants: real.variants.iter().map(variant).collect(),
            sweep: sweep.axes(),
            left_out: left_out.into_iter().map(entry).collect(),
            warnings: Vec::new(),
            job: real.grading().map(|real| JobRecord::Grade(grading(real, aliases, &places))),
            request: None,
        };
        Self { manifest, places }
    }
}

/// Who was late, and whose programs are alike, is not published even under an alias.
fn grading(real: &Grading, aliases: &[String], places: &[usize]) -> Grading {
    let student = |(real, alias): (&StudentRecord, &String)| {
        let status = match real.status {
            EntryStatus::Plays { player } => EntryStatus::Plays { player: places[player] },
            EntryStatus::Broken { cause, .. } => {
                EntryStatus::Broken { cause, why: NOT_LOADED.into(), error: String::new() }
            }
            EntryStatus::NothingSent => EntryStatus::NothingSent,
            EntryStatus::Withheld => EntryStatus::Withheld,
        };
        StudentRecord { name: alias.clone(), status, ..StudentRecord::default() }
    };
    let mut students: Vec<_> = real.students.iter().zip(aliases).map(student).collect();
    students.sort_by(|one, other| one.name.cmp(&other.name));
    let (first_games, targets) = (real.first_games, real.targets.clone());
    Grading { first_games, targets, students, ..Grading::default() }
}

fn player(real: &PlayerRecord, name: &str, library: Library) -> PlayerRecord {
    PlayerRecord {
        name: name.into(),
        who: if is_public(real, library) { real.who.clone() } else { String::new() },
        keys: public_keys(&real.keys),
        parameters: Default::default(),
        script: None,
        bot: None,
        fingerprint: None,
    }
}

fn openings(Variant { openings, .. }: &Variant) -> OpeningList {
    let source = OPENING_SOURCES.into_iter().find(|source| *source == openings.source);
    OpeningList {
        source: source.unwrap_or("a file").into(),
        fen: openings.fen.clone(),
        are_won: openings.are_won,
        count: openings.count,
        available: openings.available,
        sha256: String::new(),
    }
}

/// Whether it comes with plylab, and its name says no more than that and how it searches.
fn is_public(PlayerRecord { name, who, keys, .. }: &PlayerRecord, library: Library) -> bool {
    let is_ours = library.has(who)
        || [Who::Random, Who::Perfect, Who::Mcts].map(|it| it.to_string()).contains(who);
    let mut words = name.split(' ');
    is_ours
        && words.next() == Some(who)
        && words.all(|word| public_keys(keys).words().iter().any(|key| key == word))
}
