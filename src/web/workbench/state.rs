//! What every request is answered from.

use anyhow::{Result, ensure};
use plylab_engine::rules::RuleOptions;
use plylab_lab::{Conditions, Workspace};
use plylab_play::{Host, PlayerSpec, Who};

use super::runner::JobRunner;
use super::secrets::Secrets;

pub struct ServerState {
    pub host: Host,
    pub workspace: Workspace,
    /// Those of the command line, which the page's choices are laid over.
    pub conditions: Conditions,
    pub threads: Option<u16>,
    pub secrets: Secrets,
    pub runner: JobRunner,
}

/// The game and the depth that are chosen on the page.
#[derive(Clone, Copy, serde::Deserialize)]
pub struct Choices {
    #[serde(flatten)]
    rules: RuleOptions,
    /// Left out for a job that chooses its own search.
    depth: Option<u32>,
}

impl ServerState {
    pub fn conditions(&self, Choices { rules, depth }: Choices) -> Result<Conditions> {
        let mut conditions = Conditions { fen: None, ..self.conditions.clone() };
        conditions.rules = rules.or(conditions.rules);
        depth.iter().try_for_each(|depth| conditions.keys.set("depth", &depth.to_string()))?;
        Ok(conditions)
    }

    /// A script of the folder, or one of the library. The page can name no program and no address.
    pub fn player(&self, name: &str) -> Result<PlayerSpec> {
        let who = if name.contains('.') {
            self.workspace.locate(name)?;
            Who::File(name.into())
        } else {
            ensure!(name.chars().all(char::is_alphanumeric), "`{name}` is not a script");
            Who::Shipped(name.into())
        };
        Ok(PlayerSpec { who, keys: Default::default() })
    }
}
