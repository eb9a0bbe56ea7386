//! The position on the board, as a figure to save.

use anyhow::Result;
use plylab_engine::rules::Playout;
use plylab_lab::{Conditions, TreeTooLarge, ValuesFigure};
use plylab_report::chart::Chart;
use serde::{Deserialize, Serialize};

use super::answers::ShownChart;
use super::board::Scene;
use super::problems::{EditedFile, searcher_of};
use crate::web::call::{Call, CallContext};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FigureCall {
    file: EditedFile,
    scene: Scene,
    kind: FigureKind,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum FigureKind {
    Values,
    Heat,
    Tree,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShownFigure {
    chart: ShownChart,
    /// The depth of a tree, if the chosen one was too deep to draw.
    lowered_to: Option<u32>,
}

impl Call for FigureCall {
    type Reply = ShownFigure;

    fn answer(self, context: &CallContext<'_>) -> Result<ShownFigure> {
        let (playout, conditions) = self.scene.set(context)?;
        let conditions = conditions.showing_failures();
        if self.kind != FigureKind::Tree {
            let chart = ShownChart::new("board", &self.values(context, &playout, &conditions)?)?;
            return Ok(ShownFigure { chart, lowered_to: None });
        }
        let mut conditions = conditions.showing_the_tree();
        let mut tree = self.tree(context, &playout, &conditions);
        let too_large = tree.as_ref().err().and_then(|error| error.downcast_ref::<TreeTooLarge>());
        let lowered_to = too_large.and_then(|error| error.fitting_depth);
        if lowered_to.is_some() {
            conditions.keys.depth = lowered_to;
            tree = self.tree(context, &playout, &conditions);
        }
        Ok(ShownFigure { chart: ShownChart::new("tree", &tree?)?, lowered_to })
    }
}

impl FigureCall {
    fn values(
        &self,
        context: &CallContext<'_>,
        playout: &Playout,
        conditions: &Conditions,
    ) -> Result<Chart> {
        let entrant = self.file.load(context, conditions)?;
        context.lab()?.values_figure(&ValuesFigure {
            rules: playout.rules(),
            heuristics: &[(entrant.name().into(), searcher_of(&entrant)?.heuristic.clone())],
            positions: &[*playout.position()],
            ply: playout.plies(),
            side: None,
            has_heat: self.kind == FigureKind::Heat,
        })
    }

    fn tree(
        &self,
        context: &CallContext<'_>,
        playout: &Playout,
        conditions: &Conditions,
    ) -> Result<Chart> {
        let entrant = self.file.load(context, conditions)?;
        Ok(context.lab()?.tree_figure(&entrant, playout, conditions.seed())??)
    }
}
