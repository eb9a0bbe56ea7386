//! The flags that choose which earlier games are played again.

use plylab_experiment::Reuse;
use serde::Serialize;

#[derive(Clone, Debug, Default, clap::Args, Serialize)]
pub struct ReuseOptions {
    /// Play every game, even those that earlier results already have
    #[arg(long)]
    pub fresh: bool,
    /// Carry over all earlier games between unchanged players, even those that a clock or a bot decided
    #[arg(long, conflicts_with = "fresh")]
    pub keep: bool,
}

impl ReuseOptions {
    pub(super) fn reuse(&self) -> Reuse {
        match (self.fresh, self.keep) {
            (true, _) => Reuse::Nothing,
            (_, true) => Reuse::Unchanged,
            _ => Reuse::Repeatable,
        }
    }
}
