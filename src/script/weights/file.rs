//! A script's learnt numbers, in the safetensors format: a tensor for each table.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail, ensure};
use half::{bf16, f16};
use plylab_common::text::Digest;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use crate::table::ConstantTable;

const ENDING: &str = "safetensors";

/// Where the weights of the script at `path` are kept.
pub fn weights_beside(path: &Path) -> PathBuf {
    path.with_extension(ENDING)
}

pub fn is_weights(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == ENDING)
}

pub struct WeightsFile {
    /// What messages call it.
    pub label: String,
    pub bytes: Cow<'static, [u8]>,
    pub sha256: String,
    /// Each is decoded once, for all the players that have this file.
    tables: Mutex<HashMap<String, ConstantTable>>,
}

impl WeightsFile {
    pub fn new(label: &str, bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        let bytes = bytes.into();
        let sha256 = Digest::of(&bytes).hex();
        Self { label: label.into(), bytes, sha256, tables: Mutex::default() }
    }

    /// A file of F32 tensors, each given by its name, its shape and its numbers.
    pub fn of<'a>(
        label: &str,
        tensors: impl Iterator<Item = (&'a str, &'a [usize], &'a [f32])>,
    ) -> Result<Self> {
        let encode = |numbers: &[f32]| numbers.iter().flat_map(|x| x.to_le_bytes()).collect();
        let encoded: Vec<(_, _, Vec<u8>)> =
            tensors.map(|(name, shape, numbers)| (name, shape, encode(numbers))).collect();
        let views = encoded.iter().map(|(name, shape, bytes)| {
            Ok((*name, TensorView::new(Dtype::F32, shape.to_vec(), bytes)?))
        });
        Ok(Self::new(label, safetensors::serialize(views.collect::<Result<Vec<_>>>()?, None)?))
    }

    fn tensors(&self) -> Result<SafeTensors<'_>> {
        SafeTensors::deserialize(&self.bytes)
            .with_context(|| format!("{} is damaged, or is not a safetensors file", self.label))
    }

    /// The names of its tensors, in alphabetical order.
    pub fn names(&self) -> Result<Vec<String>> {
        let mut names: Vec<String> = self.tensors()?.names().into_iter().map(Into::into).collect();
        names.sort();
        Ok(names)
    }

    /// The tensor that has one of these names, and must have this shape; nothing if there is none.
    pub fn table(&self, names: &[&str], shape: &[usize]) -> Result<Option<ConstantTable>> {
        let (label, tensors) = (&self.label, self.tensors()?);
        let mut found = names.iter().filter_map(|&name| Some((name, tensors.tensor(name).ok()?)));
        let Some((name, tensor)) = found.next() else { return Ok(None) };
        if let Some((other, _)) = found.next() {
            bail!("{label} has both `{name}` and `{other}`, which name one table; remove one");
        }
        ensure!(
            tensor.shape() == shape,
            "`{name}` has the shape {shape:?} here, but {:.200} in {label}",
            format!("{:?}", tensor.shape())
        );
        let mut known = self.tables.lock().unwrap_or_else(PoisonError::into_inner);
        if !known.contains_key(name) {
            let cells = decode(&tensor).with_context(|| format!("bad `{name}` in {label}"))?;
            known.insert(name.into(), ConstantTable::of_floats(shape.into(), cells));
        }
        Ok(known.get(name).cloned())
    }
}

fn decode(tensor: &TensorView<'_>) -> Result<Vec<f64>> {
    fn each<const N: usize>(bytes: &[u8], number: impl Fn([u8; N]) -> f64) -> Vec<f64> {
        bytes.as_chunks().0.iter().copied().map(number).collect()
    }
    let cells = match tensor.dtype() {
        Dtype::F16 => each(tensor.data(), |bytes| f16::from_le_bytes(bytes).into()),
        Dtype::BF16 => each(tensor.data(), |bytes| bf16::from_le_bytes(bytes).into()),
        Dtype::F32 => each(tensor.data(), |bytes| f32::from_le_bytes(bytes).into()),
        Dtype::F64 => each(tensor.data(), f64::from_le_bytes),
        other => bail!("it holds {other} numbers, and only BF16, F16, F32 and F64 are read"),
    };
    match cells.iter().position(|cell| !cell.is_finite()) {
        Some(place) => bail!("its number at place {place} is {}", cells[place]),
        None => Ok(cells),
    }
}

impl fmt::Debug for WeightsFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.label, self.sha256)
    }
}
