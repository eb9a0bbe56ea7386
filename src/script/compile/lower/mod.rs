//! Lowering: turns a script's tree into the IR, in one pass, given its inferred types.
//!
//! It has three layers, and each uses only those before it:
//!
//! - `build` writes statements, branches and loops, and holds a Rhai value as IR operands;
//! - `operations` writes what each operator and built-in function does to such values;
//! - `tree` walks the script, and keeps track of its variables and functions.

mod build;
mod operations;
mod tree;

use build::pool::ConstantPool;
use tree::instances::Instances;

use super::analysis::Analysis;
use super::budget::Budget;
use super::infer::ProgramTypes;
use super::ir::Program;
use super::static_arrays::StaticArrays;
use build::builder::{Builder, Lowered};

/// Also gives the arrays that the program needs before any call. The error is why the script must
/// be interpreted.
pub fn lower(analysis: &Analysis, types: &ProgramTypes) -> Lowered<(Program, StaticArrays)> {
    let mut pool = ConstantPool::new(analysis.subject.rules.geometry().limbs());
    let mut budget = Budget::default();
    let mut instances = Instances::default();
    let mut entries = Vec::new();
    for entry in analysis.entry_points() {
        let builder = Builder::new(analysis, types, &mut pool, &mut budget, entry.source);
        entries.push(tree::calls::entry_point(builder, &mut instances, &entry)?);
    }
    let mut functions = instances.into_functions();
    let first_entry = functions.len();
    functions.extend(entries);
    Ok((Program { entries: (first_entry..functions.len()).collect(), functions }, pool.tables))
}
