use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use plylab_common::limits;
use plylab_common::text::{self, Diagnostic, Writer, escape};
use plylab_engine::board::{Position, Side};
use plylab_engine::rules::Rules;
use plylab_lab::{FigureFile, GameLine, ValuesFigure};
use plylab_play::{PlayerSpec, Unnamed, load_heuristic, name_players};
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
    plylab eval mine.rhai,KING=3 --fens positions.txt --for top --json\n  \
    plylab eval mine.rhai champion --moves \"11-15 23-19\" --heat --figure board.png")]
pub struct Args {
    /// Scripts or shipped heuristics, with any parameters: mine.rhai,KING=3
    #[arg(value_name = "SCRIPT", required_unless_present = "moves")]
    scripts: Vec<String>,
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
    /// Draw the board with each value and its terms, in this .svg or .png file
    #[arg(long, value_name = "FILE", conflicts_with = "watch")]
    figure: Option<FigureFile>,
    /// In the figure, write on each piece what it is worth
    #[arg(long, requires = "figure")]
    heat: bool,
    #[command(flatten)]
    watch: WatchFlag,
}

/// A heuristic and its name.
type Named = (String, Heuristic);

struct Evaluation {
    side: Side,
    explanation: Explanation,
    /// Each legal move with its rating, under `--moves`.
    ratings: Vec<(String, f64)>,
}

impl Args {
    pub fn run(mut self, context: &Context) -> Result<Status> {
        // In `eval --moves mine.rhai`, what follows the flag is the script.
        if self.scripts.is_empty() {
            self.scripts.extend(self.moves.replace(String::new()));
        }
        let players = self.scripts.iter().map(|script| PlayerSpec::parse(script));
        let players = players.collect::<Result<Vec<_>>>()?;
        let names =
            name_players(&players.iter().map(|it| Unnamed::new(it, None)).collect::<Vec<_>>())?;
        let line = GameLine {
            stored: self.stored.at(self.ply),
            moves: self.moves.clone().unwrap_or_default(),
        };
        let has_position = context.flags.options.fen.is_some() || !line.moves.is_empty();
        ensure!(self.fens.is_none() || !has_position, "give --fen or --moves, or --fens, not both");
        context.rules()?;
        let playout = context.playout(&line)?;
        self.ply = self.ply.filter(|_| line.stored.is_none()).or(Some(playout.plies()));
        self.watch.run(&players, self.fens.as_deref(), || {
            let (rules, mut heuristics) = (playout.rules(), Vec::new());
            for (name, player) in names.iter().zip(&players) {
                heuristics.push((name.clone(), self.load(player, rules, context)?));
            }
            let (status, positions) = match &self.fens {
                Some(file) => self.show_file(&heuristics, rules, file, context)?,
                None => (
                    self.show(&heuristics, playout.position(), context)?,
                    vec![*playout.position()],
                ),
            };
            let (Some(file), Status::Done) = (&self.figure, status) else { return Ok(status) };
            let inputs = players.iter().flat_map(|player| player.who.files());
            let writer = Writer::new(inputs.chain(self.fens.clone()));
            let asked = ValuesFigure {
                rules,
                heuristics: &heuristics,
                positions: &positions,
                ply: self.ply.unwrap_or_default(),
                side: self.side,
                has_heat: self.heat,
            };
            context.job(|lab| {
                lab.save_figure(&lab.values_figure(&asked)?, file, &writer).map(|()| Status::Done)
            })
        })
    }

    fn load(&self, player: &PlayerSpec, rules: &Rules, context: &Context) -> Result<Heuristic> {
        let backend = context.flags.options.backend;
        let heuristic = load_heuristic(player, rules, backend, context.host.library)?;
        heuristic.warnings().iter().for_each(|warning| warn(warning.summary()));
        let other_way = match heuristic.script().source().is_java() {
            true => "since a Java heuristic rates no moves; `plylab search --all` ranks them",
            false => "or the script to define `rateMove`",
        };
        ensure!(
            heuristic.script().rates_moves() || !self.rates(),
            "--moves needs a list of moves, {other_way}"
        );
        Ok(heuristic)
    }

    fn rates(&self) -> bool {
        self.moves.as_deref() == Some("")
    }

    /// Also gives the positions that it could read.
    fn show_file(
        &self,
        heuristics: &[Named],
        rules: &Rules,
        file: &Path,
        context: &Context,
    ) -> Result<(Status, Vec<Position>)> {
        let text::Decoded { text, lost_letters } = text::read_lossy(file, limits::GAME_FILE_BYTES)?;
        lost_letters.iter().for_each(|lost| warn(lost.warning()));
        let lines = (1..).zip(text.lines().map(str::trim));
        let mut fens =
            lines.filter(|(_, line)| !line.is_empty() && !line.starts_with(['#', '%'])).peekable();
        ensure!(fens.peek().is_some(), "{} holds no FEN", file.display());
        let (mut status, mut positions) = (Status::Done, Vec::new());
        while let Some((number, fen)) = fens.next() {
            let place = format!("{} line {number}", file.display());
            let shown = match rules.read_fen(fen) {
                Ok(setting) => {
                    setting
                        .warning
                        .iter()
                        .for_each(|warning| warn(format_args!("{place}: {warning}")));
                    positions.push(setting.position);
                    self.show(heuristics, &setting.position, context)?
                }
                Err(error) => fail(fen, &format!("{place}: {error}"), context)?,
            };
            status = if shown == Status::Done { status } else { shown };
            if !context.flags.json && fens.peek().is_some() {
                say("")?;
            }
        }
        Ok((status, positions))
    }

    /// Several heuristics are each named, under one diagram.
    fn show(&self, heuristics: &[Named], position: &Position, context: &Context) -> Result<Status> {
        let (mut status, mut has_diagram) = (Status::Done, false);
        for (name, heuristic) in heuristics {
            let (rules, fen) = (heuristic.rules(), heuristic.rules().fen(position));
            let name = (heuristics.len() > 1).then_some(name.as_str());
            let mut json = match self.evaluate(heuristic, position) {
                Ok(evaluation) if context.flags.json => evaluation.json(&fen, self.rates()),
                Ok(evaluation) => {
                    if !std::mem::replace(&mut has_diagram, true) {
                        say(format_args!("{}\n{fen}", rules.diagram(position)))?;
                    }
                    let name = name.map(|name| format!("{}: ", escape::line(name)));
                    say(format_args!(
                        "\n{}{}",
                        name.unwrap_or_default(),
                        evaluation.text(heuristic)
                    ))?;
                    continue;
                }
                Err(error) => {
                    note(format_args!("error: {error}"));
                    status = Status::Faulty;
                    json!({ "fen": fen, "error": error.summary() })
                }
            };
            if let Some(name) = name {
                json["player"] = name.into();
            }
            if context.flags.json {
                say_json(&json)?;
            }
        }
        Ok(status)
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

fn fail(fen: &str, message: &str, context: &Context) -> Result<Status> {
    note(format_args!("error: {message}"));
    if context.flags.json {
        say_json(&json!({ "fen": fen, "error": message }))?;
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
