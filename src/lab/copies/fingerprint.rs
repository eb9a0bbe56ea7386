//! Hashes a program so that its comments, spacing, own names and order of functions do not count.
//!
//! A variable is replaced by the order in which it first appears in its function. A function or a
//! constant is replaced by the hash of its definition. The library's names stay as they are, so
//! counting men is never taken for counting kings.

use std::collections::{HashMap, HashSet};

use plylab_experiment::stable_hash;

use super::tokens::{Language, SourceToken, items};

/// How many calls deep a hash follows a name to its definition.
const ROUNDS: usize = 4;
/// Two people can well write the same program of fewer tokens than this. Java needs more for the
/// same thing.
const SHORT: usize = 100;
const SHORT_IN_JAVA: usize = 250;

/// The fields of a piece, a board and an outcome. Any other is taken to be the program's own.
const LIBRARY_FIELDS: [&str; 7] =
    ["white", "king", "empty", "turn", "winner", "MAX_VALUE", "MIN_VALUE"];
const RHAI_KEYWORDS: &str = "as break catch const continue do else false fn for global if in let \
    loop return switch this throw true try until while";
const JAVA_KEYWORDS: &str = "boolean break byte case catch char class continue default do double \
    else enum extends false finally float for if implements instanceof int long new null return \
    short super switch this throw throws true try void while";
const PYTHON_KEYWORDS: &str = "False None True and as assert break class continue def del elif \
    else except finally for global if in is lambda nonlocal not or pass raise return try while \
    with yield";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint {
    /// The same for programs that differ only in their numbers.
    pub shape: u64,
    /// The same only if the numbers are too.
    pub exact: u64,
    pub is_short: bool,
}

impl Fingerprint {
    /// Of a program in one file or several.
    pub fn of(files: &[impl AsRef<str>], language: Language) -> Self {
        let items: Vec<_> = files.iter().flat_map(|text| items(text.as_ref(), language)).collect();
        let program = Program::new(&items, language);
        let parts: Vec<_> = items.iter().map(|item| program.parts(item)).collect();
        let [shape, exact] = [false, true].map(|with_numbers| program.hash(&parts, with_numbers));
        let short = if language == Language::Java { SHORT_IN_JAVA } else { SHORT };
        Self { shape, exact, is_short: items.iter().map(Vec::len).sum::<usize>() < short }
    }

    /// For numbers that are not in the text, such as a table of weights.
    pub fn with_numbers(self, numbers: impl std::hash::Hash) -> Self {
        Self { exact: stable_hash((self.exact, numbers)), ..self }
    }
}

/// The same word may be a variable, a function and a field, and be renamed as one of them alone.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Name<'a> {
    Variable(&'a str),
    Function(&'a str),
    Field(&'a str),
}

/// A token, without the name that its author chose.
#[derive(Clone, Copy, Hash)]
enum Part<'a> {
    Fixed(SourceToken<'a>),
    /// A number's digits, or its sign.
    Number(&'a str),
    Sign,
    /// The place of the first token of its item that has this name.
    Local(usize),
    /// Its place among the program's definitions.
    Defined(usize),
}

struct Program<'a> {
    language: Language,
    keywords: HashSet<&'static str>,
    /// Each function and constant, with its place in `definitions`.
    defined: HashMap<Name<'a>, usize>,
    /// The items that define each of those. Overloads share a name.
    definitions: Vec<Vec<usize>>,
    /// The program's own functions that can be called after a dot.
    methods: HashSet<&'a str>,
}

impl<'a> Program<'a> {
    fn new(items: &[Vec<SourceToken<'a>>], language: Language) -> Self {
        let keywords = match language {
            Language::Rhai => RHAI_KEYWORDS,
            Language::Java => JAVA_KEYWORDS,
            Language::Python => PYTHON_KEYWORDS,
        };
        let mut program = Self {
            language,
            keywords: keywords.split(' ').collect(),
            defined: HashMap::new(),
            definitions: Vec::new(),
            methods: HashSet::new(),
        };
        items.iter().enumerate().for_each(|(place, item)| program.read_definitions(place, item));
        program
    }

    fn read_definitions(&mut self, place: usize, item: &[SourceToken<'a>]) {
        let ends_a_name = |at: usize| {
            matches!(item.get(at + 1), Some(SourceToken::Symbol('(' | '=' | ';' | ':')))
        };
        let own = (0..item.len()).find(|&at| self.name_at(item, at).is_some() && ends_a_name(at));
        // A line of Python that only calls a function defines nothing.
        let own = own.filter(|&at| at > 0 || !is_call(item, at));
        for at in 0..item.len() {
            let Some(word) = self.name_at(item, at) else { continue };
            let is_class = before(item, at) == Some(SourceToken::Word("class"));
            if is_class || (is_call(item, at) && (own == Some(at) || self.declares(item, at))) {
                self.define(Name::Function(word), place);
                let is_method = match self.language {
                    Language::Rhai => item.contains(&SourceToken::Word("this")),
                    Language::Java => true,
                    Language::Python => item[0] == SourceToken::Word("class"),
                };
                self.methods.extend(is_method.then_some(word));
            } else if own == Some(at) && item[0] != SourceToken::Word("class") {
                self.define(Name::Variable(word), place);
            }
        }
    }

    fn define(&mut self, name: Name<'a>, item: usize) {
        let place = *self.defined.entry(name).or_insert(self.definitions.len());
        self.definitions.resize(self.defined.len(), Vec::new());
        self.definitions[place].push(item);
    }

    fn name_at(&self, item: &[SourceToken<'a>], at: usize) -> Option<&'a str> {
        match item[at] {
            SourceToken::Word(word) if !self.keywords.contains(word) => Some(word),
            _ => None,
        }
    }

    /// Whether the name at this place is a new one, whatever it meant before.
    fn declares(&self, item: &[SourceToken<'a>], at: usize) -> bool {
        match (self.language, before(item, at)) {
            (Language::Java, Some(SourceToken::Word(word))) => {
                !["return", "new", "else", "case", "throw", "do"].contains(&word)
            }
            (Language::Java, Some(SourceToken::Symbol(']'))) => true,
            (Language::Rhai, Some(SourceToken::Word("let" | "const" | "fn" | "for"))) => true,
            (Language::Python, Some(SourceToken::Word("def" | "for"))) => true,
            _ => false,
        }
    }

    fn parts(&self, item: &[SourceToken<'a>]) -> Vec<Part<'a>> {
        let mut locals = HashMap::new();
        let part = |(at, &token): (usize, &SourceToken<'a>)| match (token, self.own_name(item, at))
        {
            (SourceToken::Number(digits), _) => Part::Number(digits),
            (SourceToken::Symbol('-'), _) if self.is_sign(item, at) => Part::Sign,
            (_, None) => Part::Fixed(token),
            (_, Some(name)) => {
                if self.declares(item, at) && !is_call(item, at) {
                    locals.insert(name, at);
                }
                match self.defined.get(&name).filter(|_| !locals.contains_key(&name)) {
                    Some(&definition) => Part::Defined(definition),
                    None => Part::Local(*locals.entry(name).or_insert(at)),
                }
            }
        };
        item.iter().enumerate().map(part).collect()
    }

    /// The token at this place, if it is a name that the author was free to choose.
    fn own_name(&self, item: &[SourceToken<'a>], at: usize) -> Option<Name<'a>> {
        let word = self.name_at(item, at)?;
        let function = Name::Function(word);
        match (before(item, at) == Some(SourceToken::Symbol('.')), is_call(item, at)) {
            (true, true) => self.methods.contains(word).then_some(function),
            (true, false) => (!LIBRARY_FIELDS.contains(&word)).then_some(Name::Field(word)),
            (false, true) => self.defined.contains_key(&function).then_some(function),
            (false, false) => Some(Name::Variable(word)),
        }
    }

    /// Whether the `-` at this place makes a number negative, rather than subtract it.
    fn is_sign(&self, item: &[SourceToken<'a>], at: usize) -> bool {
        let follows_a_value = match before(item, at) {
            Some(SourceToken::Word(word)) => !self.keywords.contains(word),
            Some(SourceToken::Symbol(symbol)) => matches!(symbol, ')' | ']'),
            other => other.is_some(),
        };
        !follows_a_value && matches!(item.get(at + 1), Some(SourceToken::Number(_)))
    }

    /// Sums do not depend on order, so neither does this on the order of the items.
    fn hash(&self, items: &[Vec<Part<'a>>], with_numbers: bool) -> u64 {
        let mut hashes = vec![0_u64; items.len()];
        let sum = |hashes: &mut dyn Iterator<Item = u64>| hashes.fold(0, u64::wrapping_add);
        let outlines: Vec<_> = items.iter().map(|item| outline(item, with_numbers)).collect();
        for _ in 0..ROUNDS {
            let of_definition = |items: &Vec<usize>| sum(&mut items.iter().map(|&it| hashes[it]));
            let definitions: Vec<_> = self.definitions.iter().map(of_definition).collect();
            for (hash, (own, uses)) in hashes.iter_mut().zip(&outlines) {
                let used: Vec<_> = uses.iter().map(|&used| definitions[used]).collect();
                *hash = stable_hash((own, used));
            }
        }
        stable_hash((self.language, sum(&mut hashes.into_iter())))
    }
}

/// The hash of an item alone, and the definitions that it uses, in order.
fn outline(item: &[Part<'_>], with_numbers: bool) -> (u64, Vec<usize>) {
    let (mut uses, mut locals, mut outline) = (Vec::new(), HashMap::new(), Vec::new());
    for &part in item {
        outline.push(match part {
            Part::Sign if !with_numbers => continue,
            Part::Number(_) if !with_numbers => Part::Number(""),
            // A sign that is dropped would move the places after it.
            Part::Local(first) => {
                let next = locals.len();
                Part::Local(*locals.entry(first).or_insert(next))
            }
            Part::Defined(definition) => {
                uses.push(definition);
                Part::Defined(0)
            }
            other => other,
        });
    }
    (stable_hash(outline), uses)
}

fn before<'a>(item: &[SourceToken<'a>], at: usize) -> Option<SourceToken<'a>> {
    at.checked_sub(1).map(|at| item[at])
}

fn is_call(item: &[SourceToken<'_>], at: usize) -> bool {
    item.get(at + 1) == Some(&SourceToken::Symbol('('))
}
