//! How each function uses its variables, as far as its text shows.

use std::collections::BTreeSet;

use crate::syntax::{self, Access, Expr, Name, Node, Tree};

/// A short array with an index that is not known tests for each item, so only a few are worth it.
pub const LONGEST_SHORT_ARRAY: usize = 4;

/// Some of a record's fields, or with `None` the whole of it.
pub type Part = Option<BTreeSet<Name>>;

pub struct Usage {
    /// Each variable that starts as a short array, and is only ever indexed.
    pub is_short_array: Vec<bool>,
    /// Each variable that is changed other than by being given a new value.
    pub is_edited: Vec<bool>,
    /// What it, and the methods that it calls on `this`, use of `this` and change in it.
    pub uses: Part,
    changes: Part,
    /// Those methods.
    methods: BTreeSet<usize>,
}

impl Usage {
    /// Whether the function may change this field of `this`.
    pub fn may_change(&self, field: &Name) -> bool {
        self.changes.as_ref().is_none_or(|fields| fields.contains(field))
    }
}

pub fn of_all(tree: &Tree) -> Vec<Usage> {
    let mut all: Vec<Usage> = tree.all().map(|function| of(tree, function)).collect();
    let mut callers = vec![Vec::new(); all.len()];
    for (id, usage) in all.iter().enumerate() {
        usage.methods.iter().for_each(|&method| callers[method].push(id));
    }
    let mut waiting: BTreeSet<usize> = (0..all.len()).collect();
    while let Some(method) = waiting.pop_first() {
        let (uses, changes) = (all[method].uses.clone(), all[method].changes.clone());
        for &caller in &callers[method] {
            if include(&mut all[caller].uses, &uses) | include(&mut all[caller].changes, &changes) {
                waiting.insert(caller);
            }
        }
    }
    all
}

/// Says whether `part` grew. With many fields it becomes the whole, which bounds the work.
fn include(part: &mut Part, more: &Part) -> bool {
    let before = part.as_ref().map(BTreeSet::len);
    *part = part.take().zip(more.clone()).map(|(mut all, more)| {
        all.extend(more);
        all
    });
    part.take_if(|all| all.len() > 32);
    part.as_ref().map(BTreeSet::len) != before
}

fn of(tree: &Tree, function: &syntax::Function) -> Usage {
    let count = function.locals.len();
    let (is_short_array, is_edited, methods) =
        (vec![false; count], vec![false; count], BTreeSet::new());
    let none = Some(BTreeSet::new());
    let mut usage = Usage { is_short_array, is_edited, uses: none.clone(), changes: none, methods };
    // For each variable, the uses other than as `name[index]`, and other than as `name.member`.
    let (mut not_indexed, mut not_dotted) = (vec![0; count], vec![0; count]);
    for expr in function.body.descendants() {
        if let Some(id) = expr.changes(tree, &function.locals).and_then(Expr::local) {
            let replaces = matches!(&expr.node, Node::Assign { target, operator: None, .. } if target.local().is_some());
            usage.is_edited[id] |= !replaces;
            if Some(id) == function.this {
                let place =
                    if let Node::Assign { target, .. } = &expr.node { target } else { expr };
                include(&mut usage.changes, &member(place).0);
            }
        }
        match &expr.node {
            Node::Let(id, value) => {
                usage.is_short_array[*id] = function.locals[*id].changed
                    && matches!(&value.node, Node::Array(items) if (1..=LONGEST_SHORT_ARRAY).contains(&items.len()));
            }
            &Node::Local(id) => {
                (not_indexed[id], not_dotted[id]) = (not_indexed[id] + 1, not_dotted[id] + 1)
            }
            Node::Chain(root, links) => {
                let Some(id) = root.local() else { continue };
                not_indexed[id] -= i32::from(matches!(links[0].access, Access::Index(_)));
                not_dotted[id] -= 1;
                if Some(id) == function.this {
                    let (part, method) = member(expr);
                    include(&mut usage.uses, &part);
                    usage.methods.extend(method);
                }
            }
            _ => {}
        }
    }
    usage.is_short_array.iter_mut().zip(not_indexed).for_each(|(is, others)| *is &= others == 0);
    if function.this.is_some_and(|this| not_dotted[this] != 0) {
        usage.uses = None;
    }
    usage
}

/// What of its root a chain itself reaches, and the script's method that it calls on the root.
fn member(chain: &Expr) -> (Part, Option<usize>) {
    let Node::Chain(_, links) = &chain.node else { return (None, None) };
    match &links[0].access {
        Access::Field(name, _) => (Some([name.clone()].into()), None),
        Access::Method(call) => (call.own().map(|_| BTreeSet::new()), call.own()),
        Access::Index(_) => (None, None),
    }
}
