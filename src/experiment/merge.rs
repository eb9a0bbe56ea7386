//! Joins the shards of a run into the folder that one run would have left.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use plylab_common::text::{grouped, is_same};

use super::Listener;
use super::folder::{Folder, Journal, Scripts};
use super::ledger::is_finished;
use super::record::{GAMES_FILE, GradebookCopy, Manifest, Record, ScriptCopy, Shard};

/// The most missing shards that are named one by one.
const NAMED: usize = 20;

/// Writes nothing unless the shards are all there, finished, and of one experiment.
pub fn merge<'a>(
    folders: &[PathBuf],
    out: &Path,
    listener: &'a dyn Listener,
) -> Result<Folder<'a>> {
    let shards = gather(folders, out)?;
    let mut seen = HashSet::new();
    let warnings = shards.iter().flat_map(|shard| &shard.manifest.warnings);
    let warnings = warnings.filter(|warning| seen.insert(*warning)).cloned().collect();
    let mut manifest = Manifest { shard: None, warnings, ..shards[0].manifest.clone() };
    if let Some(request) = &mut manifest.request {
        request.shift_remove("shard");
    }
    let scripts = scripts_of(&shards[0])?;
    let folder = Folder::claim(out, listener)?;
    let is_repeat = |stored: &Manifest| {
        folder.outputs().is_unedited(out.join(GAMES_FILE))
            && stored.shard.is_none()
            && stored.is_reproducible()
            && stored.difference(&manifest).is_none()
    };
    if folder.record()?.is_some_and(|stored| !is_repeat(&stored.manifest)) {
        listener
            .note(&format!("The earlier results are kept in {}.", folder.set_aside()?.display()));
    }
    folder.describe(&manifest, &scripts)?;
    let games = shards.iter().flat_map(Record::games_or_fault);
    Journal::begin(&folder, &manifest, games)?.finish(&|_| true)?;
    Ok(folder)
}

/// Opens the shards, naming everything that is wrong with them at once.
fn gather(folders: &[PathBuf], out: &Path) -> Result<Vec<Record>> {
    let mut faults = Vec::new();
    let mut note = |fault: anyhow::Error| faults.push(format!("\n  {fault:#}"));
    let opened: Vec<_> =
        folders.iter().filter_map(|folder| open(folder, out).map_err(&mut note).ok()).collect();
    let mut shards = BTreeMap::<u64, &Record>::new();
    if let Some(model) = commonest(&opened) {
        for candidate @ (record, shard) in &opened {
            let fits = belongs(candidate, model).and_then(|()| {
                let Some(twin) = shards.insert(shard.index, record) else {
                    return finished(record);
                };
                let [a, b] = [twin, record].map(|record| record.folder.display());
                bail!("{a} and {b} overlap: both are shard {shard}")
            });
            fits.unwrap_or_else(&mut note);
        }
        none_missing(&shards, model.1.count).unwrap_or_else(&mut note);
    }
    ensure!(faults.is_empty() && !shards.is_empty(), "cannot merge:{}", faults.concat());
    Ok(shards.into_values().cloned().collect())
}

type Opened = (Record, Shard);

fn open(folder: &Path, out: &Path) -> Result<Opened> {
    let (record, name) = (Record::open(folder)?, folder.display());
    ensure!(!is_same(folder, out), "{name} cannot also be --out");
    let shard = record.manifest.shard;
    Ok((record, shard.with_context(|| format!("{name} is a whole run, not a shard"))?))
}

/// A shard of the experiment that most shards belong to. Any that differs from it gets the error.
fn commonest(opened: &[Opened]) -> Option<&Opened> {
    let mut groups: Vec<(&Opened, usize)> = Vec::new();
    for candidate in opened {
        match groups.iter_mut().find(|(model, _)| belongs(candidate, model).is_ok()) {
            Some((_, members)) => *members += 1,
            None => groups.push((candidate, 1)),
        }
    }
    groups.into_iter().rev().max_by_key(|&(_, members)| members).map(|(model, _)| model)
}

fn belongs((record, shard): &Opened, (model, model_shard): &Opened) -> Result<()> {
    let [name, model_name] = [record, model].map(|record| record.folder.display());
    if let Some(what) = model.manifest.difference(&record.manifest) {
        bail!("{name} is foreign, from another experiment than {model_name}: {what} differs");
    }
    ensure!(
        shard.count == model_shard.count,
        "{name} is shard {shard} and {model_name} is shard {model_shard}: \
         shards of different splits overlap"
    );
    Ok(())
}

fn finished(shard: &Record) -> Result<()> {
    let mut games = shard.games()?;
    let played = games.try_fold(0, |played, game| game.map(|_| played + 1))?;
    games.check_rewritable()?;
    if shard.manifest.grading().is_some() {
        let name = shard.folder.display();
        ensure!(is_finished(shard)?, "{name} is unfinished; run that shard again");
        return Ok(());
    }
    let planned = shard.manifest.planned_games();
    ensure!(
        played == planned,
        "{} is unfinished, missing {} of its {} games; run that shard again",
        shard.folder.display(),
        grouped(planned - played),
        grouped(planned)
    );
    Ok(())
}

fn none_missing(shards: &BTreeMap<u64, &Record>, count: u64) -> Result<()> {
    let missing = (1..=count).filter(|index| !shards.contains_key(index));
    let missing: Vec<_> = missing.map(|index| Shard { index, count }.to_string()).collect();
    match missing.len() {
        0 => Ok(()),
        1 => bail!("shard {} is missing", missing[0]),
        2..=NAMED => bail!("shards {} are missing", missing.join(", ")),
        all => bail!("shards {} and {} more are missing", missing[..NAMED].join(", "), all - NAMED),
    }
}

pub(crate) fn scripts_of(shard: &Record) -> Result<Scripts> {
    let copies = shard.manifest.players().filter_map(|player| player.script.as_ref());
    let mut files: BTreeMap<_, _> = copies.flat_map(ScriptCopy::files).collect();
    let gradebook = shard.manifest.grading().and_then(|grading| grading.gradebook.as_ref());
    files.extend(gradebook.map(|copy| (GradebookCopy::FILE.to_owned(), &*copy.sha256)));
    let read =
        |(file, sha256): (String, &str)| shard.copy(&file, sha256).map(|bytes| (file, bytes));
    let mut scripts: Scripts = files.into_iter().map(read).collect::<Result<_>>()?;
    // Every variant has the same bots.
    for bot in shard.manifest.variants[0].players.iter().filter_map(|player| player.bot.as_ref()) {
        scripts.extend(shard.bot_files(bot)?.below(&bot.folder));
    }
    Ok(scripts)
}
