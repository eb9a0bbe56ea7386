//! The cause of a poor move in words, which name the searches that it rests on.

use plylab_learning::analysis::{Cause, DeeperSearch, JudgedMove};

/// Such as "at depth 7 it prefers 9-13, a better move". Nothing if the move has no cause.
fn evidence(judged: &JudgedMove) -> Option<String> {
    let Some(deepest) = judged.deeper.last() else {
        // An analysis that was stored without its depths shows no more than this.
        return judged.cause.map(|cause| match cause {
            Cause::Horizon => "searching deeper, it avoids the move".into(),
            _ => "searching deeper, it found no better move".into(),
        });
    };
    let preference = |DeeperSearch { depth, prefers, .. }: &DeeperSearch| {
        prefers.as_ref().map(|other| format!("at depth {depth} it prefers {other}"))
    };
    Some(match (judged.cause?, preference(deepest)) {
        (Cause::Judgement, _) => {
            format!("at {} it still chooses this move", depths(&judged.depths_tried()))
        }
        (Cause::Tie, _) => {
            let mut searches = judged.deeper.iter();
            let (depth, other) =
                searches.find_map(|it| Some((it.depth, it.ties_with.as_ref()?)))?;
            format!(
                "at {} it rates no move higher, but at depth {depth} it rates {other} as high, so \
                 chance chooses",
                depths(&judged.depths_tried())
            )
        }
        (Cause::Horizon, preferred) => format!("{}, a better move", preferred?),
        (Cause::Unsettled, Some(preferred)) => format!("{preferred}, another poor move"),
        (Cause::Unsettled, None) => format!(
            "{}, but at depth {} it again rates no move above this one",
            judged.deeper.iter().rev().find_map(preference)?,
            deepest.depth
        ),
    })
}

/// Such as "The cause is its horizon: at depth 7 it prefers 9-13, a better move."
pub fn sentence(judged: &JudgedMove) -> Option<String> {
    let cause = match judged.cause? {
        Cause::Horizon => "its horizon",
        Cause::Judgement => "its judgement",
        Cause::Tie => "a tie",
        Cause::Unsettled => "unsettled",
    };
    Some(format!("The cause is {cause}: {}.", evidence(judged)?))
}

/// Such as "depth 4", or "depths 4, 5 and 6".
pub fn depths(depths: &[u32]) -> String {
    let numbers: Vec<_> = depths.iter().map(u32::to_string).collect();
    match numbers.split_last() {
        Some((last, others @ [_, ..])) => format!("depths {} and {last}", others.join(", ")),
        _ => format!("depth {}", numbers.concat()),
    }
}
