use std::io::{IsTerminal, stderr};

use anyhow::{Result, ensure};
use plylab_common::text::grouped;
use plylab_engine::rules::Rules;
use plylab_engine::search::SearchResult;
use plylab_lab::jobs::SearchOptions;
use plylab_lab::{FigureFile, GameLine, PositionSearch, Searched, no_tree};
use plylab_play::{ClassList, PlayerSpec, Who};
use serde_json::{Value, json};

use super::flags::StoredFlags;
use super::output::{json_number, note, say, say_json, table};
use super::{Context, Status, bot_search, mcts};

/// Find a player's best move in one position
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  plylab search example,depth=10\n  \
    plylab search mine.rhai --moves \"11-15 23-19\" --all\n  \
    plylab search mcts,playouts=100000 --game connect4 --all\n  \
    plylab search champion --from results/match --number 7 --ply 22\n  \
    plylab search mine.rhai --game hexapawn --size 4 --depth 3 --trace trace.txt\n  \
    plylab search example --game hexapawn --size 3 --depth 3 --figure tree.png")]
pub struct Args {
    /// A script, a shipped heuristic, a bot or mcts, with any keys: mine.rhai,depth=8,KING=3
    player: String,
    /// Play these moves first, such as "11-15 23-19"
    #[arg(long, value_name = "MOVES", default_value = "", hide_default_value = true)]
    moves: String,
    /// Rank every legal move, searching each by itself; for mcts, by its visits
    #[arg(long)]
    all: bool,
    /// Draw a small search as a tree, in this .svg or .png file
    #[arg(long, value_name = "FILE")]
    figure: Option<FigureFile>,
    /// Confine a Python or Java bot as a class's are; one in a folder or a zip always is
    #[arg(long)]
    confine: bool,
    #[command(flatten)]
    stored: StoredFlags,
    /// With --from, the position after this many plies
    #[arg(long, value_name = "N", requires = "from")]
    ply: Option<u32>,
    #[command(flatten)]
    search: SearchOptions,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        context.rules()?;
        let (mut player, mut class) = (PlayerSpec::parse(&self.player)?, ClassList::default());
        if let Some(bot) = bot_search::sent_in(&player.who, &context.host, &mut class)? {
            player.who = bot;
        }
        if self.confine {
            let can_be_confined = matches!(player.who, Who::Python { .. } | Who::Java(_));
            ensure!(
                can_be_confined,
                "--confine is for a Python or a Java bot, not `{}`",
                player.who
            );
            class.add([&player]);
        }
        let (player, conditions) = (&player, context.conditions(&self.search)?);
        let figure = self.figure.as_ref();
        ensure!(figure.is_none() || player.who.is_script(), no_tree(&player.who));
        let line = GameLine { stored: self.stored.at(self.ply), moves: self.moves };
        context.job(|lab| {
            let playout = &lab.playout(&line, &conditions)?;
            let rules = playout.rules();
            if player.who.is_bot() {
                ensure!(!self.all, "--all cannot rank a bot's moves, since a bot gives only one");
                return bot_search::run(lab, player, &class, playout, &conditions, context);
            }
            if player.who == Who::Mcts {
                let found = lab.search_by_playouts(player, playout, &conditions)?;
                return mcts::print(rules, &found, self.all, context).map(|()| Status::Done);
            }
            let tell: &dyn Fn(&SearchResult) = &|SearchResult { depth, score, line, .. }| {
                note(format_args!(
                    "depth {depth:>2}  {:>10}  {}",
                    score.to_string(),
                    rules.line_text(line)
                ));
            };
            let on_depth = stderr().is_terminal().then_some(tell);
            let search = PositionSearch { player, playout, ranks_all: self.all, on_depth, figure };
            match lab.search(search, &conditions)? {
                Ok(found) if context.flags.json => say_json(&to_json(rules, &found))?,
                Ok(found) => say(to_text(rules, &found))?,
                Err(failure) => {
                    note(&failure);
                    if context.flags.json {
                        let fen = rules.fen(playout.position());
                        say_json(&json!({ "fen": fen, "error": failure.summary() }))?;
                    }
                    return Ok(Status::Faulty);
                }
            }
            Ok(Status::Done)
        })
    }
}

fn to_json(rules: &Rules, Searched { best, moves }: &Searched) -> Value {
    let of =
        |SearchResult { line, score, depth, nodes, evals, cutoffs, elapsed }: &SearchResult| {
            let line: Vec<_> = line.iter().map(|legal| rules.move_text(legal)).collect();
            json!({
                "move": line[0], "pv": line, "depth": depth, "nodes": nodes, "evals": evals,
                "cutoffs": cutoffs,
                "ms": elapsed.as_secs_f64() * 1e3,
                "value": score.value().map(json_number), "win_in": score.win_in(),
            })
        };
    let mut json = of(best);
    if !moves.is_empty() {
        json["moves"] = moves.iter().map(of).collect();
    }
    json
}

fn to_text(rules: &Rules, Searched { best, moves }: &Searched) -> String {
    let SearchResult { line, score, depth, nodes, evals, elapsed, .. } = best;
    let (first, line) = (rules.move_text(&line[0]), rules.line_text(line));
    let (nodes, evals, ms) = (grouped(*nodes), grouped(*evals), elapsed.as_secs_f64() * 1e3);
    let text = format!(
        "move   {first}\nvalue  {score}\nline   {line}\n\
         depth  {depth}\nnodes  {nodes}\nevals  {evals}\ntime   {ms:.2} ms"
    );
    let row = |SearchResult { line, score, .. }: &SearchResult| {
        vec![rules.move_text(&line[0]), score.to_string(), rules.line_text(&line[1..])]
    };
    match moves[..] {
        [] => text,
        _ => format!("{text}\n\n{}", table(&["move", "value", "then"], moves.iter().map(row))),
    }
}
