//! The jobs that the page can start, each beside the command that does the same.
//!
//! A new one is a variant of [`Request`], a function here, and a form in `workbench.html`.

use std::path::Path;

use anyhow::{Result, ensure};
use plylab_common::text::{Digest, is_same, shell};
use plylab_experiment::record::Pairing;
use plylab_experiment::{Settings, parse_games};
use plylab_lab::{Advise, Analyse, Conditions, Experiment, Training, Tuning};
use plylab_learning::analysis::Amount;
use plylab_learning::tuning::Selection;
use plylab_play::{Keys, Who};
use plylab_script::Backend;
use serde::Deserialize;

use super::desk::{Job, Work};
use super::shared::{Choices, Shared};

/// The fields of a form, as they were typed.
#[derive(Deserialize)]
#[serde(tag = "job", rename_all = "lowercase")]
pub enum Request {
    Match { file: String, opponents: Vec<String>, games: String },
    Run { file: String },
    Analyse { file: String, run: String },
    Advise { file: String, games: String },
    Ablate { file: String, games: String },
    Tune { file: String, games: String },
    Train { file: String, games: String },
}

/// What every job is prepared from.
struct Order<'a> {
    shared: &'a Shared,
    conditions: Conditions,
}

impl Request {
    pub fn prepare(self, shared: &Shared, choices: Choices) -> Result<Job> {
        let order = Order { shared, conditions: shared.conditions(choices)? };
        match self {
            Self::Match { file, opponents, games } => order.gauntlet(&file, &opponents, &games),
            Self::Run { file } => order.experiment(&file),
            Self::Analyse { file, run } => order.analysis(&file, run),
            Self::Advise { file, games } => order.advice(&file, &games),
            Self::Ablate { file, games } => order.ablation(&file, &games),
            Self::Tune { file, games } => order.tuning(&file, &games),
            Self::Train { file, games } => order.training(&file, &games),
        }
    }
}

impl Order<'_> {
    fn gauntlet(self, file: &str, opponents: &[String], games: &str) -> Result<Job> {
        ensure!(!opponents.is_empty(), "choose at least one opponent");
        let (mut settings, mut words) = (Settings::new("match"), vec![argument(file)]);
        let players = [file].into_iter().chain(opponents.iter().map(String::as_str));
        settings.add_specs(players.map(|name| self.shared.player(name)).collect::<Result<_>>()?)?;
        settings.apply(&self.conditions)?;
        settings.games = parse_games(games)?;
        words.extend(opponents.iter().map(|name| argument(name)));
        words.extend(["--games".into(), settings.games.to_string()]);
        if opponents.len() > 1 {
            settings.pairing = Pairing::Gauntlet;
            words.extend(["--pairing".into(), "gauntlet".into()]);
        }
        self.job("match", file, words, |out, _| {
            let mut experiment = Experiment::new(settings, out.into());
            Box::new(move |lab| lab.play(&mut experiment, None).map(drop))
        })
    }

    fn experiment(mut self, file: &str) -> Result<Job> {
        self.shared.workspace.locate(file)?;
        let mut settings = Settings::read(file.as_ref())?;
        self.shared.workspace.confine_experiment(&settings)?;
        self.conditions = self.without_choices();
        settings.apply(&self.conditions)?;
        let players = || settings.players.iter().map(|entry| &entry.spec.who);
        ensure!(
            players().all(|who| *who != Who::Human),
            "a `human` cannot play in an experiment here; use `plylab referee --web`"
        );
        let outsiders = players().filter(|who| who.is_remote()).map(outsider).collect();
        let job = self.job("run", file, vec![argument(file)], |out, _| {
            let mut experiment = Experiment::new(settings, out.into());
            Box::new(move |lab| lab.play(&mut experiment, None).map(drop))
        });
        Ok(Job { outsiders, ..job? })
    }

    /// Judges the script's moves if it played in the run, and otherwise everybody's.
    fn analysis(self, file: &str, run: String) -> Result<Job> {
        let manifest = self.shared.workspace.record(&run)?.manifest;
        let is_it = |who: &str| who == file || is_same(who.as_ref(), file.as_ref());
        let player = manifest.players().find(|player| is_it(&player.who)).map(|it| it.name.clone());
        let conditions = self.without_choices();
        let mut words = vec!["plylab".into(), "analyse".into(), argument(&run)];
        words.extend(player.iter().flat_map(|name| ["--player".into(), name.clone()]));
        words.extend(flags(&conditions)?);
        let (from, out) = (run.as_str().into(), run.as_str().into());
        let request = Analyse { from, out, player, judge: None, amount: Amount::Sample };
        let work: Work = Box::new(move |lab| lab.analyse(&request, &conditions).map(drop));
        Ok(Job { name: "analyse", command: shell::join(words), run, outsiders: Vec::new(), work })
    }

    fn advice(self, file: &str, games: &str) -> Result<Job> {
        let (script, games) = (self.shared.player(file)?, parse_games(games)?);
        let words = vec![argument(file), "--games".into(), games.to_string()];
        self.job("advise", file, words, |out, conditions| {
            let request = Advise { script, games, write: None, out: out.into() };
            Box::new(move |lab| lab.advise(&request, &conditions).map(drop))
        })
    }

    fn ablation(self, file: &str, games: &str) -> Result<Job> {
        let (script, games) = (self.shared.player(file)?, parse_games(games)?);
        let words = vec![argument(file), "--games".into(), games.to_string()];
        self.job("ablate", file, words, |out, conditions| {
            let experiment =
                Experiment::new(Settings { games, ..Settings::new("ablate") }, out.into());
            Box::new(move |lab| lab.ablate(&script, &conditions, experiment).map(drop))
        })
    }

    fn tuning(self, file: &str, games: &str) -> Result<Job> {
        let (script, games) = (self.shared.player(file)?, parse_games(games)?);
        let write = self.beside(file, "tuned")?;
        let words = [&argument(file), "--write", &argument(&write), "--games", &games.to_string()];
        self.job("tune", file, words.map(String::from).into(), |out, conditions| {
            let (selection, write, out) = (Selection::default(), write.into(), out.into());
            let tuning = Tuning { script, selection, games, check_games: None, write, out };
            Box::new(move |lab| lab.tune(&tuning, &conditions).map(drop))
        })
    }

    /// It keeps to its own quick search, whatever depth the page has chosen for matches.
    fn training(mut self, file: &str, games: &str) -> Result<Job> {
        let (script, games) = (self.shared.player(file)?, parse_games(games)?);
        let write = self.beside(file, "trained")?;
        self.conditions.keys = Keys::default();
        let words = [&argument(file), "--write", &argument(&write), "--games", &games.to_string()];
        self.job("train", file, words.map(String::from).into(), |out, conditions| {
            let training = Training {
                script,
                games: Some(games),
                from: Vec::new(),
                check_games: Training::USUAL_CHECK_GAMES,
                write: write.into(),
                export: None,
                out: out.into(),
            };
            Box::new(move |lab| lab.train(&training, &conditions).map(drop))
        })
    }

    /// For a job whose file has its own game and depth.
    fn without_choices(&self) -> Conditions {
        let Conditions { seed, backend, .. } = self.conditions;
        Conditions { seed, backend, ..Conditions::default() }
    }

    /// A name such as `mine-tuned.rhai`, for what a job makes of a script.
    fn beside(&self, file: &str, word: &str) -> Result<String> {
        let (stem, ending) = file.rsplit_once('.').unwrap_or((file, "rhai"));
        let name = format!("{stem}-{word}.{ending}");
        self.shared.workspace.locate(&name).map(|_| name)
    }

    /// The same request of the same text gets the same folder, and so resumes.
    fn job(
        self,
        name: &'static str,
        file: &str,
        mut words: Vec<String>,
        work: impl FnOnce(&str, Conditions) -> Work,
    ) -> Result<Job> {
        words.splice(..0, ["plylab".into(), name.into()]);
        words.extend(flags(&self.conditions)?);
        let mut digest = Digest::of(&words.join(" "));
        if file.contains('.') {
            digest.add(self.shared.workspace.read(file)?.unwrap_or_default());
        }
        let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
        let run = format!("results/{stem}-{name}-{}", &digest.hex()[..6]);
        self.shared.workspace.confine_results(run.as_ref())?;
        words.extend(["--out".into(), run.clone()]);
        let work = work(&run, self.conditions);
        Ok(Job { name, command: shell::join(words), run, outsiders: Vec::new(), work })
    }
}

/// A file's name, which must not read as a flag.
fn argument(name: &str) -> String {
    if name.starts_with('-') { format!("./{name}") } else { name.into() }
}

fn flags(conditions: &Conditions) -> Result<Vec<String>> {
    let keys = conditions.keys.pairs().map(|(key, value)| (key, Some(value)));
    let backend = Some(conditions.backend).filter(|&backend| backend != Backend::Auto);
    let others = [
        ("seed", conditions.seed.map(|seed| seed.to_string())),
        ("backend", backend.map(|backend| backend.to_string())),
    ];
    let given = keys.chain(others).filter_map(|(key, value)| Some([format!("--{key}"), value?]));
    Ok(conditions.rules()?.flags().into_iter().chain(given.flatten()).collect())
}

/// The same words may be another program in another folder.
fn outsider(who: &Who) -> String {
    match who {
        Who::Exec { folder, .. } => {
            format!("{who}   (in {})", Path::new(".").join(folder).display())
        }
        _ => who.to_string(),
    }
}
