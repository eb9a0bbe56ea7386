//! A plan as its record will state it.

use std::path::Path;
use std::sync::Arc;

use plylab_common::text::{Digest, escape};
use plylab_play::{Config, Entrant, Keys, Searcher, Venue};
use plylab_script::{Backend, Source, is_weights, weights_beside};

use super::roster::Roster;
use crate::folder::Scripts;
use crate::record::{FORMAT, Manifest, OpeningList, PlayerRecord, ScriptCopy, Variant};
use crate::settings::{Combination, SweptKey};
use crate::{OpeningSource, Openings, Settings};

pub fn manifest(
    settings: &Settings,
    combinations: &[Combination],
    roster: &Roster,
    openings: &[Arc<Openings>],
) -> (Manifest, Scripts) {
    let mut scripts = Scripts::new();
    let mut variants = Vec::new();
    for ((combination, entrants), openings) in
        combinations.iter().zip(&roster.entrants).zip(openings)
    {
        let Combination { values, rules, .. } = combination;
        let swept =
            settings.sweep.iter().zip(values).map(|(axis, v)| format!("{}={v}", axis.name()));
        variants.push(Variant {
            name: swept.collect::<Vec<_>>().join(" "),
            values: values.clone(),
            rules: *rules,
            openings: OpeningList {
                source: settings.openings.to_string(),
                fen: settings.fen.as_ref().map(|_| rules.fen(openings.playout(0).start())),
                are_won: settings.openings == OpeningSource::Endgames,
                count: openings.count(),
                sha256: openings.sha256().into(),
            },
            players: entrants
                .iter()
                .map(|each| player(each, settings.venue, &mut scripts))
                .collect(),
        });
    }
    let manifest = Manifest {
        format: FORMAT,
        version: env!("CARGO_PKG_VERSION").into(),
        title: settings.title.clone(),
        seed: settings.seed,
        games: settings.games,
        pairing: settings.pairing,
        sprt: settings.sprt,
        shard: settings.shard,
        sweep: settings.sweep.iter().map(SweptKey::record).collect(),
        variants,
        left_out: roster.left_out.clone(),
        warnings: Vec::new(),
        job: settings.job.clone(),
        request: settings.request.clone(),
    };
    (manifest, scripts)
}

fn player(entrant: &Entrant, venue: Venue, scripts: &mut Scripts) -> PlayerRecord {
    let (who, Config { stated, trace, search, .. }) =
        (entrant.spec().who.to_string(), entrant.config());
    // A trace changes the default algorithm, and is not recorded itself.
    let algorithm = stated.algorithm.or(trace.as_ref().map(|_| search.algorithm));
    let script = entrant.searcher().map(|searcher| copy(searcher, entrant.name(), scripts));
    let program = script.as_ref().map_or(who.clone(), ScriptCopy::identity);
    // A traced or refereed game is played in order to be watched, so it is never carried over.
    let reusable = entrant.is_reproducible() && trace.is_none() && venue == Venue::Lab;
    let fingerprint = Digest::of(&format!("{program} {}", stated.words().join(" "))).hex();
    PlayerRecord {
        name: entrant.name().into(),
        keys: Keys { algorithm, parameters: Default::default(), ..stated.clone() },
        parameters: stated.parameters.clone(),
        fingerprint: reusable.then_some(fingerprint),
        who,
        script,
    }
}

/// Files a script under its player's name, with a number if another script has that.
fn copy(searcher: &Searcher, player: &str, scripts: &mut Scripts) -> ScriptCopy {
    let source = searcher.heuristic.script().source();
    let before_keys: Vec<_> = player.split(' ').take_while(|word| !word.contains('=')).collect();
    let stem = escape::file_name(&before_keys.join(" "));
    let mut stems =
        [stem.to_string()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
    let (file, files) =
        stems.find_map(|stem| lay_out(source, &stem, scripts)).expect("numbers never run out");
    scripts.extend(files);
    let compiled = searcher.heuristic.backend() == Backend::Compiled;
    ScriptCopy {
        file,
        sha256: Digest::of(source.bytes()).hex(),
        compiled,
        imports: source.import_digests(),
        weights: source.weights().map(|file| file.sha256.clone()),
    }
}

/// The main file's path and all the files, unless other files are there. A script with imports is
/// put in a folder, where the copy finds them. Some file systems ignore letter case.
fn lay_out(source: &Source, stem: &str, scripts: &Scripts) -> Option<(String, Scripts)> {
    let folder = source.imports().next().map_or(String::new(), |_| format!("{stem}/"));
    let main = format!("{folder}{stem}.{}", if source.is_java() { "java" } else { "rhai" });
    let mut files: Scripts = source
        .imports()
        .map(|file| (format!("{folder}{}", file.name), file.bytes.into()))
        .collect();
    if files.keys().any(|name| name.to_lowercase() == main.to_lowercase()) {
        return None;
    }
    files.insert(main.clone(), source.bytes().into());
    let beside = weights_beside(main.as_ref()).to_string_lossy().into_owned();
    files.extend(source.weights().map(|file| (beside, file.bytes.to_vec())));
    // Weights take the same place as their script.
    let top = |path: &str| {
        let top = Path::new(path.split('/').next().unwrap_or(path));
        let top = if is_weights(top) { top.with_extension("rhai") } else { top.into() };
        top.to_string_lossy().to_lowercase()
    };
    let place = top(&main);
    let mut there = scripts.iter().filter(|(path, _)| top(path) == place).peekable();
    (there.peek().is_none() || there.eq(&files)).then_some((main, files))
}
