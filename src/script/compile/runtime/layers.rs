//! The routines that work out a network's layers, and that pass gradients back through them.
//!
//! A call's first layer always takes the first place in [`Layers`], its second the next, and so on.
//! So each `sum_rows` finds the sum that it made for the last position, and updates that.

use plylab_engine::board::Position;
use plylab_network::{Kernels, Layer, LayerGradient, Rows, Sets};

use super::context::Context;
use crate::compile::handle::number_of;
use crate::compile::heap::{Heap, Kind, LayerWord, Numbers, VIEW};
use crate::compile::tape::{LayerInput, LayerStep};
use crate::layers::LayerShape;
use crate::weights::{Weights, WeightsPlace};

pub struct Layers {
    kernels: Kernels,
    all: Vec<Layer>,
    /// For each layer that is a sum of rows, the words of its sets.
    sets: Vec<Vec<u64>>,
    gradients: Vec<LayerGradient>,
}

impl Layers {
    pub fn new() -> Self {
        let kernels = Kernels::fastest();
        Self { kernels, all: Vec::new(), sets: Vec::new(), gradients: Vec::new() }
    }

    #[inline]
    fn make_room_at(&mut self, place: usize) {
        if place == self.all.len() {
            self.all.push(Layer::default());
            self.sets.push(Vec::new());
        }
    }
}

/// A view, as a layer's table or its bias.
#[derive(Clone, Copy)]
struct LayerTable<'a> {
    shape: LayerShape,
    rows: Rows<'a>,
    /// If it is being learnt.
    place: Option<WeightsPlace>,
}

impl<'a> LayerTable<'a> {
    #[inline(always)]
    fn of(view: i64, heap: Heap<'a>, weights: &'a Weights) -> Option<Self> {
        let level = heap.viewed(view)?;
        let (shape, first) = (level.layer_shape?, view as u32 as usize);
        let Numbers::Script(table) = &level.numbers else { return None };
        // In training, a table of weights holds their handles.
        if !weights.is_empty()
            && let Some(weight) = table.float(first).and_then(number_of)
        {
            let place = weights.place_of(weight as usize);
            let rows = weights.rounded(place, shape.row_count())?;
            return Some(Self { shape, rows, place: Some(place) });
        }
        Some(Self { shape, rows: table.rounded(first, shape.row_count()).ok()?, place: None })
    }

    /// A `view` of 0 stands for no bias. The outer `None` is for one that does not suit the layer.
    #[inline(always)]
    fn bias(view: i64, units: usize, heap: Heap<'a>, weights: &'a Weights) -> Option<Option<Self>> {
        if view == 0 {
            return Some(None);
        }
        Self::of(view, heap, weights).filter(|bias| bias.shape.is_bias_for(units)).map(Some)
    }
}

impl Context {
    pub(super) fn sum_rows(
        &mut self,
        position: &Position,
        [sets, table, bias]: [i64; 3],
    ) -> Option<i64> {
        let (heap, weights) =
            (Heap { words: &self.words, ..self.tables.heap() }, &self.tape.weights);
        let (geometry, limbs) = (self.rules.geometry(), heap.stride - 1);
        (sets < VIEW).then_some(())?;
        let (tags, rows) = (heap.column(sets, 0), LayerTable::of(table, heap, weights)?);
        let units = rows.shape.units_of_sum(tags.len(), self.square_count)?;
        let biases = LayerTable::bias(bias, units, heap, weights)?;

        let (place, layers) = (self.layers_made, &mut self.layers);
        layers.make_room_at(place);
        let words = &mut layers.sets[place];
        if words.len() != tags.len() * limbs {
            words.resize(tags.len() * limbs, 0);
        }
        for limb in 0..limbs {
            for (set, (&word, &tag)) in heap.column(sets, 1 + limb).iter().zip(tags).enumerate() {
                words[set * limbs + limb] = (tag == Kind::Set as i64).then_some(word as u64)?;
            }
        }
        let sets = Sets { playable: &geometry.playable().0[..limbs], words };
        let (biases, view) = (biases.map(|bias| bias.rows), position.turn.index());
        layers.all[place].sum_rows(layers.kernels, sets, rows.rows, biases, view);
        Some(self.finish_layer(units, LayerStep { input: LayerInput::Sets, table, bias }))
    }

    pub(super) fn dense(&mut self, [input, table, bias]: [i64; 3]) -> Option<i64> {
        let (heap, weights, input) = (self.tables.heap(), &self.tape.weights, LayerWord(input));
        input.is_clipped().then_some(())?;
        let rows = LayerTable::of(table, heap, weights)?;
        let units = rows.shape.units_of_dense(input.units())?;
        let biases = LayerTable::bias(bias, units, heap, weights)?.map(|bias| bias.rows);

        let (place, layers) = (self.layers_made, &mut self.layers);
        layers.make_room_at(place);
        let (earlier, later) = layers.all.split_at_mut(place);
        later[0].dense(layers.kernels, &earlier[input.place()], rows.rows, biases);
        let input = LayerInput::Layer(input.place());
        Some(self.finish_layer(units, LayerStep { input, table, bias }))
    }

    #[inline(always)]
    fn finish_layer(&mut self, units: usize, step: LayerStep) -> i64 {
        if self.tape.is_recording() {
            self.tape.layers.push(step);
        }
        self.layers_made += 1;
        LayerWord::new(self.layers_made - 1, units).0
    }

    /// The bits of a float.
    pub(super) fn layer_unit(&mut self, layer: LayerWord, unit: usize) -> i64 {
        let values = &self.layers.all[layer.place()];
        let value = if layer.is_clipped() { values.clipped_unit(unit) } else { values.unit(unit) };
        if self.tape.is_recording() {
            return self.tape.read_unit(layer, unit, value).to_bits() as i64;
        }
        value.to_bits() as i64
    }

    /// After a sweep of the tape, adds `factor` times the result's slope in each weight of a layer
    /// to `sums`. That has a list for each table, which is empty until a layer has used the table.
    pub fn backpropagate(&mut self, factor: f32, sums: &mut [Vec<f32>]) {
        let Layers { kernels, all, sets, gradients } = &mut self.layers;
        let (tape, heap) = (&self.tape, self.tables.heap());
        if tape.layers.is_empty() {
            return;
        }
        gradients.resize_with(all.len(), LayerGradient::default);
        for (gradient, layer) in gradients.iter_mut().zip(&all[..tape.layers.len()]) {
            gradient.reset(layer);
        }
        for (layer, unit, slope) in tape.unit_slopes() {
            let (gradient, slope) = (&mut gradients[layer.place()], factor * slope);
            match layer.is_clipped() {
                true => gradient.add_at_clipped_unit(&all[layer.place()], unit, slope),
                false => gradient.add_at_unit(unit, slope),
            }
        }
        let playable = &self.rules.geometry().playable().0[..heap.stride - 1];
        for (place, step) in tape.layers.iter().enumerate().rev() {
            let (earlier, [gradient, ..]) = gradients.split_at_mut(place) else { unreachable!() };
            let bias = LayerTable::of(step.bias, heap, &tape.weights);
            if let Some(bias) = bias.and_then(|bias| bias.place) {
                gradient.pass_to_bias(sums_at(sums, bias, &tape.weights));
            }
            let table = LayerTable::of(step.table, heap, &tape.weights).expect("it has been used");
            let own = table.place.map(|place| sums_at(sums, place, &tape.weights));
            match (step.input, own) {
                (LayerInput::Sets, None) => {}
                (LayerInput::Sets, Some(own)) => {
                    gradient.pass_to_rows(*kernels, Sets { playable, words: &sets[place] }, own);
                }
                (LayerInput::Layer(input), own) => {
                    if let Some(own) = own {
                        gradient.pass_to_weights(*kernels, &all[input], own);
                    }
                    gradient.pass_to_input(*kernels, table.rows, &all[input], &mut earlier[input]);
                }
            }
        }
    }
}

fn sums_at<'a>(sums: &'a mut [Vec<f32>], place: WeightsPlace, weights: &Weights) -> &'a mut [f32] {
    let table = &mut sums[place.table];
    table.resize(weights.table_length(place.table), 0.0);
    &mut table[place.offset..]
}
