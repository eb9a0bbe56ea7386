//! The author's names, changed only where Rhai reserves them or two would clash.

use std::collections::{BTreeMap, BTreeSet};

use super::helpers::Helper;
use super::receiver::{Receiver, receiver};
use crate::analysis::Analysis;
use crate::port::Port;
use crate::program::Function;
use crate::tree::{FunctionId, Kind};
use crate::types::{Region, Type};

/// Functions that a port may call, or that plylab would call.
const FUNCTIONS: &str = "evaluatePosition rateMove updateLog range len push pad get sign is_nan \
    is_infinite to_int to_float to_string int32 float32 wrapping_add wrapping_mul term";
const CONSTANTS: &str = "Judge GAME";
/// Fields that Rhai or plylab reads in its own way.
const FIELDS: &str = "_board len is_empty floor ceiling round int fraction";

/// Names that must differ from each other.
#[derive(Default)]
pub struct Namespace(BTreeSet<String>);

impl Namespace {
    pub fn without<'n>(taken: impl IntoIterator<Item = &'n str>) -> Self {
        Self(taken.into_iter().map(str::to_owned).collect())
    }

    pub fn claim(&mut self, wanted: &str) -> String {
        let mut name = wanted.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if !rhai::is_valid_identifier(&name) || name.starts_with("plylab_") {
            name.insert(0, 'v');
        } else if !rhai::is_valid_function_name(&name) {
            name.push('_');
        }
        let numbered = (2..).map(|number| format!("{name}_{number}"));
        let free = [name.clone()].into_iter().chain(numbered).find(|name| !self.0.contains(name));
        let free = free.expect("the numbers never end");
        self.0.insert(free.clone());
        free
    }
}

pub struct Names {
    pub functions: Vec<String>,
    pub statics: Vec<String>,
    pub fields: Vec<String>,
    pub pools: BTreeMap<Region, String>,
    /// The constant that holds the record as it is once the classes have loaded.
    pub loaded: String,
}

impl Names {
    /// `told` are the functions that take one more argument than they do in Java.
    pub fn new(analysis: &Analysis, told: &BTreeSet<FunctionId>) -> Self {
        let (flow, program) = (&analysis.flow, analysis.flow.program);
        let mut space = Namespace::without(CONSTANTS.split(' ').chain(FIELDS.split(' ')));
        let statics = program.statics.iter().map(|field| space.claim(&field.name)).collect();
        let pool = |&region| {
            let ty = program.type_name(Type::Reference(region));
            (region, space.claim(&format!("{}_pool", ty.replace("[]", "_array").replace('>', ""))))
        };
        let pools = flow.pooled.iter().map(pool).collect();
        let mut fields = vec![String::new(); program.fields.len()];
        for class in &program.classes {
            let mut space = Namespace::without(FIELDS.split(' '));
            class.fields.iter().for_each(|&id| fields[id] = space.claim(&program.fields[id].name));
        }
        Self {
            functions: functions(analysis, told),
            statics,
            fields,
            pools,
            loaded: space.claim("STATICS"),
        }
    }
}

/// Rhai tells functions apart by their names and how many arguments they take.
fn functions(analysis: &Analysis, told: &BTreeSet<FunctionId>) -> Vec<String> {
    let program = analysis.flow.program;
    let natives = program.all_nodes().filter_map(|node| match node.kind {
        Kind::Builtin { function, .. } => Some(function.name()),
        Kind::Method { method, .. } => Some(method.name()),
        _ => None,
    });
    let helpers = Helper::ALL.map(Helper::name);
    let taken: BTreeSet<_> =
        natives.chain(helpers).chain(FUNCTIONS.split_whitespace()).chain([Port::START]).collect();
    let mut spaces: BTreeMap<usize, Namespace> = BTreeMap::new();
    let each = |(id, function): (FunctionId, &Function)| {
        let receiver = receiver(analysis, id);
        let count = function.parameters.len() + usize::from(told.contains(&id))
            - usize::from(matches!(receiver, Receiver::Parameter(_)));
        let space =
            spaces.entry(count).or_insert_with(|| Namespace::without(taken.iter().copied()));
        match receiver {
            Receiver::Statics if id == program.entry => space.claim(Port::EVALUATE),
            _ if id == program.entry => function.name.clone(),
            _ => space.claim(&function.name),
        }
    };
    program.functions.iter().enumerate().map(each).collect()
}
