//! What was asked for and is not in the table, and why.

use plylab_common::text::{counted, format_duration};
use plylab_experiment::record::{CostSeries, Manifest, Shortfall};

use super::rows::Costs;

/// This is the usual end of a search that grows so fast, and so it is no warning.
pub fn beyond_the_budget(costs: &Costs) -> Option<String> {
    let parts = missing(costs, Some(&Shortfall::Nodes))?;
    Some(format!(
        "Left out, since they would take too long: {parts}. A larger --budget goes deeper."
    ))
}

pub fn warnings(costs: &Costs, manifest: &Manifest) -> Vec<String> {
    let mut warnings = Vec::new();
    warnings.extend(
        missing(costs, None).map(|parts| format!("This is unfinished, and so far lacks {parts}.")),
    );
    warnings.extend(missing(costs, Some(&Shortfall::Time)).map(|parts| {
        format!(
            "Left out, since the limit of {} was too short on this machine: {parts}. \
             A larger --max-time keeps more.",
            format_duration(costs.record.budget.time)
        )
    }));
    for series in &costs.record.series {
        if let Some(Shortfall::Failure(error)) = &series.shortfall {
            warnings.push(format!("Left out, since it failed: {}; {error}", part(costs, series)));
        }
    }
    for (player, name) in costs.names.iter().enumerate() {
        let own = costs.record.series.iter().filter(|series| series.player == player);
        let fallbacks = own.flat_map(CostSeries::wanted).map(|it| it.fallbacks);
        let fallbacks = fallbacks.fold(0, u64::saturating_add);
        if fallbacks > 0 {
            warnings.push(format!(
                "{} of {name} failed, and took the example's value; `plylab check` shows why.",
                counted(fallbacks, "evaluation")
            ));
        }
        if costs.rows.iter().any(|row| row.player == player && row.nodes.is_none()) {
            warnings.push(format!(
                "{name} did not report its nodes in every position, so only its time is given."
            ));
        }
    }
    let unloaded =
        manifest.left_out.iter().map(|it| format!("{} was left out: {}", it.name, it.why));
    warnings.into_iter().chain(unloaded).collect()
}

/// All that is missing for one reason, or for none but that the job has not come to it.
fn missing(costs: &Costs, why: Option<&Shortfall>) -> Option<String> {
    let series = costs.record.series.iter().filter(|series| series.shortfall.as_ref() == why);
    let lacking = series.filter(|series| why.is_some() || !series.is_finished());
    lacking.map(|series| part(costs, series)).reduce(|all, next| format!("{all}; {next}"))
}

/// Such as "minimax at depths 6 to 8".
fn part(costs: &Costs, series: &CostSeries) -> String {
    let title = costs.title(series.player, series.method);
    match series.missing_depths() {
        [] => title,
        [only] => format!("{title} at depth {only}"),
        all @ [first, _, .., last] if (last - first) as usize + 1 == all.len() => {
            format!("{title} at depths {first} to {last}")
        }
        [others @ .., last] => {
            let others: Vec<_> = others.iter().map(u32::to_string).collect();
            format!("{title} at depths {} and {last}", others.join(", "))
        }
    }
}
