//! What every request is answered from.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail};
use plylab_engine::search::Interrupt;
use plylab_experiment::locked;

use super::games::GameLog;
use super::news::News;
use super::secrets::Secrets;
use super::workbench::Bench;

pub struct App {
    pub mode: AppMode,
    pub secrets: Secrets,
    pub news: News,
    /// The pages whose stream is open, each with the game on its own board, if it is playing one.
    pages: Mutex<HashMap<u64, Option<OwnGame>>>,
    pages_opened: AtomicU64,
    is_closed: AtomicBool,
}

pub enum AppMode {
    Workbench(Arc<Bench>),
    /// Every page follows these games, and none can reach a file.
    Live(Arc<GameLog>),
}

/// A game that one page has begun. It stops when this is dropped.
pub struct OwnGame {
    pub log: Arc<GameLog>,
    pub interrupt: Interrupt,
}

impl Drop for OwnGame {
    fn drop(&mut self) {
        self.interrupt.raise();
    }
}

impl App {
    pub fn new(mode: AppMode, news: News) -> Result<Self> {
        Ok(Self {
            mode,
            secrets: Secrets::new()?,
            news,
            pages: Mutex::default(),
            pages_opened: AtomicU64::new(0),
            is_closed: AtomicBool::new(false),
        })
    }

    pub fn bench(&self) -> Result<&Bench> {
        match &self.mode {
            AppMode::Workbench(bench) => Ok(bench),
            AppMode::Live(_) => {
                bail!("this page only shows games; `plylab lab` opens the workbench")
            }
        }
    }

    /// Gives the new page's id.
    pub fn open_page(&self) -> u64 {
        let page = 1 + self.pages_opened.fetch_add(1, Ordering::SeqCst);
        locked(&self.pages).insert(page, None);
        page
    }

    pub fn close_page(&self, page: u64) {
        locked(&self.pages).remove(&page);
    }

    /// Any game that the page had is stopped.
    pub fn set_game(&self, page: u64, game: Option<OwnGame>) -> Result<()> {
        *locked(&self.pages).get_mut(&page).context("the page has lost touch with plylab")? = game;
        self.news.announce();
        Ok(())
    }

    /// The games that a page follows.
    pub fn games_of(&self, page: u64) -> Option<Arc<GameLog>> {
        match &self.mode {
            AppMode::Live(log) => Some(log.clone()),
            AppMode::Workbench(_) => Some(locked(&self.pages).get(&page)?.as_ref()?.log.clone()),
        }
    }

    /// Tells the pages that the program is ending.
    pub fn close(&self) {
        self.is_closed.store(true, Ordering::SeqCst);
        self.news.announce();
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::SeqCst)
    }
}
