//! A script's value as a function of its weights, with its slope in each.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use plylab_common::text::Diagnostic;
use plylab_engine::board::{Position, Side};
use rhai::Dynamic;

use super::compile::{Compiled, Machine, Mode, Subject, handle};
use super::table::{Cells, ConstantTable};
use super::{Heuristic, Weights, WeightsFile, weights};

/// A script that is compiled once, and then takes any weights.
pub struct Differentiable {
    compiled: Arc<Compiled>,
    pub tables: Vec<LearntTable>,
    /// Those that the script has now, one table after another.
    pub start: Vec<f32>,
}

pub struct LearntTable {
    pub name: String,
    pub shape: Vec<usize>,
    /// Its places among all the weights.
    pub span: Range<usize>,
    /// Whether `evaluatePosition` can come to read it.
    pub is_used: bool,
}

impl Differentiable {
    pub fn new(heuristic: &Heuristic) -> Result<Self, Diagnostic> {
        let (script, mut constants) =
            (heuristic.script(), heuristic.interpreter().constants().clone());
        let (mut tables, mut start) = (Vec::new(), Vec::new());
        for constant in script.tree().weights() {
            let (name, first) = (constant.name.to_string(), start.len());
            let table: ConstantTable = constants[&name].clone_cast();
            let Cells::Floats(cells) = table.cells() else { unreachable!("weights are floats") };
            start.extend(cells.iter().map(|&cell| cell as f32));
            let (shape, span) = (table.shape().to_vec(), first..start.len());
            let handles =
                ConstantTable::of_floats(shape.clone(), span.clone().map(handle::handle).collect());
            constants.insert(name.clone(), Dynamic::from(handles));
            let is_used = weights::is_used(script.tree(), &constant.name);
            tables.push(LearntTable { name, shape, span, is_used });
        }
        let subject = Subject {
            script,
            rules: heuristic.rules(),
            constants: &constants,
            switched_off: heuristic.switched_off(),
            mode: Mode::Gradients,
        };
        let compiled = Compiled::new(&subject).map_err(|why| {
            why.with_help("only a script that compiles can be trained").against(script.source())
        })?;
        Ok(Self { compiled: Arc::new(compiled), tables, start })
    }

    /// `numbers` has one table after another.
    pub fn weights(&self, numbers: Vec<f32>) -> Arc<Weights> {
        let columns = |table: &LearntTable| table.shape[table.shape.len() - 1];
        let tables = self.tables.iter().map(|table| (table.span.clone(), columns(table)));
        Arc::new(Weights::new(numbers, tables))
    }

    pub fn slopes(&self) -> Slopes {
        Slopes(Side::BOTH.map(|side| Machine::new(&self.compiled, side)))
    }

    pub fn file(&self, label: &str, weights: &[f32]) -> Result<WeightsFile> {
        let tensors = self.tables.iter();
        WeightsFile::of(label, tensors.map(|it| (&*it.name, &*it.shape, &weights[it.span.clone()])))
    }
}

/// One thread's means of taking slopes.
pub struct Slopes([Machine; 2]);

impl Slopes {
    /// Lends it all the script's weights, for as long as `work` takes.
    pub fn at<T>(&mut self, weights: &Arc<Weights>, work: impl FnOnce(&mut Self) -> T) -> T {
        let before =
            self.0.each_mut().map(|it| std::mem::replace(&mut it.tape().weights, weights.clone()));
        let result = work(self);
        self.0.iter_mut().zip(before).for_each(|(machine, before)| machine.tape().weights = before);
        result
    }

    /// A position's value for `side`, unless the script fails there. `found` is given the place of
    /// a weight and a slope for each use of one, outside layers.
    #[inline]
    pub fn take(
        &mut self,
        (position, ply): (&Position, u32),
        side: Side,
        found: impl FnMut(u32, f32),
    ) -> Option<f64> {
        let machine = &mut self.0[side.index()];
        let result = machine.record(position, ply)?;
        let value = machine.tape().value(result);
        machine.tape().sweep(result, found);
        Some(value)
    }

    /// The slope of the value that was last taken for `side`, in each unit of a layer that it read.
    pub fn of_units(&mut self, side: Side) -> impl Iterator<Item = f32> {
        self.0[side.index()].tape().unit_slopes().map(|(.., slope)| slope)
    }

    /// Adds `factor` times that value's slope in each weight of its layers to `sums`. That has a
    /// list for each table, which is empty until a layer has used the table.
    pub fn add_of_layers(&mut self, side: Side, factor: f32, sums: &mut [Vec<f32>]) {
        self.0[side.index()].backpropagate(factor, sums);
    }
}
