//! Starting, resuming and stopping a job. Its request is completed, and kept within the folder.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use plylab_common::text::Digest;
use plylab_lab::jobs::{Access, Request};
use plylab_lab::{Conditions, Workspace};
use plylab_play::Who;
use plylab_script::companion_paths;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::bench::{Bench, Choices};
use super::journal::{JobJournal, RunId};
use super::resuming::UnfinishedRun;
use super::runner::{ConfinedJob, Launch};
use crate::web::call::{Call, CallContext};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StartCall {
    #[cfg_attr(test, ts(as = "crate::web::typescript::JobRequest"))]
    job: Map<String, Value>,
    /// None for a job whose file has its own game and depth.
    choices: Option<Choices>,
    /// The programs and addresses that the user has just agreed to.
    allowed: Vec<String>,
}

impl Call for StartCall {
    type Reply = Launch;

    fn answer(self, context: &CallContext<'_>) -> Result<Launch> {
        let bench = context.bench()?;
        bench.runner.start(prepare(bench, self.job, self.choices)?, self.allowed)
    }
}

/// Goes on with an unfinished run, whatever the page's forms now say.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ResumeCall {
    run: RunId,
    allowed: Vec<String>,
}

impl Call for ResumeCall {
    type Reply = Launch;

    fn answer(self, context: &CallContext<'_>) -> Result<Launch> {
        let (bench, RunId { folder, is_analysis }) = (context.bench()?, self.run);
        let workspace = &bench.workspace;
        workspace.confine_results(folder.as_ref())?;
        let (record, journal) = (workspace.record(&folder).ok(), JobJournal::read(workspace)?);
        let run = workspace.listed_run(folder);
        let unfinished = UnfinishedRun::find(bench, &journal, (&run, record.as_ref()), is_analysis);
        let fields = unfinished.context("that run has finished")?.request(workspace)?;
        let request = Request::from_json(&fields)?;
        let access = request.job.access(&bench.host)?;
        confine(&access, workspace)?;
        bench.runner.start(ConfinedJob { request, access }, self.allowed)
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StopCall {
    job: u64,
}

impl Call for StopCall {
    type Reply = ();

    fn answer(self, context: &CallContext<'_>) -> Result<()> {
        context.bench()?.runner.stop(self.job);
        Ok(())
    }
}

/// `fields` is a [`Request`] as JSON.
fn prepare(
    bench: &Bench,
    mut fields: Map<String, Value>,
    choices: Option<Choices>,
) -> Result<ConfinedJob> {
    let Conditions { seed, backend, trust, .. } = bench.conditions;
    let conditions = match choices {
        Some(choices) => bench.conditions(choices)?,
        None => Conditions { seed, backend, trust, ..Conditions::default() },
    };
    for (key, value) in as_fields(&conditions)? {
        if !is_swept(&key, &fields) {
            fields.entry(key).or_insert(value.into());
        }
    }
    let mut request = Request::from_json(&fields)?;
    let mut access = request.job.access(&bench.host)?;
    // An analysis goes into the results folder that it reads.
    if !fields.contains_key("out") && !access.reads.contains(&access.results) {
        fields.insert("out".into(), folder_for(&request, &bench.workspace)?.into());
        request = Request::from_json(&fields)?;
        access = request.job.access(&bench.host)?;
    }
    confine(&access, &bench.workspace)?;
    Ok(ConfinedJob { request, access })
}

/// A key that the request sweeps takes no value from the page's menus.
fn is_swept(key: &str, fields: &Map<String, Value>) -> bool {
    let sweeps = fields.get("sweep").and_then(Value::as_array).into_iter().flatten();
    let mut names = sweeps.filter_map(|sweep| Some(sweep.as_str()?.rsplit_once('=')?.0));
    names.any(|name| name.trim().replace('-', "_") == key)
}

/// The conditions that are not the defaults, under a request's keys.
fn as_fields(conditions: &Conditions) -> Result<Vec<(String, String)>> {
    let flags = conditions.rules()?.flags();
    let rules = (flags.as_chunks().0.iter())
        .map(|[flag, value]| (flag.trim_start_matches('-').replace('-', "_"), value.clone()));
    let seed = conditions.seed.map(|seed| ("seed", seed.to_string()));
    let others = conditions.keys.pairs().chain(seed);
    let others = others.chain([("backend", conditions.backend.to_string())]);
    let others = others.chain(conditions.trust.then(|| ("trust", true.to_string())));
    Ok(rules.chain(others.map(|(key, value)| (key.into(), value))).collect())
}

/// The same request of the same version gets the same folder, and so resumes.
fn folder_for(request: &Request, workspace: &Workspace) -> Result<String> {
    let words = request.arguments()?;
    // The first operand is the script or the experiment. It follows `--`, or else the job's name.
    let place = words.iter().position(|word| word == "--").unwrap_or(0) + 1;
    let subject = words.get(place).map_or("", String::as_str);
    let mut digest = Digest::of(&words.join(" "));
    // A shipped heuristic has no file, and the job itself reports a file that cannot be read.
    digest.add(workspace.read(subject).ok().flatten().unwrap_or_default());
    let script = workspace.locate(subject).ok();
    for companion in script.iter().flat_map(|(path, _)| companion_paths(path)) {
        digest.add(Digest::of_file(&companion).map(Digest::hex).unwrap_or_default());
    }
    let stem = Path::new(subject).file_stem().unwrap_or_default().to_string_lossy();
    Ok(format!("results/{stem}-{}-{}", request.job.name(), &digest.hex()[..6]))
}

fn confine(access: &Access, workspace: &Workspace) -> Result<()> {
    ensure!(
        access.players.iter().all(|player| player.who != Who::Human),
        "a `human` cannot play in an experiment here; Play against it, beside the code, starts a game"
    );
    for path in access.paths().into_iter().chain([access.results.as_path()]) {
        workspace.confine_results(path)?;
    }
    access.writes.iter().try_for_each(|file| workspace.locate(&file.to_string_lossy()).map(drop))
}
