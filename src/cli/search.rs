use anyhow::{Context as _, Result, bail};
use serde_json::json;

use super::flags::SearchFlags;
use super::output::{json_number, note, say, say_json, warn};
use super::{Context, Status};
use crate::play::{PlayerSpec, Venue};
use crate::rules::{Playout, Rules};
use crate::search::{Analysis, Interrupt};
use crate::text::grouped;

/// Find a heuristic's best move in one position
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  plylab search example,depth=10\n  \
    plylab search mine.rhai --game hexapawn --size 4 --depth 3 --trace trace.txt")]
pub struct Args {
    /// A script or a shipped heuristic, with any keys: mine.rhai,depth=8,KING=3
    player: String,
    #[command(flatten)]
    search: SearchFlags,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let (rules, conditions) = (context.rules()?, context.conditions(&self.search)?);
        let playout = Playout::new(rules, context.position()?);
        if let Some(outcome) = playout.outcome() {
            bail!("there is no move to search for: {}", outcome.sentence(rules.kind()));
        }
        let mut loader = conditions.loader(Venue::Lab)?;
        let entrant = loader.load(&PlayerSpec::parse(&self.player)?)?;
        entrant.warnings().iter().for_each(warn);
        let searcher = entrant.searcher().with_context(|| {
            format!("`{}` does not search; give a script or a shipped heuristic", self.player)
        })?;
        loader.begin_traces(note)?;
        let side = playout.position().turn;
        let analysed =
            searcher.player(side, conditions.seed()).analyse(&playout, &Interrupt::default())?;
        loader.traces.warnings().for_each(warn);
        match analysed {
            Ok(analysis) => show(&rules, &analysis, context).map(|()| Status::Done),
            Err(failure) => {
                note(&failure);
                if context.flags.json {
                    say_json(
                        &json!({ "fen": rules.fen(playout.position()), "error": failure.summary() }),
                    )?;
                }
                Ok(Status::Faulty)
            }
        }
    }
}

fn show(rules: &Rules, analysis: &Analysis, context: &Context) -> Result<()> {
    let Analysis { line, score, depth, nodes, evals, elapsed } = analysis;
    let line: Vec<_> = line.iter().map(|legal| rules.move_text(legal)).collect();
    let ms = elapsed.as_secs_f64() * 1e3;
    if context.flags.json {
        return say_json(&json!({
            "move": line[0], "pv": line, "depth": depth, "nodes": nodes, "evals": evals, "ms": ms,
            "value": score.value().map(json_number), "win_in": score.win_in(),
        }));
    }
    let (nodes, evals) = (grouped(*nodes), grouped(*evals));
    say(format_args!("move   {}\nvalue  {score}\nline   {}", line[0], line.join(" ")))?;
    say(format_args!("depth  {depth}\nnodes  {nodes}\nevals  {evals}\ntime   {ms:.2} ms"))
}
