//! The layers of a network. Each is worked out from scratch, by the portable kernels.

use std::sync::Arc;

use plylab_common::limits;
use plylab_common::text::{counted, grouped};
use plylab_network::{self as network, Kernels, OutOfRange, Rows, Sets};
use rhai::{Dynamic, Engine, EvalAltResult, Position};

use super::board::Set;
use super::call::Call;
use super::native::{Native, failure};
use crate::layers::{LayerShape, SEVERAL_SETS};
use crate::table::{Cells, ConstantTable};
use crate::{api, maths, sandbox};

#[derive(Clone)]
pub struct Layer {
    values: Arc<network::Layer>,
    is_clipped: bool,
}

impl Layer {
    fn new(work_out: impl FnOnce(&mut network::Layer)) -> Self {
        let mut values = network::Layer::default();
        work_out(&mut values);
        Self { values: Arc::new(values), is_clipped: false }
    }

    pub fn units(&self) -> impl Iterator<Item = f64> {
        (0..self.values.units()).map(|place| self.unit(place))
    }

    fn unit(&self, place: usize) -> f64 {
        if self.is_clipped { self.values.clipped_unit(place) } else { self.values.unit(place) }
    }

    fn indexed(&mut self, index: i64) -> Native<f64> {
        let units = self.values.units();
        let out_of_bounds = || EvalAltResult::ErrorArrayBounds(units, index, Position::NONE);
        Ok(self.unit(maths::place(units, index).ok_or_else(out_of_bounds)?))
    }
}

pub fn register_type(engine: &mut Engine) {
    engine.register_type_with_name::<Layer>("Layer").register_indexer_get(Layer::indexed);
}

pub fn register_reader(engine: &mut Engine, name: &str, function: api::Read) {
    if function == api::Read::Len {
        engine.register_fn(name, |layer: &mut Layer| layer.values.units() as i64);
    }
}

pub fn register<'e>(engine: &'e mut Engine, name: &str, function: api::Layers) -> &'e mut Engine {
    match function {
        api::Layers::SumRows => engine
            .register_fn(name, |sets, table| sum_rows(&sets, table, None))
            .register_fn(name, |sets, table, bias| sum_rows(&sets, table, Some(bias))),
        api::Layers::Dense => engine
            .register_fn(name, |input: Layer, table| dense(&input, table, None))
            .register_fn(name, |input: Layer, table, bias| dense(&input, table, Some(bias))),
        api::Layers::Clipped => {
            engine.register_fn(name, |layer: Layer| Layer { is_clipped: true, ..layer })
        }
    }
}

fn sum_rows(sets: &Dynamic, table: Dynamic, bias: Option<Dynamic>) -> Native<Layer> {
    let as_set = |value: &Dynamic| value.read_lock::<Set>().map(|set| *set);
    let sets: Option<Vec<Set>> = match sets.as_array_ref() {
        Ok(items) => items.iter().map(as_set).collect(),
        Err(_) => as_set(sets).map(|set| vec![set]),
    };
    let Some(sets) = sets.filter(|sets| (1..=limits::LAYER_SETS).contains(&sets.len())) else {
        let most = limits::LAYER_SETS;
        return failure(format!(
            "`sum_rows` takes a set of squares first, or an array of 1 to {most} sets, as in \
             `sum_rows(board.men(true), TABLE)`"
        ));
    };
    if table.is::<Set>() {
        return failure(format!("`sum_rows` takes its table second; {SEVERAL_SETS}"));
    }
    let table = of_numbers("sum_rows", "table", table)?;
    let geometry = Call::with(|call| *call.geometry());
    let (count, squares) = (sets.len(), geometry.square_count() as usize);
    let Some(units) = shape_of(&table).and_then(|shape| shape.units_of_sum(count, squares)) else {
        let given = format!("{} on a board of {squares} squares", counted(count as u64, "set"));
        let wanted = match count {
            1 => format!("[{squares}, units]"),
            _ => format!("[{count}, {squares}, units]"),
        };
        return wrong_shape("sum_rows", &given, &wanted, &table, None);
    };
    let bias = bias.map(|bias| bias_for("sum_rows", bias, units)).transpose()?;
    let (rows, bias) = (rounded(&table)?, bias.as_ref().map(rounded).transpose()?);
    let words: Vec<u64> = sets.iter().flat_map(|set| set.limbs(&geometry)).copied().collect();
    let sets = Sets { playable: &geometry.playable().0[..geometry.limbs()], words: &words };
    Ok(Layer::new(|layer| layer.sum_rows(Kernels::PORTABLE, sets, rows, bias, 0)))
}

fn dense(input: &Layer, table: Dynamic, bias: Option<Dynamic>) -> Native<Layer> {
    if !input.is_clipped {
        let why = "since two layers with nothing between them can learn no more than one";
        return failure(format!("`dense` takes a clipped layer, {why}: write `layer.clipped()`"));
    }
    let (table, inputs) = (of_numbers("dense", "table", table)?, input.values.units());
    let Some(units) = shape_of(&table).and_then(|shape| shape.units_of_dense(inputs)) else {
        let given = format!("a layer of {}", counted(inputs as u64, "unit"));
        let meant = match *table.shape() {
            [columns] if columns == inputs => Some([1, inputs]),
            [columns, units] if columns == inputs && units != inputs => Some([units, inputs]),
            _ => None,
        };
        return wrong_shape("dense", &given, &format!("[units, {inputs}]"), &table, meant);
    };
    let bias = bias.map(|bias| bias_for("dense", bias, units)).transpose()?;
    let (rows, bias) = (rounded(&table)?, bias.as_ref().map(rounded).transpose()?);
    Ok(Layer::new(|layer| layer.dense(Kernels::PORTABLE, &input.values, rows, bias)))
}

/// `role` says whether it is the function's table or its bias.
fn of_numbers(function: &str, role: &str, table: Dynamic) -> Native<ConstantTable> {
    let is_made_here = table.is_array();
    let must = match table.try_cast::<ConstantTable>() {
        Some(table) if !matches!(table.cells(), Cells::Mixed(_)) => return Ok(table),
        Some(_) => {
            "be all floats or all integers, in rows of one length, and not be put together from \
             other constants; among floats, write 0 as `0.0`"
        }
        None if is_made_here => {
            "come from a top-level constant, or be a part of one such as `T[stage]`; this array \
             is made in a function"
        }
        None => "be an array of weights, such as `const T = weights(...)` makes",
    };
    failure(format!("the {role} of `{function}` must {must}"))
}

fn shape_of(table: &ConstantTable) -> Option<LayerShape> {
    LayerShape::of(table.shape())
}

fn bias_for(function: &str, bias: Dynamic, units: usize) -> Native<ConstantTable> {
    let bias = of_numbers(function, "bias", bias)?;
    if shape_of(&bias).is_some_and(|shape| shape.is_bias_for(units)) {
        return Ok(bias);
    }
    failure(format!(
        "this `{function}` gives {}, so its bias must have the shape [{units}], and not {:?}",
        counted(units as u64, "unit"),
        bias.shape()
    ))
}

/// `meant` is the shape that the author probably had in mind.
fn wrong_shape<T>(
    function: &str,
    given: &str,
    wanted: &str,
    table: &ConstantTable,
    meant: Option<[usize; 2]>,
) -> Native<T> {
    let (shape, most) = (table.shape(), limits::LAYER_UNITS);
    let advice = match meant {
        _ if shape.iter().any(|length| !(1..=most).contains(length)) => {
            format!("; a layer has 1 to {} units", grouped(most as u64))
        }
        Some(meant) => format!("; did you mean {meant:?}?"),
        None if shape.len() == 1 => "; the table comes before the bias, and `weights` takes its \
            lengths in one array, as in `weights([8, 16], 0.1)`"
            .to_owned(),
        None => String::new(),
    };
    failure(format!(
        "for {given}, `{function}` needs a table of the shape {wanted}, and not {shape:?}{advice}"
    ))
}

fn rounded(table: &ConstantTable) -> Native<Rows<'_>> {
    let rows = shape_of(table).expect("its shape has been checked").row_count();
    sandbox::uncharged(|| table.rounded(0, rows)).or_else(|OutOfRange(weight)| {
        let most = limits::LAYER_WEIGHT;
        failure(format!(
            "a layer's weights must be from -{most} to {most}, and this one's table has {weight}; \
             give `weights` a smaller spread, or divide them and multiply the network's result"
        ))
    })
}
