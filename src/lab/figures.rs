//! Pictures of positions, for the commands and the workbench alike.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};
use plylab_common::limits;
use plylab_common::text::Writer;
use plylab_engine::board::{Position, Side};
use plylab_engine::rules::{Playout, Rules};
use plylab_engine::search::{Algorithm, Failure, Limits, SearchRequest, TreeRecorder};
use plylab_play::{Entrant, Searcher};
use plylab_report::chart::Chart;
use plylab_report::drawing::{self, Appraisal, AppraisedPosition, DrawnSearch};
use plylab_script::{self as script, Heuristic};

use super::{Lab, PieceWorth};

/// A file whose ending says how a figure is saved in it.
#[derive(Clone, Debug)]
pub struct FigureFile {
    pub path: PathBuf,
    format: Format,
}

#[derive(Clone, Copy, Debug)]
enum Format {
    Svg,
    Png,
}

impl FromStr for FigureFile {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let path = PathBuf::from(name);
        let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Format::Svg,
            Some("png") => Format::Png,
            _ => bail!("a figure's file must end in .svg or .png"),
        };
        Ok(Self { path, format })
    }
}

pub struct ValuesFigure<'a> {
    pub rules: &'a Rules,
    /// Each with its name.
    pub heuristics: &'a [(String, Heuristic)],
    pub positions: &'a [Position],
    pub ply: u32,
    /// The side to judge for, if not the one to move.
    pub side: Option<Side>,
    pub has_heat: bool,
}

/// The error of a search that enters more nodes than a figure holds.
#[derive(Debug)]
pub struct TreeTooLarge {
    depth: u32,
    /// A smaller depth that fits, the one after which does not.
    pub fitting_depth: Option<u32>,
}

impl fmt::Display for TreeTooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (depth, most) = (self.depth, limits::FIGURE_NODES);
        write!(f, "a figure holds {most} nodes, and the search to depth {depth} enters more; ")?;
        match self.fitting_depth {
            Some(depth) => write!(f, "lower the depth to {depth}, or set a `width`"),
            None => f.write_str("no lower depth fits, so set a `width`, or `quiescence=false`"),
        }
    }
}

impl std::error::Error for TreeTooLarge {}

impl Lab<'_> {
    /// Boards, with each heuristic's value and terms beside them.
    pub fn values_figure(&self, asked: &ValuesFigure<'_>) -> Result<Chart> {
        let &ValuesFigure { rules, heuristics, positions, ply, side, has_heat } = asked;
        let (values, most) = (heuristics.len() * positions.len(), limits::FIGURE_VALUES);
        ensure!(
            values <= most,
            "a figure holds {most} values, not {values}; give fewer positions or heuristics"
        );
        let numbered = |PieceWorth { square, worth }| (rules.geometry().number(square), worth);
        let appraise = |&position: &Position| {
            let side = side.unwrap_or(position.turn);
            let appraisal = |(name, heuristic): &(String, Heuristic)| {
                let found = heuristic.explain(&position, ply, side)?;
                let heat = has_heat.then(|| self.heat_map(heuristic, &position, ply, side));
                let heat = heat.map(|heat| heat.into_iter().map(numbered).collect());
                Ok(Appraisal { name: name.clone(), value: found.value, terms: found.terms, heat })
            };
            let appraisals = heuristics.iter().map(appraisal).collect::<Result<_>>()?;
            Ok(AppraisedPosition { position, side, appraisals })
        };
        Ok(drawing::values(rules, &positions.iter().map(appraise).collect::<Result<Vec<_>>>()?))
    }

    /// The tree of a player that was loaded under [`super::Conditions::showing_the_tree`].
    /// The inner error is the script's failure.
    pub fn tree_figure(
        &self,
        entrant: &Entrant,
        playout: &Playout,
        seed: u64,
    ) -> Result<Result<Chart, Failure>> {
        let searcher = entrant.searcher().with_context(|| no_tree(&entrant.spec().who))?;
        let (rules, settings) = (playout.rules(), searcher.settings);
        ensure!(
            settings.algorithm != Algorithm::Fast,
            "`fast` searches a node many times, so it has no one tree; choose `alphabeta` or `minimax`"
        );
        let depth = settings.limits.fixed_depth().context(
            "a figure shows a search to a fixed depth; give a `depth`, and no `nodes` or `time`",
        )?;
        if let Some(outcome) = playout.outcome() {
            bail!("there is no search to draw: {}", outcome.sentence(rules.kind()));
        }
        let record = |depth| self.record_tree(searcher, depth, playout, seed);
        let recorder = match record(depth)? {
            Ok(recorder) => recorder,
            Err(failure) => return Ok(Err(failure)),
        };
        if recorder.is_too_large() {
            let fits = |&depth: &u32| matches!(record(depth), Ok(Ok(it)) if !it.is_too_large());
            bail!(TreeTooLarge { depth, fitting_depth: (1..depth).take_while(fits).last() });
        }
        let root = &recorder.into_root().context(
            "there is no tree to draw: the search was stopped, or the endgame tables know this position",
        )?;
        let (player, uses_endgame_tables) = (entrant.name(), searcher.oracle.is_some());
        let search = DrawnSearch { rules, player, settings, uses_endgame_tables, root };
        Ok(Ok(drawing::search_tree(&search)))
    }

    fn record_tree(
        &self,
        searcher: &Searcher,
        depth: u32,
        playout: &Playout,
        seed: u64,
    ) -> Result<Result<TreeRecorder, Failure>> {
        let mut searcher = Searcher { trace: None, ..searcher.clone() };
        searcher.settings.limits = Limits::depth(depth);
        let mut recorder = TreeRecorder::new(*playout.rules(), limits::FIGURE_NODES);
        let (cutoff, tree) = (searcher.cutoff, Some(&mut recorder));
        let request =
            SearchRequest { cutoff, tree, ..SearchRequest::new(playout, &self.interrupt) };
        let mut player = searcher.player(playout.position().turn, seed);
        let found = script::within(cutoff, || player.search(request))?;
        Ok(found.map(|_| recorder))
    }

    pub fn save_figure(&self, figure: &Chart, file: &FigureFile, writer: &Writer) -> Result<()> {
        let bytes = match file.format {
            Format::Svg => figure.wide.svg()?.into_bytes(),
            Format::Png => figure.wide.png()?,
        };
        self.listener.kept(writer.save(&file.path, &bytes)?);
        self.listener.note(&format!("Wrote {}.", file.path.display()));
        Ok(())
    }
}

/// Why a player that is not a script cannot be drawn.
pub fn no_tree(who: &impl fmt::Display) -> String {
    format!("a figure draws the search of a script or a shipped heuristic, and `{who}` is neither")
}
