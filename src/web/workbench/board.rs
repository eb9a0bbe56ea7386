//! The board beside the code: its position, and what a script makes of it.

use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;
use plylab_engine::rules::{Playout, Rules};
use plylab_engine::search::SearchResult;
use plylab_lab::{Conditions, Event, Lab, Line, Listener, PieceWorth};
use plylab_script::Heuristic;
use serde::Deserialize;
use serde_json::{Value, json};

use super::problems::{self, EditedFile};
use super::state::{Choices, ServerState};

/// The time for ranking all the moves while the user types, and for a second try if that was too short.
const QUICK_SEARCH: Duration = Duration::from_millis(80);
const FULL_SEARCH: Duration = Duration::from_secs(5);

/// A position, as the moves that led to it.
#[derive(Deserialize)]
pub struct BoardState {
    choices: Choices,
    /// The usual start, if none is given.
    start: Option<String>,
    moves: Vec<String>,
}

#[derive(Default)]
struct WarningList(Mutex<Vec<String>>);

impl Listener for WarningList {
    fn hear(&self, event: Event<'_>) {
        if let (Event::Warning(text), Ok(mut warnings)) = (event, self.0.lock()) {
            warnings.push(text.into());
        }
    }
}

impl BoardState {
    fn set(&self, server: &ServerState, lab: &Lab<'_>) -> Result<(Playout, Conditions)> {
        let conditions = Conditions { fen: self.start.clone(), ..server.conditions(self.choices)? };
        let line = Line { moves: self.moves.join(" "), ..Line::default() };
        Ok((lab.playout(&line, &conditions)?, conditions))
    }

    pub fn position(&self, server: &ServerState) -> Result<Value> {
        let warnings = WarningList::default();
        let lab = Lab {
            host: &server.host,
            threads: None,
            interrupt: Default::default(),
            listener: &warnings,
        };
        let (playout, _) = self.set(server, &lab)?;
        let (rules, outcome) = (playout.rules(), playout.outcome());
        let legal = if outcome.is_some() { Vec::new() } else { playout.legal_moves() };
        Ok(json!({
            "start": rules.fen(playout.start()),
            "fen": rules.fen(playout.position()),
            "legal": legal.iter().map(|legal| rules.move_text(legal)).collect::<Value>(),
            "ending": outcome.map(|outcome| outcome.sentence(rules.kind())),
            "warnings": warnings.0.into_inner()?,
        }))
    }

    /// If the script fails, the answer has its error under `problem`, and whatever was found before.
    pub fn inspect(
        &self,
        server: &ServerState,
        lab: &Lab<'_>,
        file: &EditedFile,
        patient: bool,
    ) -> Result<Value> {
        let ((playout, conditions), mut found) = (self.set(server, lab)?, json!({}));
        let searches = playout.legal_moves().len() as u32 + 1;
        let conditions = with_time_limit(
            conditions,
            if patient { FULL_SEARCH } else { QUICK_SEARCH } / searches,
        )?;
        let fault = file.load(server, lab, &conditions.showing_failures()).and_then(|entrant| {
            found = judge(lab, problems::heuristic_of(&entrant)?, &playout)?;
            if playout.outcome().is_none() {
                let ranked =
                    lab.search_with(&entrant, &playout, true, None, conditions.seed())??;
                found["moves"] =
                    ranked.moves.iter().map(|it| searched(it, playout.rules())).collect();
            }
            Ok(())
        });
        found["problem"] = json!(fault.err().map(|error| problems::of_error(server, &error, file)));
        Ok(found)
    }

    pub fn choose_move(
        &self,
        server: &ServerState,
        lab: &Lab<'_>,
        file: &EditedFile,
    ) -> Result<Value> {
        let (playout, conditions) = self.set(server, lab)?;
        let conditions = with_time_limit(conditions, FULL_SEARCH)?;
        let chosen = file.load(server, lab, &conditions).and_then(|entrant| {
            Ok(lab.search_with(&entrant, &playout, false, None, conditions.seed())??.best)
        });
        Ok(match chosen {
            Ok(found) => searched(&found, playout.rules()),
            Err(error) => json!({ "problem": problems::of_error(server, &error, file) }),
        })
    }
}

/// Stops each search after this long, if it has not reached its depth.
fn with_time_limit(mut conditions: Conditions, time: Duration) -> Result<Conditions> {
    conditions.keys.set("time", &format!("{}ms", time.as_millis().max(1)))?;
    Ok(conditions)
}

fn judge(lab: &Lab<'_>, heuristic: &Heuristic, playout: &Playout) -> Result<Value> {
    let (position, ply) = (playout.position(), playout.plies());
    let explained = heuristic.explain(position, ply, position.turn)?;
    let piece = |PieceWorth { square, worth }| json!({ "square": playout.rules().geometry().number(square), "worth": worth });
    let heat = lab.heat_map(heuristic, position, ply, position.turn);
    Ok(json!({
        "side": playout.rules().kind().colour(position.turn),
        "value": explained.value, "terms": explained.terms, "log": explained.log,
        "heat": heat.into_iter().map(piece).collect::<Value>(),
    }))
}

fn searched(SearchResult { line, score, depth, .. }: &SearchResult, rules: &Rules) -> Value {
    let line: Value = line.iter().map(|legal| rules.move_text(legal)).collect();
    json!({ "line": line, "value": score.value(), "win_in": score.win_in(), "depth": depth })
}
