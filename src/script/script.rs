//! A script that has been parsed and checked, with its parameters still open.

use std::sync::{Arc, OnceLock};

use plylab_common::text::{Diagnostic, quoted_list, shell};
use plylab_engine::board::BoardSize;
use plylab_engine::rules::{GameKind, Rules};

use super::api::Builtin;
use super::error::Fault;
use super::java::translation;
use super::link::{self, LinkedProgram};
use super::syntax::{self, Call, Expr, Node, Tree};
use super::{
    Number, Parameter, ParameterTable, Source, WeightsFile, api, parameters, sandbox,
    weights_beside,
};

#[derive(Clone, Debug)]
pub struct Script(Arc<Parts>);

#[derive(Debug)]
struct Parts {
    source: Source,
    program: LinkedProgram,
    tree: Tree,
    parameters: Vec<Parameter>,
    tables: Vec<ParameterTable>,
    evaluated_terms: OnceLock<Vec<String>>,
}

impl Script {
    /// All of loading that runs none of the script.
    pub(super) fn parse(mut source: Source, rules: &Rules) -> Result<Self, Diagnostic> {
        sandbox::require_allocator()?;
        let translated = translation::translate(&mut source);
        source.check_encoding(translated)?;
        let parsed = sandbox::on_deep_stack(|| {
            syntax::parse(&mut source).map(|(tree, written)| (link::link(&tree, written), tree))
        });
        let parsed = parsed.flatten().map_err(|fault| fault.against(&source));
        let (program, tree) = source.check_encoding(parsed)?;
        check_game(&tree, rules.kind()).map_err(|fault| fault.against(&source))?;
        if source.is_java() {
            let size = rules.geometry().size();
            check_java_size(&tree, size).map_err(|fault| fault.against(&source))?;
        }
        source.read_weights(&tree).map_err(|fault| fault.against(&source))?;
        let (mut parameters, mut tables) =
            parameters::find(&tree.constants, source.text_of(Source::MAIN));
        if let Some(port) = source.port() {
            translation::relocate(port, &mut parameters, &mut tables);
        }
        let evaluated_terms = OnceLock::new();
        Ok(Self(Arc::new(Parts { source, program, tree, parameters, tables, evaluated_terms })))
    }

    pub fn source(&self) -> &Source {
        &self.0.source
    }

    pub fn parameters(&self) -> &[Parameter] {
        &self.0.parameters
    }

    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        self.parameters().iter().find(|parameter| parameter.name == name)
    }

    /// Its text with other values for some of its parameters, which must be its own.
    pub fn text_with(&self, values: &[(String, Number)]) -> String {
        let edits = self.parameters().iter().filter_map(|Parameter { name, literal, .. }| {
            let (_, new) = values.iter().rfind(|(given, _)| given == name)?;
            Some((literal, new.typed_as(literal.value)?))
        });
        parameters::rewrite(self.source().text(), edits)
    }

    pub fn tables(&self) -> &[ParameterTable] {
        &self.0.tables
    }

    /// The names that the script gives to `term`, in the order written: directly, or through a
    /// constant or a function of its own. In Java, those that its comments give.
    pub fn term_names(&self) -> Vec<String> {
        let port = self.source().port();
        port.map_or_else(|| syntax::term_names(self.tree()), |port| port.terms.clone())
    }

    /// The terms that every explanation lists, whether or not they run on its position.
    pub(super) fn evaluated_terms(&self) -> &[String] {
        self.0.evaluated_terms.get_or_init(|| syntax::evaluated_term_names(self.tree()))
    }

    /// A Java file plays without its terms. This is the translation that has them, if any.
    pub(super) fn with_terms(&self, rules: &Rules) -> Result<Option<Self>, Diagnostic> {
        let port = self.source().port().and_then(|port| port.with_terms.as_deref());
        port.map(|port| Self::parse(self.source().with_port(port.clone()), rules)).transpose()
    }

    pub(super) fn program(&self) -> &LinkedProgram {
        &self.0.program
    }

    pub(super) fn tree(&self) -> &Tree {
        &self.0.tree
    }

    pub fn has_weights(&self) -> bool {
        self.tree().weights().next().is_some()
    }

    /// The warning for weights that no file fills, with the command that learns them under `rules`.
    pub fn untrained(&self, rules: &Rules) -> Option<Diagnostic> {
        let source = self.source();
        let table = self.tree().weights().find(|table| !source.is_trained(&table.name))?;
        let file = weights_beside(source.label().as_ref());
        let why = format!("its weights are untrained, since there is no {}", file.display());
        let words =
            ["plylab", "train", source.argument(), "--write", "trained.rhai"].map(String::from);
        let help = shell::join(words.into_iter().chain(rules.flags()));
        let fault = Fault::new(table.at, why).with_help(format!("`{help}` learns them"));
        Some(fault.against(source).into_warning())
    }

    /// A warning for each weights file that holds tensors which fill no table.
    pub fn unused_tensors(&self) -> Vec<Diagnostic> {
        let tables: Vec<_> = self.tree().weights().map(|table| table.name.as_str()).collect();
        let warning = |(file, names): (&WeightsFile, Vec<String>)| {
            Diagnostic::warning(format!(
                "{} holds {}, which no table reads; the script's tables are {}",
                file.label,
                quoted_list(&names),
                quoted_list(&tables)
            ))
        };
        self.source().unused_tensors(self.tree()).into_iter().map(warning).collect()
    }

    pub fn rates_moves(&self) -> bool {
        self.tree().function(api::RATE_MOVE, 2).is_some()
    }

    /// Whether any function of the script calls one of the API's that is `wanted`.
    pub(super) fn calls(&self, wanted: impl Fn(Builtin) -> bool) -> bool {
        let exprs = self.tree().functions.iter().flat_map(|function| function.body.descendants());
        exprs.flat_map(Expr::calls).filter_map(Call::builtin).any(wanted)
    }
}

/// Refuses a script whose `GAME` does not name the game that is being played.
fn check_game(tree: &Tree, playing: GameKind) -> Result<(), Fault> {
    let Some(constant) = tree.constant("GAME") else { return Ok(()) };
    let named = match &constant.body.node {
        Node::Array(items) if !items.is_empty() => items,
        _ => std::slice::from_ref(&constant.body),
    };
    let games = named.iter().map(game_named).collect::<Result<Vec<_>, _>>()?;
    if games.contains(&playing) {
        return Ok(());
    }
    let names = games.iter().map(GameKind::to_string).collect::<Vec<_>>().join(" or ");
    let message = format!("this script is for {names}, but the game is {playing}");
    let help = format!("choose the game with `--game {}`", games[0]);
    Err(Fault::new(constant.body.at, message).with_help(help))
}

fn game_named(name: &Expr) -> Result<GameKind, Fault> {
    match &name.node {
        Node::Literal(value) if value.is_string() => {
            value.to_string().parse().map_err(|error| Fault::new(name.at, format!("GAME: {error}")))
        }
        _ => Err(Fault::new(name.at, "GAME must be a game's name in quotes, or an array of them")
            .with_help(format!(
                "write, for instance, `const GAME = \"{}\";`",
                GameKind::default()
            ))),
    }
}

/// Refuses Java that calls `getSize` on an oblong board. Every such call would throw, and the
/// example heuristic would then play in its place.
fn check_java_size(tree: &Tree, size: BoardSize) -> Result<(), Fault> {
    let asks_size = |call: &&Call| call.builtin().is_some_and(|it| it.name() == "getSize");
    let exprs = tree.all().flat_map(|definition| definition.body.descendants());
    match exprs.flat_map(Expr::calls).find(asks_size) {
        Some(call) if !size.is_square() => Err(Fault::new(call.at, api::no_one_size(size))),
        _ => Ok(()),
    }
}
