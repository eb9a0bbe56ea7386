//! The top precedence of a port: constants, functions, and the record of static fields.

use std::collections::{BTreeMap, BTreeSet};

use super::RhaiWriter;
use super::code::{self, Code, braces, enclosed, short_braces};
use super::names::Namespace;
use super::numbers::short_float;
use super::receiver::{Receiver, receiver};
use super::state::FunctionState;
use super::statements::zero;
use crate::analysis::{Effect, Interval, Lifetime, Storage};
use crate::port::{Numeral, Port};
use crate::problem::Span;
use crate::program::{INITIALISER, Role, Static};
use crate::tree::{FunctionId, Kind, LocalId, Node, StaticId};
use crate::types::{Shape, Type};

/// The constants that plylab gives every script.
const GIVEN: [(&str, i32); 2] = [("WIN", i32::MAX / 2), ("LOSE", i32::MIN / 2)];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Item {
    Constant(StaticId),
    /// The record once the classes have loaded, with the function that loads them.
    Loaded,
    Function(FunctionId),
    Unused(usize),
}

impl<'a> RhaiWriter<'a> {
    /// The author's own code, and the library's functions.
    pub(super) fn items(&mut self) -> (String, Vec<String>) {
        let program = self.program;
        let left_out =
            program.boilerplate.iter().chain(program.unused.iter().map(|unused| &unused.1));
        left_out.for_each(|&span| self.comments.drop_with(span));
        let (library, own): (Vec<_>, Vec<_>) = (INITIALISER + 1..program.functions.len())
            .partition(|&id| program.functions[id].role == Role::Library);
        let mut items: Vec<_> = own.into_iter().map(Item::Function).collect();
        items.extend(self.constants().map(Item::Constant));
        items.extend((!self.analysis.statics.loading.is_empty()).then_some(Item::Loaded));
        items.extend((0..program.unused.len()).map(Item::Unused));
        items.sort_by_key(|&item| self.span_of(item));
        let mut texts: BTreeMap<_, _> = items.iter().map(|&item| (item, self.item(item))).collect();
        let mut lines = Vec::new();
        for item in items {
            let (span, before) = (self.span_of(item), lines.len());
            self.comments.write(0..span.start, &mut lines);
            self.comments.keep_blank(span.start, &mut lines);
            if matches!(item, Item::Function(_) | Item::Loaded) {
                lines.insert(before, String::new());
            }
            self.place_item(item, &mut texts, &mut lines);
        }
        self.comments.write(0..self.java.len(), &mut lines);
        lines.dedup_by(|one, other| one.is_empty() && other.is_empty());
        let library = library.into_iter().map(|id| self.function(id)).collect();
        (lines.join("\n").trim_matches(['\n', code::TRAILING_COMMENT]).to_owned(), library)
    }

    fn constants(&self) -> impl Iterator<Item = StaticId> + use<'a> {
        let storage = &self.analysis.statics.storage;
        (0..storage.len()).filter(|&id| storage[id] != Storage::State)
    }

    fn span_of(&self, item: Item) -> Span {
        match item {
            Item::Constant(id) => self.program.statics[id].span,
            Item::Loaded => self.analysis.statics.loading[0].span,
            Item::Function(id) => self.program.functions[id].span,
            Item::Unused(index) => self.program.unused[index].1,
        }
    }

    /// Adds an item, after the constants that it is worked out from.
    fn place_item(
        &mut self,
        item: Item,
        texts: &mut BTreeMap<Item, String>,
        lines: &mut Vec<String>,
    ) {
        let Some(text) = texts.remove(&item).filter(|text| !text.is_empty()) else { return };
        let statics = &self.analysis.statics;
        let is_constant = |id: &StaticId| statics.storage[*id] == Storage::Constant;
        let needed: Vec<_> = match item {
            Item::Constant(id) if is_constant(&id) => {
                self.flow.effects_of(statics.values[id]).statics().map(Item::Constant).collect()
            }
            Item::Constant(_) => vec![Item::Loaded],
            Item::Loaded => self.constants().filter(is_constant).map(Item::Constant).collect(),
            Item::Function(_) | Item::Unused(_) => Vec::new(),
        };
        needed.into_iter().for_each(|needed| self.place_item(needed, texts, lines));
        let is_short = matches!(item, Item::Constant(_) | Item::Unused(_));
        lines.push(text);
        self.comments.write_through(self.span_of(item), lines);
        lines.extend((!is_short).then(String::new));
    }

    fn item(&mut self, item: Item) -> String {
        match item {
            Item::Constant(id) => self.constant(id),
            Item::Loaded => self.loaded(),
            Item::Function(id) if id == self.program.entry => self.entry(),
            Item::Function(id) => self.function(id),
            Item::Unused(index) => {
                let name = &self.program.unused[index].0;
                format!("// `{name}` is left out: nothing uses it, and it cannot be translated.")
            }
        }
    }

    /// Starts a function or a constant, and names the variables of `code`.
    fn begin(&mut self, start: Option<usize>, parameters: &[LocalId], code: &[&Node]) {
        let nodes = || code.iter().flat_map(|node| node.descendants());
        let constants = nodes().filter_map(|node| match node.kind {
            Kind::Static(id) if self.analysis.statics.storage[id] != Storage::State => {
                Some(&*self.names.statics[id])
            }
            _ => None,
        });
        let mut space = Namespace::without(constants.chain(["Judge"]));
        let declared = nodes().flat_map(|node| match &node.kind {
            Kind::Let { local, .. } | Kind::ForEach { item: local, .. } => vec![*local],
            Kind::Try { catches, .. } => catches.iter().map(|catch| catch.local).collect(),
            _ => Vec::new(),
        });
        let (written, added): (BTreeSet<_>, BTreeSet<_>) = parameters
            .iter()
            .copied()
            .chain(declared)
            .partition(|&id| self.program.locals[id].is_authors);
        // Java's own scopes keep apart two variables of one name.
        let (mut locals, mut claimed) = (BTreeMap::new(), BTreeMap::new());
        for id in written {
            let name = &self.program.locals[id].name;
            locals.insert(id, claimed.entry(name).or_insert_with(|| space.claim(name)).clone());
        }
        locals.extend(added.into_iter().map(|id| (id, space.claim(&self.program.locals[id].name))));
        self.current =
            FunctionState { start, namespace: space, locals, ..FunctionState::default() };
    }

    fn function(&mut self, id: FunctionId) -> String {
        let function = &self.program.functions[id];
        let (mut parameters, span) = (function.parameters.clone(), function.span);
        self.begin(
            (function.role != Role::Library).then_some(span.start),
            &parameters,
            &[&function.body],
        );
        self.current.handling = self.analysis.throws.handling[id];
        if let Receiver::Parameter(place) = receiver(self.analysis, id) {
            self.current.locals.insert(parameters.remove(place), "this".to_owned());
        }
        let mut parameters: Vec<_> =
            parameters.iter().map(|id| Code::atom(&self.current.locals[id])).collect();
        if self.sides.told.contains(&id) {
            self.current.caller = self.current.namespace.claim("counts_for");
            parameters.push(Code::atom(&self.current.caller));
        }
        let signature = Code::call(&self.names.functions[id], &parameters);
        let lines = match &parameters[..] {
            [value] if self.fills_while_loading(id) => vec![
                "let length = this.len();".to_owned(),
                "this.clear();".to_owned(),
                format!("this.pad(length, {value});"),
            ],
            _ => self.capture(|writer| writer.last_statement(&function.body)).0,
        };
        let is_short = self.current.start.is_none() || !self.comments.has_line_break(span.range());
        let body = if is_short { short_braces(&lines) } else { braces(&lines) };
        self.marked(&function.body, &format!("fn {signature} {body}"))
    }

    /// Whether this is an `Arrays.fill` that runs as the class loads. That is interpreted, where a
    /// loop over a large cache would take most of a second.
    fn fills_while_loading(&self, id: FunctionId) -> bool {
        let function = &self.program.functions[id];
        (function.role, &*function.name) == (Role::Library, "arrays_fill")
            && receiver(self.analysis, id) == Receiver::Parameter(0)
            && self.flow.summaries[INITIALISER].has(Effect::Calls(id))
            && !self.names_exceptions()
    }

    fn entry(&mut self) -> String {
        let id = self.program.entry;
        let function = self.function(id);
        if receiver(self.analysis, id) != Receiver::Statics {
            return function;
        }
        let record = self.record(!self.analysis.statics.loading.is_empty());
        let mut lines = vec![
            "// Java's static fields, which start afresh at each call.".to_owned(),
            format!("let statics = {record};"),
        ];
        lines.extend(self.erased.iter().map(|&field| {
            let place = format!("statics.{}", self.names.statics[field]);
            self.erasure(&place, self.program.statics[field].ty)
        }));
        lines.push(format!("statics.{}(board)", self.names.functions[id]));
        let mut text = format!("{function}\n\nfn evaluatePosition(board) {}", braces(&lines));
        if self.analysis.lifetime == Lifetime::ManyCalls {
            text += &format!("\n\nfn {}() {}", Port::START, braces(&[record]));
        }
        text
    }

    /// A statement that puts `()` for every number in `place`.
    fn erasure(&self, place: &str, ty: Type) -> String {
        let Some(item) = self.types.item(ty) else { return format!("{place} = ();") };
        let index = format!("index_{}", place.matches('[').count());
        let inner = self.erasure(&format!("{place}[{index}]"), item);
        format!("for {index} in 0..{place}.len() {{ {inner} }}")
    }

    /// The record of static fields and pools. Its values are those declared, or, if `is_loaded`,
    /// those that the static initialisers left.
    fn record(&mut self, is_loaded: bool) -> String {
        let (statics, mut fields) = (&self.analysis.statics, Vec::new());
        for (id, &storage) in statics.storage.iter().enumerate() {
            let name = self.names.statics[id].clone();
            match (storage, is_loaded) {
                (Storage::Constant, _) | (Storage::Computed, true) => {}
                (_, true) => fields.push(format!("{name}: {}.{name},", self.names.loaded)),
                (_, false) => {
                    fields.push(format!("{name}: {},", self.first_value(id)));
                    self.comments.write_through(self.program.statics[id].span, &mut fields);
                }
            }
        }
        let pool = |name| match is_loaded {
            true => format!("{name}: {}.{name},", self.names.loaded),
            false => format!("{name}: [],"),
        };
        fields.extend(self.names.pools.values().map(pool));
        enclosed(["#{", "}"], &fields)
    }

    fn first_value(&mut self, id: StaticId) -> Code {
        let Static { ty, span, .. } = self.program.statics[id];
        let Some(value) = self.analysis.statics.values[id] else {
            return Code::atom(zero(ty));
        };
        self.begin(Some(span.start), &[], &[value]);
        self.self_contained(value)
    }

    fn loaded(&mut self) -> String {
        let (record, loading) = (self.record(false), &self.analysis.statics.loading);
        self.begin(None, &[], loading);
        self.current.is_initialiser = true;
        for statement in loading {
            self.current.start = Some(statement.span.start);
            self.statement(statement);
        }
        let (name, load) = (&self.names.loaded, &self.names.functions[INITIALISER]);
        let steps = [
            format!("let statics = {record};"),
            format!("statics.{load}();"),
            "statics".to_owned(),
        ];
        format!("fn {load}() {}\n\nconst {name} = {};", braces(&self.current.lines), braces(&steps))
    }

    fn constant(&mut self, id: StaticId) -> String {
        let (name, span) = (self.names.statics[id].clone(), self.program.statics[id].span);
        let is_settled = self.analysis.statics.storage[id] == Storage::Computed;
        let Some(value) = self.analysis.statics.values[id].filter(|_| !is_settled) else {
            return format!("const {name} = {}.{name};", self.names.loaded);
        };
        let is_given = |&(given, number): &(&str, i32)| {
            given == name
                && value.ty == Type::INT
                && self.ranges.of(value) == Interval::only(number.into())
        };
        if GIVEN.iter().any(is_given) {
            self.comments.drop_with(span);
            return String::new();
        }
        let code = match short_float(value) {
            // Each use rounds it, so that it stays a parameter.
            Some(short) => code::marked(value.span, &short),
            None => self.first_value(id).text,
        };
        let is_label = |node: &Node| {
            let Kind::Switch { cases, .. } = &node.kind else { return false };
            cases
                .iter()
                .flat_map(|case| &case.labels)
                .any(|label| label.contains(&Kind::Static(id)))
        };
        let is_fixed = matches!(self.types.shape(value.ty), Some(Shape::Enum(_)))
            || self.program.all_nodes().any(is_label);
        let remark = if is_fixed && value.is_literal() { " // fixed" } else { "" };
        code::marked(span, &format!("const {name} = {code};{remark}"))
    }

    pub(super) fn numerals(&self) -> Vec<Numeral> {
        let written: BTreeSet<_> = self.program.numerals.iter().collect();
        let values = self.constants().filter_map(|id| self.analysis.statics.values[id]);
        let literals = values
            .flat_map(Node::descendants)
            .filter(|node| node.is_literal() && written.contains(&node.span));
        let numeral = |node: &Node| {
            let suffix = match node.ty {
                Type::FLOAT => "f",
                Type::LONG => "L",
                _ => "",
            };
            Numeral { span: node.span, suffix }
        };
        let mut numerals: Vec<_> = literals.map(numeral).collect();
        numerals.sort_by_key(|numeral| numeral.span.start);
        numerals
    }
}
