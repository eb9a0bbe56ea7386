//! Runs a translation from Java as a JVM would, with its static fields kept from call to call.

use plylab_engine::board::Position;
use plylab_engine::rules::Rules;
use plylab_engine::search::{LOSE, WIN};
use plylab_java::Port;
use rhai::{Array, CallFnOptions, Dynamic, Map, Scope};

use super::Interpreter;
use super::board::{self, Axis, Board, Grid, Row};
use super::call::{Call, Question};
use super::faults::{self, Abort};
use crate::error::Fault;
use crate::sandbox::{self, ResourceUsage};
use crate::{Number, Script};

/// The static fields, by their names in the translation.
pub type StaticFields = Map;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CallOutcome {
    Value(f64),
    Exception,
}

/// It must be used on a deep stack. A call that meets a limit gives `None`.
pub struct StatefulInterpreter {
    interpreter: Interpreter,
    /// The fields that can refer to a board.
    board_holders: Vec<String>,
    /// What the calls so far have used.
    pub usage: ResourceUsage,
}

/// A board that a static field still refers to when its call has ended.
#[derive(Clone)]
struct EarlierBoard {
    rows: Array,
    position: Position,
}

impl StatefulInterpreter {
    /// `script` comes from [`plylab_java::translate_keeping_statics`].
    pub fn new(script: &Script, rules: &Rules) -> Result<Self, Fault> {
        let mut interpreter = Interpreter::new(script, rules, &[], None)?;
        interpreter
            .engine
            .register_get("_board", |board: &mut EarlierBoard| board.rows.clone())
            .register_fn("getSize", |_: &mut EarlierBoard| board::size())
            .register_fn("getRows", |_: &mut EarlierBoard| Axis::Rows.length())
            .register_fn("getColumns", |_: &mut EarlierBoard| Axis::Columns.length())
            .register_fn("getMovesWhite", |board: &mut EarlierBoard| board.position.turn.is_top())
            .register_fn("mobility", |earlier: &mut EarlierBoard, white| {
                board::mobility(&earlier.position, white)
            })
            .register_fn("targets", |earlier: &mut EarlierBoard, white| {
                board::targets(&earlier.position, white)
            });
        let written = script.source().port().into_iter().flat_map(|port| &port.persistent);
        let board_holders =
            written.filter(|field| field.holds_board).map(|field| field.key.clone()).collect();
        Ok(Self { interpreter, board_holders, usage: ResourceUsage::default() })
    }

    /// The fields as the first call finds them.
    pub fn start(&mut self) -> Option<StaticFields> {
        let call = Call::new(self.interpreter.rules, None);
        let (statics, _) =
            call.run(|| self.call(Port::START, &mut Dynamic::UNIT.clone(), Vec::new()));
        statics.ok()?.try_cast()
    }

    pub fn ask(&mut self, statics: &mut StaticFields, question: &Question) -> Option<CallOutcome> {
        let call = Call::new(self.interpreter.rules, Some(*question));
        let (answer, _) = call.run(|| {
            let mut this = Dynamic::from_map(std::mem::take(statics));
            let answer = self.call(Port::EVALUATE, &mut this, vec![Dynamic::from(Board)]);
            *statics = this.cast();
            for key in &self.board_holders {
                statics.get_mut(key.as_str()).into_iter().for_each(copy_boards);
            }
            answer
        });
        match answer {
            Ok(value) => Number::of(&value)
                .map(|number| CallOutcome::Value(number.as_f64().clamp(LOSE as f64, WIN as f64))),
            Err(Abort::Fault(_)) => Some(CallOutcome::Exception),
            Err(Abort::Limit(_)) => None,
        }
    }

    fn call(&mut self, name: &str, this: &mut Dynamic, arguments: Array) -> Result<Dynamic, Abort> {
        let Interpreter { script, engine, .. } = &self.interpreter;
        let function = script.tree().function(name, arguments.len()).expect("it was translated");
        let (program, scope) = (script.program(), &mut Scope::new());
        let options = CallFnOptions::new().eval_ast(false).bind_this_ptr(this);
        let stub = &program.bodies[function].name;
        let (result, breach) = sandbox::metered(&mut self.usage, || {
            engine.call_fn_with_options(options, scope, &program.stubs, stub, arguments)
        });
        faults::unless_breached(result.map_err(|error| faults::explain(&error, script)), breach)
    }
}

/// A board and its rows always show the position of the call that is running. This replaces each
/// one in `value` by a copy, which a later call will see as it is now.
fn copy_boards(value: &mut Dynamic) {
    let copy_row = |row: Row| row.into_iter().map(Dynamic::from).collect::<Dynamic>();
    let copy_rows = || Grid.into_iter().map(copy_row).collect::<Array>();
    if value.is::<Board>() {
        let position = Call::with(|call| call.question().position);
        *value = Dynamic::from(EarlierBoard { rows: copy_rows(), position });
    } else if value.is::<Grid>() {
        *value = copy_rows().into();
    } else if value.is::<Row>() {
        *value = copy_row(value.clone_cast());
    } else if value.is_array() {
        value.as_array_mut().expect("it is an array").iter_mut().for_each(copy_boards);
    } else if let Ok(mut fields) = value.as_map_mut() {
        fields.values_mut().for_each(copy_boards);
    }
}
