//! The workbench's folder, its job, and the conditions that its calls are answered under.

use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use plylab_engine::board::BoardSize;
use plylab_engine::rules::{GameKind, RuleOptions};
use plylab_experiment::locked;
use plylab_lab::{Conditions, Listing, Workspace};
use plylab_play::{Host, PlayerSpec, Who};
use serde::{Deserialize, Serialize};

use super::runner::JobRunner;
use super::scores::ScoreCache;
use crate::web::news::News;

/// How often the folder is looked at while a page is open. Many shared drives send no notifications.
const WATCH_INTERVAL: Duration = Duration::from_millis(300);

pub struct Bench {
    pub host: Host,
    pub workspace: Arc<Workspace>,
    /// Those of the command line, which the page's choices are laid over.
    pub conditions: Conditions,
    pub threads: Option<u16>,
    pub runner: JobRunner,
    pub scores: ScoreCache,
    listing: Mutex<Arc<Listing>>,
    /// Held while the folder is looked at, so that an older look cannot replace a newer one.
    looking: Mutex<()>,
    news: News,
}

/// The game and the depth that are chosen on the page.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Choices {
    #[cfg_attr(test, ts(type = "string"))]
    pub game: GameKind,
    #[cfg_attr(test, ts(type = "string | number"))]
    pub size: BoardSize,
    /// None for a job that chooses its own search.
    pub depth: Option<u32>,
}

impl Bench {
    /// The folder is watched for as long as the bench lives.
    pub fn open(
        host: Host,
        workspace: Workspace,
        conditions: Conditions,
        threads: Option<u16>,
        news: News,
    ) -> Result<Arc<Self>> {
        let workspace = Arc::new(workspace);
        let bench = Arc::new(Self {
            runner: JobRunner::new(host.clone(), threads, workspace.clone(), news.clone()),
            host,
            workspace,
            conditions,
            threads,
            scores: ScoreCache::default(),
            listing: Mutex::default(),
            looking: Mutex::default(),
            news,
        });
        let watched = Arc::downgrade(&bench);
        thread::Builder::new().spawn(move || watch(&watched))?;
        Ok(bench)
    }

    /// As it was last seen. It is the same `Arc` until something changes.
    pub fn listing(&self) -> Arc<Listing> {
        locked(&self.listing).clone()
    }

    pub fn look_at_folder(&self) {
        let _looking = locked(&self.looking);
        let listing = self.workspace.list();
        if listing != *self.listing() {
            *locked(&self.listing) = Arc::new(listing);
            self.news.announce();
        }
    }

    /// Changes the folder, and tells the pages at once.
    pub fn change<T>(&self, change: impl FnOnce(&Workspace) -> Result<T>) -> Result<T> {
        let done = change(&self.workspace);
        self.look_at_folder();
        done
    }

    pub fn conditions(&self, Choices { game, size, depth }: Choices) -> Result<Conditions> {
        let mut conditions = Conditions { fen: None, ..self.conditions.clone() };
        // A flag such as `--rows` may make no sense in another game.
        if conditions.rules.game.unwrap_or_default() != game {
            conditions.rules = RuleOptions::default();
        }
        (conditions.rules.game, conditions.rules.size) = (Some(game), Some(size));
        depth.iter().try_for_each(|depth| conditions.keys.set("depth", &depth.to_string()))?;
        Ok(conditions)
    }

    /// A file of the folder, or a script of the library. The page can name no command and no address.
    pub fn player(&self, name: &str) -> Result<PlayerSpec> {
        let who = if name.contains('.') {
            self.workspace.locate(name)?;
            Who::of_file(name.into())
        } else if name == Who::Mcts.to_string() {
            Who::Mcts
        } else {
            let is_plain = name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
            ensure!(is_plain, "`{name}` is not a script");
            Who::Shipped(name.into())
        };
        Ok(PlayerSpec { who, keys: Default::default() })
    }
}

fn watch(bench: &Weak<Bench>) {
    while let Some(bench) = bench.upgrade() {
        if bench.news.has_listeners() {
            bench.look_at_folder();
        }
        drop(bench);
        thread::sleep(WATCH_INTERVAL);
    }
}
