//! What an editor asks of a file whose text may not be saved yet.

use std::path::Path;

use anyhow::Result;
use plylab_common::text::{Diagnostic, TextFile};
use plylab_engine::board::{Position, Side, Square, Word};
use plylab_experiment::{Place, Rubric, Settings};
use plylab_play::{Entrant, Host, PlayerSpec, Venue, Who};
use plylab_script::{Heuristic, Script, Source};

use super::{Conditions, Lab};

/// What a piece is worth to its owner: the script's value with it, less that without it.
#[derive(Debug, PartialEq)]
pub struct PieceWorth {
    pub square: Square,
    /// None if the script fails without the piece.
    pub worth: Option<f64>,
}

impl Lab<'_> {
    /// Loads a script, with any `unsaved` text standing in for its file's.
    pub fn entrant(
        &self,
        player: &PlayerSpec,
        unsaved: Option<&str>,
        conditions: &Conditions,
    ) -> Result<Entrant> {
        let (mut loader, tell) =
            (conditions.loader(self.host, Venue::Lab)?, |news| self.listener.tables(news));
        match (&player.who, unsaved) {
            (Who::File(path), Some(text)) => {
                let script = Script::load(Source::at(path, text), &loader.rules)?;
                loader.load_with_script(player, &script, &tell)
            }
            _ => loader.load(player, &tell),
        }
    }

    /// Takes each piece away in turn, judging for `side`. An interrupt leaves the rest out.
    pub fn heat_map(
        &self,
        heuristic: &Heuristic,
        position: &Position,
        ply: u32,
        side: Side,
    ) -> Vec<PieceWorth> {
        let mut evaluator = heuristic.evaluator(side);
        let Ok(whole) = evaluator.evaluate(position, ply) else { return Vec::new() };
        let worth = |square| {
            let mut without = *position;
            without.put(square, None);
            let sign = if position.pieces(side).contains(square) { 1.0 } else { -1.0 };
            let worth = evaluator.evaluate(&without, ply).ok().map(|rest| sign * (whole - rest));
            PieceWorth { square, worth }
        };
        position
            .occupied()
            .squares()
            .take_while(|_| !self.interrupt.is_raised())
            .map(worth)
            .collect()
    }
}

/// The first mistake in the text of an experiment file or a rubric. Its players are not loaded.
pub fn experiment_mistake(path: &Path, text: &str, host: &Host) -> Option<Diagnostic> {
    let error = match Rubric::is_in(text) {
        true => Rubric::parse(path, text, host).and_then(Rubric::into_settings).err()?,
        false => Settings::parse(path, text, host).err()?,
    };
    let Some(line) = Place::line_of(&error) else {
        return Some(Diagnostic::error(format!("{error:#}")));
    };
    // The outermost cause only names the line.
    let causes: Vec<_> = error.chain().skip(1).map(ToString::to_string).collect();
    let start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
    let mut mistake = Diagnostic::error(causes.join(": "));
    mistake.span = Some(start..start + text[start..].lines().next().map_or(0, str::len));
    mistake.file = Some(TextFile { label: path.to_string_lossy().into(), text: text.into() });
    Some(mistake)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_piece_of_unsaved_text_has_its_worth_to_its_own_side() {
        let host = &plylab_play::Host::for_tests();
        let lab = Lab { host, threads: None, interrupt: Default::default(), listener: &() };
        let text = "fn worth(b, w) { 7 * b.men(w).len() + 30 / b.kings(w).len() }
            fn evaluatePosition(b) { worth(b, getColor()) - 2 * worth(b, !getColor()) }";
        let player = PlayerSpec::parse("never saved.rhai").unwrap();
        let entrant = lab.entrant(&player, Some(text), &Conditions::default()).unwrap();
        let heuristic = &entrant.searcher().unwrap().heuristic;
        let position = heuristic.rules().read_fen("B:W21,K22:B1,K2,K3").unwrap().position;
        let map = lab.heat_map(heuristic, &position, 0, Side::Top);
        let worths: Vec<_> = map.iter().map(|piece| piece.worth).collect();
        assert_eq!(worths, [Some(7.0), Some(-15.0), Some(-15.0), Some(14.0), None]);
    }

    #[test]
    fn an_experiments_mistake_is_placed_on_its_line() {
        let text = "# é\ngames = 3\n[[player]]\nscript = 'example'\n";
        let mistake = experiment_mistake("a.toml".as_ref(), text, &Host::for_tests()).unwrap();
        assert_eq!(&text[mistake.span.clone().unwrap()], "games = 3");
        assert!(mistake.message.starts_with("games must be even"), "{mistake}");
        assert_eq!(
            experiment_mistake("a.toml".as_ref(), &text.replace('3', "4"), &Host::for_tests()),
            None
        );
    }
}
