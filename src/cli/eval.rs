use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use plylab_common::limits;
use plylab_common::text::{self, Diagnostic, escape};
use plylab_engine::board::{Position, Side};
use plylab_lab::Line;
use plylab_play::{PlayerSpec, load_heuristic};
use plylab_script::{Explanation, Heuristic};
use serde_json::{Map, Value, json};

use super::flags::StoredFlags;
use super::output::{json_number, note, say, say_json, table, warn};
use super::watch::WatchFlag;
use super::{Context, Status};

/// Show a heuristic's value for a position, with its terms and its log
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  plylab eval mine.rhai --fen B:W21,22,K5:B1-12\n  \
    plylab eval mine.rhai --from results/match --number 7 --ply 22\n  \
    plylab eval mine.rhai,KING=3 --fens positions.txt --for top --json")]
pub struct Args {
    /// A script or a shipped heuristic, with any parameters: mine.rhai,KING=3
    #[arg(required_unless_present = "moves")]
    script: Option<String>,
    /// Judge every position in this file, one FEN to a line
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    fens: Option<PathBuf>,
    /// Judge for top or bottom [default: the side to move]
    #[arg(long = "for", value_name = "SIDE")]
    side: Option<Side>,
    /// Play these moves first, such as "11-15 23-19"; with none, show what rateMove makes of each
    #[arg(long, value_name = "MOVES", num_args = 0..=1, default_missing_value = "")]
    moves: Option<String>,
    #[command(flatten)]
    stored: StoredFlags,
    /// With --from, the position after this many plies; otherwise, what board.getPly() gives
    #[arg(long, value_name = "N")]
    ply: Option<u32>,
    #[command(flatten)]
    watch: WatchFlag,
}

struct Evaluation {
    side: Side,
    explanation: Explanation,
    /// Each legal move with its rating, under `--moves`.
    ratings: Vec<(String, f64)>,
}

impl Args {
    pub fn run(mut self, context: &Context) -> Result<Status> {
        // In `eval --moves mine.rhai`, what follows the flag is the script.
        let script = self.script.take().or_else(|| self.moves.replace(String::new()));
        let player = PlayerSpec::parse(&script.unwrap_or_default())?;
        let line = Line {
            stored: self.stored.at(self.ply),
            moves: self.moves.clone().unwrap_or_default(),
        };
        let has_position = context.flags.options.fen.is_some() || !line.moves.is_empty();
        ensure!(self.fens.is_none() || !has_position, "give --fen or --moves, or --fens, not both");
        context.rules()?;
        let playout = context.playout(&line)?;
        self.ply = self.ply.filter(|_| line.stored.is_none()).or(Some(playout.plies()));
        self.watch.run([&player], self.fens.as_deref(), || {
            let heuristic = load_heuristic(
                &player,
                playout.rules(),
                context.flags.options.backend,
                context.host.library,
            )?;
            heuristic.warnings().iter().for_each(|warning| warn(warning.summary()));
            let can_rate = heuristic.script().rates_moves();
            ensure!(
                can_rate || !self.rates(),
                "--moves needs a list of moves, or the script to define `rateMove`"
            );
            match &self.fens {
                Some(file) => self.show_file(&heuristic, file, context),
                None => self.show(&heuristic, playout.position(), context),
            }
        })
    }

    fn rates(&self) -> bool {
        self.moves.as_deref() == Some("")
    }

    fn show_file(&self, heuristic: &Heuristic, file: &Path, context: &Context) -> Result<Status> {
        let text::Decoded { text, lost_letters } = text::read_lossy(file, limits::GAME_FILE_BYTES)?;
        lost_letters.iter().for_each(|lost| warn(lost.warning()));
        let lines = (1..).zip(text.lines().map(str::trim));
        let mut fens =
            lines.filter(|(_, line)| !line.is_empty() && !line.starts_with(['#', '%'])).peekable();
        ensure!(fens.peek().is_some(), "{} holds no FEN", file.display());
        let mut status = Status::Done;
        while let Some((number, fen)) = fens.next() {
            let place = format!("{} line {number}", file.display());
            let shown = match heuristic.rules().read_fen(fen) {
                Ok(setting) => {
                    setting
                        .warning
                        .iter()
                        .for_each(|warning| warn(format_args!("{place}: {warning}")));
                    self.show(heuristic, &setting.position, context)?
                }
                Err(error) => {
                    let message = format!("{place}: {error}");
                    fail(fen, &message, &message, context)?
                }
            };
            status = if shown == Status::Done { status } else { shown };
            if !context.flags.json && fens.peek().is_some() {
                say("")?;
            }
        }
        Ok(status)
    }

    fn show(
        &self,
        heuristic: &Heuristic,
        position: &Position,
        context: &Context,
    ) -> Result<Status> {
        let (rules, fen) = (heuristic.rules(), heuristic.rules().fen(position));
        match self.evaluate(heuristic, position) {
            Err(error) => return fail(&fen, &error.summary(), &error.to_string(), context),
            Ok(evaluation) if context.flags.json => say_json(&evaluation.json(&fen, self.rates()))?,
            Ok(evaluation) => {
                say(format_args!(
                    "{}\n{fen}\n\n{}",
                    rules.diagram(position),
                    evaluation.text(heuristic)
                ))?;
            }
        }
        Ok(Status::Done)
    }

    fn evaluate(
        &self,
        heuristic: &Heuristic,
        position: &Position,
    ) -> Result<Evaluation, Diagnostic> {
        let (rules, side) = (heuristic.rules(), self.side.unwrap_or(position.turn));
        let ply = self.ply.unwrap_or_default();
        let mut moves = if self.rates() { rules.moves(position) } else { Vec::new() };
        moves.retain(|legal| !legal.is_pass());
        let rate =
            |legal| Ok((rules.move_text(legal), heuristic.rate(position, ply, side, legal)?));
        let ratings = moves.iter().map(rate).collect::<Result<_, Diagnostic>>()?;
        Ok(Evaluation { side, explanation: heuristic.explain(position, ply, side)?, ratings })
    }
}

fn fail(fen: &str, summary: &str, report: &str, context: &Context) -> Result<Status> {
    note(format_args!("error: {report}"));
    if context.flags.json {
        say_json(&json!({ "fen": fen, "error": summary }))?;
    }
    Ok(Status::Faulty)
}

impl Evaluation {
    fn json(&self, fen: &str, with_ratings: bool) -> Value {
        let Explanation { value, terms, log } = &self.explanation;
        let by_name = |pairs: &[(String, f64)]| -> Map<String, Value> {
            pairs.iter().map(|(name, number)| (name.clone(), json_number(*number))).collect()
        };
        let mut json = json!({
            "fen": fen, "for": self.side, "value": json_number(*value), "terms": by_name(terms), "log": log,
        });
        if with_ratings {
            json["ratings"] = by_name(&self.ratings).into();
        }
        json
    }

    fn text(&self, heuristic: &Heuristic) -> String {
        let Explanation { value, terms, log } = &self.explanation;
        let colour = heuristic.rules().kind().colour(self.side);
        let mut parts = vec![format!("value {value} for {colour} ({})", self.side)];
        for (header, pairs) in [(["term", "total"], terms), (["move", "rating"], &self.ratings)] {
            let rows = pairs.iter().map(|(name, number)| vec![name.clone(), number.to_string()]);
            parts.extend((!pairs.is_empty()).then(|| table(&header, rows)));
        }
        let lines: Vec<_> =
            log.iter().flat_map(|entry| entry.split('\n')).map(escape::line).collect();
        parts.extend((!lines.is_empty()).then(|| format!("log\n  {}", lines.join("\n  "))));
        parts.join("\n\n")
    }
}
