//! Completes the request that a form sends, and keeps it within the workbench's folder.

use std::path::Path;

use anyhow::{Result, ensure};
use plylab_common::text::Digest;
use plylab_lab::jobs::{Access, Request};
use plylab_lab::{Conditions, Workspace};
use plylab_play::Who;
use serde_json::{Map, Value};

use super::runner::ConfinedJob;
use super::state::{Choices, ServerState};

/// `fields` is a [`Request`] as JSON. A job whose file has its own game and depth gets no `choices`.
pub fn prepare(
    server: &ServerState,
    mut fields: Map<String, Value>,
    choices: Option<Choices>,
) -> Result<ConfinedJob> {
    let Conditions { seed, backend, .. } = server.conditions;
    let conditions = match choices {
        Some(choices) => server.conditions(choices)?,
        None => Conditions { seed, backend, ..Conditions::default() },
    };
    for (key, value) in as_fields(&conditions)? {
        fields.entry(key).or_insert(value.into());
    }
    let mut request = Request::from_json(&fields)?;
    let mut access = request.job.access(server.host.library)?;
    // An analysis goes into the results folder that it reads.
    if !fields.contains_key("out") && !access.reads.contains(&access.results) {
        fields.insert("out".into(), folder_for(&request, &server.workspace)?.into());
        request = Request::from_json(&fields)?;
        access = request.job.access(server.host.library)?;
    }
    confine(&access, &server.workspace)?;
    Ok(ConfinedJob { request, access })
}

/// The conditions that are not the defaults, under a request's keys.
fn as_fields(conditions: &Conditions) -> Result<Vec<(String, String)>> {
    let flags = conditions.rules()?.flags();
    let rules = (flags.as_chunks().0.iter())
        .map(|[flag, value]| (flag.trim_start_matches('-').replace('-', "_"), value.clone()));
    let seed = conditions.seed.map(|seed| ("seed", seed.to_string()));
    let others = conditions.keys.pairs().chain(seed);
    let others = others.chain([("backend", conditions.backend.to_string())]);
    Ok(rules.chain(others.map(|(key, value)| (key.into(), value))).collect())
}

/// The same request of the same text gets the same folder, and so resumes.
fn folder_for(request: &Request, workspace: &Workspace) -> Result<String> {
    let words = request.arguments()?;
    // The first operand is the script or the experiment. It follows `--`, or else the job's name.
    let place = words.iter().position(|word| word == "--").unwrap_or(0) + 1;
    let subject = words.get(place).map_or("", String::as_str);
    let mut digest = Digest::of(&words.join(" "));
    // A shipped heuristic has no file, and the job itself reports a file that cannot be read.
    digest.add(workspace.read(subject).ok().flatten().unwrap_or_default());
    let stem = Path::new(subject).file_stem().unwrap_or_default().to_string_lossy();
    Ok(format!("results/{stem}-{}-{}", request.job.name(), &digest.hex()[..6]))
}

fn confine(access: &Access, workspace: &Workspace) -> Result<()> {
    ensure!(
        access.players.iter().all(|player| player.who != Who::Human),
        "a `human` cannot play in an experiment here; use `plylab referee --web`"
    );
    for path in access.paths().into_iter().chain([access.results.as_path()]) {
        workspace.confine_results(path)?;
    }
    access.writes.iter().try_for_each(|file| workspace.locate(&file.to_string_lossy()).map(drop))
}
