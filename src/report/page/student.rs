//! A student's own page. It is given that student's row and games, and no one else's.

use anyhow::Result;
use minijinja::{Value, context};
use plylab_common::text::{counted, escape, grouped};
use plylab_engine::rules::Rules;
use plylab_experiment::grading::{Marks, Opponent, PassVerdict, StudentMarks, as_percent};
use plylab_experiment::record::{EntryStatus, GameRecord, Manifest, PlayerRecord};
use plylab_learning::analysis::{Analysis, AnalysisIndex, TellingPosition};

use super::templates::Templates;
use super::{games, parts};
use crate::answer::telling_exhibit;
use crate::feedback::{CheckFindings, Examination, OwnGames, own_command, own_file};
use crate::format::mark_text;

/// What the pages of one class share.
pub struct StudentPages<'a> {
    templates: Templates,
    manifest: &'a Manifest,
    opponents: &'a [Opponent],
    out_of: f64,
    rule: &'a str,
    rules: Rules,
}

impl<'a> StudentPages<'a> {
    pub fn new(manifest: &'a Manifest, marks: &'a Marks) -> Result<Self> {
        Ok(Self {
            templates: Templates::new()?,
            manifest,
            opponents: &marks.opponents,
            out_of: marks.out_of(),
            rule: &marks.rule,
            rules: manifest.variants[0].rules,
        })
    }

    pub fn render(&self, row: &StudentMarks, own: &OwnGames, found: Examination) -> Result<String> {
        let student = &row.student;
        let all = &self.manifest.variants[0].players;
        let player = student.player().map(|player| &all[player]);
        let names = self.opponents.iter().map(|opponent| opponent.name.as_str());
        let own_player = player.map(|player| (student.name.as_str(), player));
        let players: Vec<_> = names.zip(all).chain(own_player).collect();
        let run = (!own.0.is_empty())
            .then(|| games::of_student(&own.0, &players, &self.rules, &found.reviews))
            .transpose()?;
        let errors = match &student.status {
            EntryStatus::Broken { error, why, .. } if error != why => vec![error],
            _ => found.checked.iter().flat_map(|checked| &checked.errors).collect(),
        };
        let about = [
            Some(self.manifest.title.clone()),
            Some(self.rules.to_string()),
            student.entry.clone(),
            player.map(PlayerRecord::settings).filter(|settings| !settings.is_empty()),
            student.is_known_to_be_late().then(|| "handed in late".into()),
        ];
        let is_unchecked = player.is_some() && found.checked.is_none();
        let check =
            || escape::line(&own_command(&["check", own_file(student)], &self.rules)).into_owned();
        let page = context! {
            title => escape::line(&student.name),
            kind => "feedback",
            about => parts::lines(&about.into_iter().flatten().collect::<Vec<_>>()),
            mark => row.mark.map(|mark| mark.to_string()),
            out_of => self.out_of.to_string(),
            is_borderline => row.is_borderline,
            reasons => parts::lines(&row.reasons),
            notes => parts::lines(&student.notes),
            rule => self.rule,
            opponents => (0..self.opponents.len()).map(|it| self.opponent(it, row)).collect::<Value>(),
            errors => errors.into_iter().map(|error| parts::excerpt(error)).collect::<Value>(),
            forfeits => own.forfeits().map(|game| self.forfeit(game)).collect::<Value>(),
            checked => found.checked.as_ref().map(checked),
            check_command => is_unchecked.then(check),
            embedded => grouped(own.0.len() as u64),
            played => counted(row.results.iter().map(|result| result.games).sum(), "game"),
            run => run.map(Value::from_safe_string),
            version => escape::line(&self.manifest.version),
            analysis => player.map_or(Ok(None), |player| self.analysis(row, player, found))?,
        };
        self.templates.render("student.html", page)
    }

    fn opponent(&self, place: usize, row: &StudentMarks) -> Value {
        let (Opponent { name, pass, marks }, result) =
            (&self.opponents[place], row.results.get(place));
        let verdict = match result.map(|result| result.verdict) {
            Some(PassVerdict::Pass) => "passed",
            Some(PassVerdict::BorderlinePass) => "passed, borderline",
            Some(PassVerdict::BorderlineFail) => "failed, borderline",
            Some(PassVerdict::Fail) => "failed",
            None => "not played",
        };
        let counts = result.map(|it| [it.games, it.wins, it.draws, it.losses]).unwrap_or_default();
        context! {
            name => escape::line(name),
            mark => mark_text(row.mark_against(place)),
            marks => marks.to_string(),
            verdict,
            passes => result.is_some_and(|result| result.verdict.passes()),
            score => result.map(|result| as_percent(result.score.value)),
            pass => as_percent(*pass),
            counts => counts.map(grouped),
        }
    }

    fn forfeit(&self, game: &GameRecord) -> Value {
        context! {
            game => game.fixture.game,
            opponent => escape::line(&self.opponents[OwnGames::opponent(game)].name),
            reason => game.outcome.reason.name(),
            detail => escape::line(&game.detail),
            log => parts::excerpt(&game.log),
        }
    }

    fn analysis(
        &self,
        row: &StudentMarks,
        player: &PlayerRecord,
        Examination { judge, reviews, .. }: Examination,
    ) -> Result<Option<Value>> {
        if reviews.is_empty() {
            return Ok(None);
        }
        let losses = row.results.iter().map(|result| result.losses).sum();
        let method = format!(
            "A judge ({judge}) went through {} of your {}.",
            reviews.len(),
            counted(losses, "lost game")
        );
        let games: Value = reviews.iter().map(|review| review.game.number).collect();
        let analysis = Analysis { contents: AnalysisIndex::default(), reviews };
        let script = [own_file(&row.student).to_owned()].into_iter().chain(player.keys.words());
        let script = script.collect::<Vec<_>>().join(",");
        let exhibit = |telling: &TellingPosition<'_>| {
            let fen = telling.fen().filter(|_| player.script.is_some());
            let ranking = |fen: String| {
                own_command(&["search", &script, "--fen", &fen, "--all"], &self.rules)
            };
            parts::exhibit(&telling_exhibit(telling, fen.map(ranking).unwrap_or_default()))
        };
        let exhibits = analysis.telling().iter().map(exhibit).collect::<Result<Value>>()?;
        Ok(Some(context! { method, games, exhibits }))
    }
}

fn checked(CheckFindings { positions, failed, warnings, .. }: &CheckFindings) -> Value {
    context! {
        positions => counted(*positions, "position"),
        failed => (*failed > 0).then(|| grouped(*failed)),
        warnings => warnings.iter().map(|warning| parts::excerpt(warning)).collect::<Value>(),
    }
}
