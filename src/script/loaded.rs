//! A script that has been parsed and checked, with its parameters still open.

use std::sync::Arc;

use rhai::Position;

use super::error::Fault;
use super::syntax::{self, Expr, Node, Tree};
use super::{Parameter, Source, Table, api, parameters, sandbox};
use crate::board::GameKind;
use crate::rules::Rules;
use crate::text::Diagnostic;

#[derive(Clone, Debug)]
pub struct Script(Arc<Parts>);

#[derive(Debug)]
struct Parts {
    source: Source,
    ast: rhai::AST,
    tree: Tree,
    parameters: Vec<Parameter>,
    tables: Vec<Table>,
}

impl Script {
    pub fn load(source: Source, rules: &Rules) -> Result<Self, Diagnostic> {
        let parsed = sandbox::on_deep_stack(|| syntax::parse(source.text())).flatten();
        let (ast, tree) = parsed.map_err(|fault| fault.against(&source))?;
        check_game(&tree, rules.kind()).map_err(|fault| fault.against(&source))?;
        let (parameters, tables) = parameters::find(&tree.constants, source.text());
        Ok(Self(Arc::new(Parts { source, ast, tree, parameters, tables })))
    }

    pub fn source(&self) -> &Source {
        &self.0.source
    }

    pub fn parameters(&self) -> &[Parameter] {
        &self.0.parameters
    }

    pub fn tables(&self) -> &[Table] {
        &self.0.tables
    }

    /// The names that the script gives to `term`, in the order written: directly, or through a
    /// constant or a function of its own.
    pub fn term_names(&self) -> Vec<String> {
        syntax::term_names(self.tree())
    }

    pub(super) fn ast(&self) -> &rhai::AST {
        &self.0.ast
    }

    pub(super) fn tree(&self) -> &Tree {
        &self.0.tree
    }

    pub fn rates_moves(&self) -> bool {
        self.tree().function(api::RATE_MOVE, 2).is_some()
    }

    /// Whether any function of the script calls one of `names`.
    pub(super) fn calls(&self, names: &[&str]) -> bool {
        let is_named = |expr: &Expr| expr.calls().any(|call| names.contains(&call.name.as_str()));
        self.tree().functions.iter().any(|function| function.body.descendants().any(is_named))
    }
}

/// Refuses a script whose `GAME` names the other game.
fn check_game(tree: &Tree, playing: GameKind) -> Result<(), Fault> {
    let Some(constant) = tree.constant("GAME") else { return Ok(()) };
    let at: Position = constant.body.at;
    let named = match &constant.body.node {
        Node::Literal(value) if value.is_string() => value.to_string().parse::<GameKind>(),
        _ => return Err(Fault::new(at, "GAME must be \"draughts\" or \"hexapawn\"")),
    };
    match named.map_err(|error| Fault::new(at, format!("GAME: {error}")))? {
        game if game == playing => Ok(()),
        game => {
            Err(Fault::new(at, format!("this script is for {game}, but the game is {playing}"))
                .with_help(format!("choose the game with `--game {game}`")))
        }
    }
}
