//! Finds each table: in memory, in the cache folder, or else by building it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{env, io};

use super::file::TableFile;
use super::index::{TableIndex, most_pieces};
use super::tables::EndgameTables;
use super::{Coverage, EndgameError, Oracle, retrograde};
use crate::games::Solvable;
use crate::rules::Rules;

const FOLDER_VARIABLE: &str = "PLYLAB_CACHE";

/// News of tables being built.
pub enum BuildProgress {
    Note(String),
    Warning(String),
    /// So many bytes are done. At the last, all are.
    Built {
        done: u64,
        bytes: u64,
    },
}

pub type OnProgress<'a> = &'a dyn Fn(BuildProgress);

pub struct EndgameCache {
    folder: Option<PathBuf>,
    /// Those made so far, which players share, each with the file of its largest table.
    oracles: Mutex<Vec<(TableFile, Arc<Oracle>)>>,
    /// The solvers made so far, one for each board, so that each keeps what it has proved.
    solvers: Mutex<Vec<(Rules, Arc<Oracle>)>>,
}

impl EndgameCache {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, oracles: Mutex::default(), solvers: Mutex::default() }
    }

    /// The cache in the folder that `PLYLAB_CACHE` names, or else in the system's folder for caches.
    pub fn for_user() -> Self {
        let named = env::var_os(FOLDER_VARIABLE).filter(|folder| !folder.is_empty());
        Self::new(named.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("plylab"))))
    }

    /// Knows every position of up to `pieces`.
    pub fn oracle(
        &self,
        rules: &Rules,
        pieces: u32,
        tell: OnProgress<'_>,
    ) -> Result<Arc<Oracle>, EndgameError> {
        if !rules.properties().has_endgame_tables {
            return Err(EndgameError::NoTables(rules.kind()));
        }
        let most = most_pieces(rules);
        if pieces > most {
            return Err(EndgameError::TooMany { size: rules.geometry().size(), pieces, most });
        }
        let largest = TableFile::new(rules, pieces.max(1));
        if let Some((_, oracle)) = self.oracles().iter().find(|(file, _)| *file == largest) {
            return Ok(oracle.clone());
        }
        // No lock is held meanwhile, since a thread that waits for the building may take up
        // other work that asks too.
        let oracle = Arc::new(Oracle::of_tables(self.tables(rules, pieces, tell)?));
        self.oracles().push((largest, oracle.clone()));
        Ok(oracle)
    }

    /// Knows the positions that are quick to solve, if this board has any, and otherwise those of
    /// up to `pieces`.
    pub fn perfect(
        &self,
        rules: &Rules,
        pieces: u32,
        tell: OnProgress<'_>,
    ) -> Result<Arc<Oracle>, EndgameError> {
        let properties = rules.properties();
        match (self.solver(rules), properties.solvable) {
            (Some(solver), _) => Ok(solver),
            (None, Solvable::SmallBoards { squares, .. }) if !properties.has_endgame_tables => {
                Err(EndgameError::TooLargeToSolve { kind: rules.kind(), squares })
            }
            (None, _) => self.oracle(rules, pieces, tell),
        }
    }

    /// What [`Self::perfect`] would know, if this game can be known. It builds no tables.
    pub fn coverage_of_perfect(rules: &Rules, pieces: u32) -> Option<Coverage> {
        let of_tables = Coverage::Pieces(pieces.max(1));
        Coverage::of_solver(rules).or(rules.properties().has_endgame_tables.then_some(of_tables))
    }

    /// Knows the positions that are quick to solve, if this board has any. It builds no tables.
    pub fn solver(&self, rules: &Rules) -> Option<Arc<Oracle>> {
        let coverage = Coverage::of_solver(rules)?;
        let mut solvers = self.solvers.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, known)) = solvers.iter().find(|(board, _)| board.has_same_board(rules)) {
            return Some(known.clone());
        }
        let oracle = Arc::new(Oracle::of_solver(rules, coverage)?);
        solvers.push((*rules, oracle.clone()));
        Some(oracle)
    }

    fn tables(
        &self,
        rules: &Rules,
        pieces: u32,
        tell: OnProgress<'_>,
    ) -> Result<EndgameTables, EndgameError> {
        let files = (2..=pieces).map(|pieces| TableFile::new(rules, pieces));
        let found: Vec<_> = files.map(|file| (self.find(&file, tell), file)).collect();
        let bytes =
            found.iter().filter(|(table, _)| table.is_none()).map(|(_, file)| file.size).sum();
        if bytes > 0 {
            tell(BuildProgress::Note(self.announcement(pieces, bytes)));
        }
        let mut tables = EndgameTables::new(TableIndex::new(rules, pieces as usize));
        let (mut built, mut saved) = (0, Ok(()));
        for (table, file) in found {
            if let Some(table) = table {
                tables.by_pieces.push(table);
                continue;
            }
            retrograde::extend(&mut tables, rules, &|done| {
                tell(BuildProgress::Built { done: built + done, bytes })
            })?;
            saved = saved.and(self.save(&file, &tables.by_pieces[file.pieces]));
            built += file.size;
        }
        if bytes > 0 {
            tell(BuildProgress::Built { done: bytes, bytes });
        }
        if let Err(why) = saved {
            tell(BuildProgress::Warning(format!(
                "the endgame tables cannot be kept, and will be built again next time: {why}; \
                 set {FOLDER_VARIABLE} to a folder that can be written"
            )));
        }
        Ok(tables)
    }

    fn announcement(&self, pieces: u32, bytes: u64) -> String {
        let megabytes = (bytes as f64 / 1e6).max(0.1);
        let kept =
            self.folder.as_ref().map(|folder| format!(", to be kept in {}", folder.display()));
        format!(
            "Building endgame tables for up to {pieces} pieces: {megabytes:.1} MB{}.",
            kept.unwrap_or_default()
        )
    }

    fn find(&self, file: &TableFile, tell: OnProgress<'_>) -> Option<Arc<Vec<u8>>> {
        let in_memory = |(largest, oracle): &(TableFile, Arc<Oracle>)| {
            oracle
                .tables
                .by_pieces
                .get(file.pieces)
                .filter(|_| largest.board == file.board)
                .cloned()
        };
        if let Some(table) = self.oracles().iter().find_map(in_memory) {
            return Some(table);
        }
        let warn =
            |why: &io::Error| tell(BuildProgress::Warning(format!("{why}, so it is built again")));
        file.read(self.folder.as_ref()?).inspect_err(warn).ok()?.map(Arc::new)
    }

    fn save(&self, file: &TableFile, table: &[u8]) -> io::Result<()> {
        let no_folder = || io::Error::other("this system has no cache folder");
        file.write(self.folder.as_ref().ok_or_else(no_folder)?, table)
    }

    fn oracles(&self) -> MutexGuard<'_, Vec<(TableFile, Arc<Oracle>)>> {
        self.oracles.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
