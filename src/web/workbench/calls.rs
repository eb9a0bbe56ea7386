//! Everything that the page can ask.

use std::collections::BTreeSet;

use anyhow::Result;
use plylab_engine::rules::GameKind;
use plylab_engine::search::Interrupt;
use plylab_experiment::record::{AdvisedIdea, TunedNumber};
use plylab_lab::{Lab, starter_experiment, starter_script};
use plylab_script::Shipped;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::board::BoardState;
use super::problems::EditedFile;
use super::state::{Choices, ServerState};
use super::{jobs, problems, reference, results};

#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "lowercase")]
pub enum Call {
    /// What never changes.
    Hello,
    /// What may have changed: the files, the runs and the job.
    Poll,
    Read {
        name: String,
    },
    /// `base` is the text that the edit began from.
    Save {
        name: String,
        text: String,
        base: Option<String>,
    },
    /// `original` is the file or the shipped heuristic that it is a copy of.
    Create {
        name: String,
        text: String,
        original: Option<String>,
    },
    Starter {
        choices: Choices,
    },
    Check {
        file: EditedFile,
        choices: Choices,
    },
    Position {
        scene: BoardState,
    },
    /// A `patient` one gives the search time to reach its depth.
    Inspect {
        file: EditedFile,
        scene: BoardState,
        patient: bool,
    },
    Move {
        file: EditedFile,
        scene: BoardState,
    },
    /// `job` is a request as JSON. `allowed` holds the programs and addresses that the user has just agreed to.
    Start {
        job: Map<String, Value>,
        choices: Option<Choices>,
        allowed: Vec<String>,
    },
    Stop,
    /// Gives the text with an idea added.
    Apply {
        name: String,
        text: String,
        advice: AdvisedIdea,
        choices: Choices,
    },
    /// Gives the text with the numbers that tuning found.
    Retune {
        name: String,
        text: String,
        numbers: Vec<TunedNumber>,
        choices: Choices,
    },
    Runs,
    Run {
        name: String,
    },
    History {
        name: String,
        choices: Choices,
    },
}

impl Call {
    pub fn answer(self, server: &ServerState, interrupt: Interrupt) -> Result<Value> {
        let lab = &Lab { host: &server.host, threads: server.threads, interrupt, listener: &() };
        let ServerState { workspace, runner, .. } = server;
        Ok(match self {
            Self::Hello => hello(server)?,
            Self::Poll => json!({ "job": runner.status(), "listing": workspace.list() }),
            Self::Read { name } => json!(workspace.read(&name)?),
            Self::Save { name, text, base } => {
                json!(workspace.save(&name, &text, base.as_deref())?)
            }
            Self::Create { name, text, original } => {
                original.iter().try_for_each(|original| workspace.check_rewritable(original))?;
                let weights = original
                    .map(|original| workspace.weights_of(&original, server.host.library))
                    .transpose()?;
                json!(workspace.create(&name, &text, weights.flatten().as_deref())?)
            }
            Self::Starter { choices } => {
                let (rules, library) = (server.conditions(choices)?.rules()?, server.host.library);
                let script = starter_script(&rules, library)?;
                json!({ "rhai": script, "toml": starter_experiment(&rules, library)? })
            }
            Self::Check { file, choices } => problems::check(server, lab, &file, choices)?,
            Self::Position { scene } => scene.position(server)?,
            Self::Inspect { file, scene, patient } => scene.inspect(server, lab, &file, patient)?,
            Self::Move { file, scene } => scene.choose_move(server, lab, &file)?,
            Self::Start { job, choices, allowed } => {
                let job = jobs::prepare(server, job, choices)?;
                let confirm = runner.start(job, allowed, server.host.clone(), server.threads)?;
                json!({ "confirm": confirm, "job": runner.status() })
            }
            Self::Stop => json!(runner.stop()),
            Self::Apply { name, text, advice, choices } => {
                workspace.locate(&name)?;
                json!(lab.with_advice(
                    name.as_ref(),
                    &text,
                    &advice,
                    &server.conditions(choices)?
                )?)
            }
            Self::Retune { name, text, numbers, choices } => {
                workspace.locate(&name)?;
                let conditions = server.conditions(choices)?;
                json!(lab.with_tuned(name.as_ref(), &text, &numbers, &conditions)?)
            }
            Self::Runs => results::list(server),
            Self::Run { name } => results::run(server, &name)?,
            Self::History { name, choices } => results::history(server, lab, &name, choices)?,
        })
    }
}

fn hello(ServerState { host, workspace, conditions, .. }: &ServerState) -> Result<Value> {
    let game = |kind: GameKind| {
        let sizes = &kind.properties().sizes;
        let (least, most) = (sizes.sides.start(), sizes.sides.end());
        json!({ "name": kind, "least": least, "usual": sizes.usual, "most": most })
    };
    let shipped = |each: Shipped| {
        json!({
            "game": each.kind, "name": each.name, "summary": each.summary(), "text": each.text,
            "plays": !each.is_untrained(),
        })
    };
    let kinds: BTreeSet<_> = host.library.all().map(|each| each.kind).collect();
    let rules = conditions.rules()?;
    Ok(json!({
        "folder": workspace.root().to_string_lossy(),
        "asked": { "game": conditions.rules.game, "size": conditions.rules.size, "fen": conditions.fen },
        "rules": { "game": rules.kind(), "size": rules.geometry().size() },
        "games": kinds.into_iter().map(game).collect::<Value>(),
        "library": host.library.all().map(shipped).collect::<Value>(),
        "reference": reference::all(),
    }))
}
