//! The file in the editor, and its errors and warnings with their places.

use anyhow::{Context, Result, ensure};
use plylab_common::text::{Diagnostic, Severity};
use plylab_engine::rules::Playout;
use plylab_lab::{Conditions, Language, experiment_mistake};
use plylab_play::{Entrant, Searcher};
use plylab_script::{Backend, review};
use serde::{Deserialize, Serialize};

use super::bench::{Bench, Choices};
use super::bots::{EditedBot, NotRun};
use crate::web::call::{Call, CallContext};
use crate::web::wording::{in_experiment_terms, in_page_terms};

/// A file of the folder, or a shipped heuristic.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EditedFile {
    pub name: String,
    /// Stands in for what the disk holds.
    text: Option<String>,
}

impl EditedFile {
    pub fn load(&self, context: &CallContext<'_>, conditions: &Conditions) -> Result<Entrant> {
        let player = context.bench()?.player(&self.name)?;
        ensure!(!player.who.is_bot(), "{} is a bot, not a script", self.name);
        context.lab()?.entrant(&player, self.text.as_deref(), conditions)
    }
}

pub fn searcher_of(entrant: &Entrant) -> Result<&Searcher> {
    entrant.searcher().context("that player is not a script")
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Problem {
    severity: ProblemSeverity,
    message: String,
    help: Option<String>,
    /// The imported file that it is in, if it is not in the edited one.
    file: Option<String>,
    line: Option<usize>,
    /// In the edited file. It counts UTF-16 units, as a browser does.
    span: Option<(usize, usize)>,
    /// The position that the script failed on, and what it had logged there.
    fen: Option<String>,
    log: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum ProblemSeverity {
    Error,
    Warning,
    /// Only a remark.
    Fine,
}

impl Problem {
    /// A file that is only there to be imported is not at fault for lacking `evaluatePosition`.
    pub fn of_error(bench: &Bench, error: &anyhow::Error, file: &EditedFile) -> Self {
        let Some(diagnostic) = error.downcast_ref::<Diagnostic>() else {
            return Self::new(&Diagnostic::error(format!("{error:#}")), file);
        };
        match diagnostic.span.is_none().then(|| bench.workspace.importer_of(&file.name)).flatten() {
            Some(importer) => {
                let message = format!("{importer} imports this file. Save it, and try it there.");
                let remark = Self::new(&Diagnostic::warning(message), file);
                Self { severity: ProblemSeverity::Fine, ..remark }
            }
            None => Self::new(diagnostic, file),
        }
    }

    fn new(diagnostic: &Diagnostic, edited: &EditedFile) -> Self {
        let (own, other) = match &diagnostic.file {
            Some(file) if Some(&*file.text) != edited.text.as_deref() => (None, Some(&*file.label)),
            file => (file.as_ref(), None),
        };
        let span = own.zip(diagnostic.span.as_ref()).map(|(file, span)| {
            let units = |end| file.text.get(..end).unwrap_or(&file.text).encode_utf16().count();
            (units(span.start), units(span.end))
        });
        let position = diagnostic.position.as_ref();
        let reworded = match Language::of(edited.name.as_ref()) {
            Some(Language::Toml) => in_experiment_terms,
            _ => in_page_terms,
        };
        Self {
            severity: match diagnostic.severity {
                Severity::Error => ProblemSeverity::Error,
                Severity::Warning => ProblemSeverity::Warning,
            },
            message: reworded(&diagnostic.message),
            help: diagnostic.help.as_deref().map(reworded),
            file: other.map(String::from),
            line: diagnostic.line(),
            span,
            fen: position.map(|it| it.fen.clone()),
            log: position.map(|it| it.log.clone()).unwrap_or_default(),
        }
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CheckCall {
    file: EditedFile,
    choices: Choices,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CheckResult {
    problems: Vec<Problem>,
    /// Only for a script or a bot that loads.
    trial: Option<TrialResult>,
    not_run: Option<NotRun>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TrialResult {
    positions: usize,
    failed: usize,
    /// None for a bot.
    is_compiled: Option<bool>,
    nanoseconds_per_call: Option<f64>,
    nodes_per_move: Option<u64>,
}

impl Call for CheckCall {
    type Reply = CheckResult;

    fn answer(self, context: &CallContext<'_>) -> Result<CheckResult> {
        let (mut found, file) = (self.check_text(context)?, &self.file);
        // The editor's text no longer shows that the file was in another encoding.
        let lost = context.bench()?.workspace.lost_letters(&file.name);
        let warning = lost.map(|lost| Problem::new(&Diagnostic::warning(lost.warning()), file));
        found.problems.extend(warning.filter(|_| file.text.is_some()));
        Ok(found)
    }
}

impl CheckCall {
    fn check_text(&self, context: &CallContext<'_>) -> Result<CheckResult> {
        let (bench, file) = (context.bench()?, &self.file);
        if let (Some(Language::Toml), Some(text)) = (Language::of(file.name.as_ref()), &file.text) {
            bench.workspace.locate(&file.name)?;
            let mistake = experiment_mistake(file.name.as_ref(), text, &bench.host);
            let problems = mistake.iter().map(|it| Problem::new(it, file)).collect();
            return Ok(CheckResult { problems, ..CheckResult::default() });
        }
        let conditions = bench.conditions(self.choices)?.showing_failures();
        if let Some(bot) = EditedBot::named(&file.name) {
            return self.check_bot(&bot, &conditions, context);
        }
        let entrant = match file.load(context, &conditions) {
            Ok(entrant) => entrant,
            Err(error) => {
                let others =
                    error.downcast_ref::<Diagnostic>().into_iter().flat_map(|it| &it.others);
                let mut problems = vec![Problem::of_error(bench, &error, file)];
                problems.extend(others.map(|it| Problem::new(it, file)));
                return Ok(CheckResult { problems, ..CheckResult::default() });
            }
        };
        let heuristic = &searcher_of(&entrant)?.heuristic;
        let review = review(heuristic, heuristic.rules().start(), conditions.seed());
        let found = review.failures.iter().chain(&review.warnings);
        Ok(CheckResult {
            problems: found.map(|it| Problem::new(it, file)).collect(),
            trial: Some(TrialResult {
                positions: review.positions,
                failed: review.failed,
                is_compiled: Some(heuristic.backend() == Backend::Compiled),
                nanoseconds_per_call: review.nanoseconds_per_call,
                nodes_per_move: None,
            }),
            not_run: None,
        })
    }

    fn check_bot(
        &self,
        bot: &EditedBot<'_>,
        conditions: &Conditions,
        context: &CallContext<'_>,
    ) -> Result<CheckResult> {
        if let not_run @ Some(_) = bot.obstacle(context)? {
            return Ok(CheckResult { not_run, ..CheckResult::default() });
        }
        let (lab, rules) = (context.lab()?, conditions.rules()?);
        let start = Playout::new(rules, rules.start());
        let review = match bot
            .load(context, conditions)
            .and_then(|bot| lab.review_bot(&bot, &start, conditions.seed()))
        {
            Ok(review) => review,
            Err(error) => {
                let problems = vec![Problem::of_error(context.bench()?, &error, &self.file)];
                return Ok(CheckResult { problems, ..CheckResult::default() });
            }
        };
        let found = review.failures.iter().chain(&review.warnings);
        Ok(CheckResult {
            problems: found.map(|it| Problem::new(it, &self.file)).collect(),
            trial: Some(TrialResult {
                positions: review.positions,
                failed: review.failed,
                is_compiled: None,
                nanoseconds_per_call: None,
                nodes_per_move: review.nodes_per_move,
            }),
            not_run: None,
        })
    }
}
