//! From a run's record to its tables, charts, PDN and page.

mod answer;
mod causes;
pub mod chart;
mod cost;
pub mod drawing;
pub mod feedback;
mod format;
mod game_title;
mod grades;
mod judged;
mod labels;
mod next;
mod notes;
mod output;
mod page;
mod paste;
mod plots;
mod replay;
mod results;
mod row;
mod sample;
mod standings;
mod summary;
mod supply;
mod tables;
mod tally;
#[cfg(test)]
mod tests;
mod verdict;
pub mod viewer;
mod won_endings;

use std::path::Path;

use anyhow::Result;
use chart::save_chart;
use paste::PasteTable;
use plylab_experiment::Outputs;
use plylab_experiment::record::{GameRecord, PDN_FILE, Record};
use plylab_learning::analysis::Analysis;
use rayon::prelude::*;
use replay::Replay;
use sample::GameSample;
use tally::RunTally;

pub use answer::{Answer, AnswerTable, Exhibit, Picture, analysis_answer, tripped_warning};
pub use cost::CostReport;
pub use format::{duration, percent};
pub use grades::gradescope_results;
pub use labels::{Labels, short_names};
pub use output::{AnalysisOutput, CostOutput, RunOutput};
pub use page::StudentPages;
pub use plots::all as charts;
pub use row::{ByName, EloPoints, ReportCell, TableRow};
pub use standings::{PlayerTotals, in_order};
pub use summary::{Audience, Summary, VariantSummary};
pub use verdict::fold_verdicts;

/// Games are replayed in parallel, in batches of about this many plies.
const BATCH_PLIES: u32 = 50_000;

/// Writes every derived file of a results folder, from its record alone.
///
/// The run need not be finished. The work is spread over the current `rayon` pool.
pub fn write(outputs: Outputs<'_>) -> Result<Summary> {
    write_for(Audience::Owner, outputs)
}

/// The same for a record that was made for publishing, and so has aliases and no scripts.
pub fn write_anonymous(outputs: Outputs<'_>) -> Result<Summary> {
    write_for(Audience::Public, outputs)
}

fn write_for(audience: Audience, outputs: Outputs<'_>) -> Result<Summary> {
    let record = Record::open(outputs.folder)?;
    let analysis = Analysis::open(outputs.folder)?;
    let (tally, sample) = read_games(outputs, &record, analysis.as_ref())?;
    let summary = Summary { audience, ..Summary::new(record, tally, analysis)? };
    summary.marks.iter().try_for_each(|marks| grades::write(outputs, marks))?;
    tables::write(outputs, &summary)?;
    summary.analysis.iter().try_for_each(|analysis| judged::write_csv(outputs, analysis))?;
    let (answers, analysed) = (summary.job_answers(), summary.analysis_answer());
    let charts = plots::all(&summary);
    let of_answers = answers.iter().chain(&analysed).flat_map(|answer| &answer.charts);
    let all: Vec<_> = of_answers.chain(&charts).collect();
    let mut pasted: Vec<_> = answers.iter().chain(&analysed).map(PasteTable::of_answer).collect();
    pasted.extend(paste::of_run(&summary));
    let (saved, page) = rayon::join(
        || all.par_iter().try_for_each(|(name, chart)| save_chart(outputs, name, chart)),
        || {
            paste::write(outputs, &pasted, &all)?;
            page::write(
                outputs,
                &summary,
                (&answers, analysed.as_ref()),
                (&charts, &pasted),
                &sample,
            )
        },
    );
    saved.and(page).map(|()| summary)
}

/// Writes the derived files of the analysis of a PDN file, which has no run beside it.
pub fn write_analysis(outputs: Outputs<'_>, analysis: &Analysis) -> Result<()> {
    judged::write_csv(outputs, analysis)?;
    let answer = analysis_answer(analysis, outputs.folder);
    answer.charts.iter().try_for_each(|(name, chart)| save_chart(outputs, name, chart))?;
    let pasted = [PasteTable::of_answer(&answer)];
    paste::write(outputs, &pasted, &answer.charts.iter().collect::<Vec<_>>())?;
    page::write_analysis(outputs, analysis, &answer, &pasted)
}

/// The results so far. Nothing is written, so a run may be going on in the folder.
pub fn read(folder: &Path) -> Result<Summary> {
    let record = Record::open(folder)?;
    let mut tally = RunTally::new(&record.manifest);
    for game in record.games()? {
        let game = game?;
        tally.add(&game, &Replay::of(&game, &record, &[])?, &record.manifest);
    }
    Summary::new(record, tally.finish(), Analysis::open(folder)?)
}

/// The one pass over the games, which also writes them as PDN.
fn read_games(
    outputs: Outputs<'_>,
    record: &Record,
    analysis: Option<&Analysis>,
) -> Result<(RunTally, GameSample)> {
    let manifest = &record.manifest;
    let has_pdn = manifest.variants.iter().any(|variant| variant.rules.properties().has_pdn());
    let pdn = has_pdn.then(|| outputs.draft(PDN_FILE)).transpose()?;
    let (mut tally, mut sample) = (RunTally::new(manifest), GameSample::default());
    let on_show = analysis.map(Analysis::on_show).unwrap_or_default();
    let replay = |game: &GameRecord| {
        let reviews = analysis.map(|analysis| analysis.of_game(game.fixture.game, &game.moves));
        Replay::of(game, record, reviews.unwrap_or_default())
    };
    let mut games = record.games()?;
    let mut batch = next_batch(&mut games)?;
    while !batch.is_empty() {
        let (next, replays) = rayon::join(
            || next_batch(&mut games),
            || batch.par_iter().map(replay).collect::<Vec<_>>(),
        );
        let mut text = String::new();
        for (game, replay) in batch.into_iter().zip(replays) {
            let replay = replay?;
            text += &replay.pdn;
            tally.add(&game, &replay, manifest);
            let is_wanted = on_show.contains(&game.fixture.game);
            sample.offer(game, replay.playout, is_wanted);
        }
        pdn.iter().try_for_each(|pdn| pdn.append(text.as_bytes()))?;
        batch = next?;
    }
    games.lost_letters().iter().for_each(|lost| outputs.listener.warn(&lost.warning()));
    pdn.map(|pdn| outputs.publish(pdn)).transpose()?;
    Ok((tally.finish(), sample))
}

fn next_batch(games: &mut impl Iterator<Item = Result<GameRecord>>) -> Result<Vec<GameRecord>> {
    let (mut batch, mut plies) = (Vec::new(), 0);
    while plies < BATCH_PLIES
        && let Some(game) = games.next().transpose()?
    {
        // Even a game without moves takes some room.
        plies += game.plies.max(20);
        batch.push(game);
    }
    Ok(batch)
}
