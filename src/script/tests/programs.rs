//! Random programs. Most are well typed; some have a fault planted in them.

use plylab_engine::rules::Rules;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::grammar::*;

const THIS: &str = "this";

struct Variable {
    name: String,
    letter: char,
    may_change: bool,
}

struct ProgramGenerator {
    random: ChaCha8Rng,
    variables: Vec<Variable>,
    names: usize,
    /// The template for a call of each function so far, with the type of its result.
    functions: Vec<(String, char)>,
    result: char,
    fault_chance: f64,
    /// Loops that may still be opened here, so that programs stay quick to interpret.
    loops_left: u32,
}

pub fn program(seed: u64, rules: &Rules) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let fault_chance = *[0.0, 0.0, 0.01, 0.04].choose(&mut random).unwrap();
    let (variables, functions) = (Vec::new(), Vec::new());
    let mut writer = ProgramGenerator {
        random,
        variables,
        names: 0,
        functions,
        result: 'n',
        fault_chance,
        loops_left: 0,
    };
    let mut text = PRELUDE.replace("SQUARES", &rules.geometry().square_count().to_string());
    for _ in 0..writer.random.random_range(0..3) {
        text += writer.helper().as_str();
    }
    text += writer.entry("evaluatePosition(board)", "").as_str();
    if writer.random.random_ratio(1, 8) {
        let rating =
            " + step.from.row * step.to.col + step.captures + if step.white { 9 } else { 0 }";
        text += writer.entry("rateMove(board, step)", rating).as_str();
    }
    text
}

impl ProgramGenerator {
    fn pick(&mut self, choices: &'static str) -> &'static str {
        let choices: Vec<_> = choices.split(['¦', '\n']).map(str::trim).collect();
        choices.choose(&mut self.random).unwrap()
    }

    fn any_type(&mut self) -> char {
        (*TYPES.as_bytes().choose(&mut self.random).unwrap()).into()
    }

    fn declare(&mut self, letter: char) -> String {
        self.names += 1;
        // Some names are used again, which shadows them.
        let name = format!("{letter}{}", self.names % 23);
        self.variables.push(Variable { name: name.clone(), letter, may_change: true });
        name
    }

    fn helper(&mut self) -> String {
        let letters: Vec<char> =
            (0..self.random.random_range(0..3)).map(|_| self.any_type()).collect();
        let parameters: String =
            letters.iter().map(|&l| format!(", {}", self.declare(l))).collect();
        let arguments: String = letters.iter().map(|letter| format!(", ${letter}")).collect();
        let (name, result) = (format!("helper{}", self.functions.len()), self.any_type());
        (self.result, self.loops_left) = (result, u32::from(self.random.random_ratio(1, 3)));
        let mut object = String::new();
        if let Some(&letter) = ['o', 'o', 'l', 'a', 'i', 'd'].get(self.random.random_range(0..12)) {
            self.variables.push(Variable { name: THIS.to_owned(), letter, may_change: true });
            object = format!("${}.", letter.to_ascii_uppercase());
        }
        let body = self.expand(&format!("$_ ${result}"), 2);
        self.functions.push((format!("{object}{name}(board{arguments})"), result));
        self.variables.clear();
        format!("fn {name}(board{parameters}) {{ {body} }}\n")
    }

    /// Returns a mixture of its variables, so that few mistakes go unseen.
    fn entry(&mut self, head: &str, extra: &str) -> String {
        (self.result, self.loops_left) = ('n', 2);
        let letters = ['i', 'n', self.any_type(), self.any_type()];
        let mut body: String = letters.map(|letter| self.define(letter, 1)).concat();
        for _ in 0..self.random.random_range(1..4) {
            body += self.statement(3).as_str();
        }
        let digest = |variable: Variable| match (variable.letter, variable.name) {
            ('i' | 'n' | 'f' | 'x', name) => format!(" + {name} % 9973"),
            ('a', name) => format!(" + total({name})"),
            ('m', name) => format!(" + total({name}[0]) + total({name}[-1])"),
            ('o', name) => format!(
                " + {name}.count + {name}.weight % 99 + total({name}.list) + {name}.inner.x + {name}.len()"
            ),
            ('l', name) => {
                format!(" + total({name}.map(|o| o.count + o.weight + o.len() + total(o.list)))")
            }
            ('d', name) => format!(" + total({name}.values())"),
            ('y', name) => format!(" + {name}[0] - {name}[-1]"),
            ('s', name) => format!(" + {name}.len()"),
            ('b', name) => format!(" + (if {name} {{ 17 }} else {{ 0 }})"),
            _ => String::new(),
        };
        let first = self.expression('n', 2);
        let rest: String = self.variables.drain(..).map(digest).collect();
        format!("fn {head} {{\n{body}return {first}{rest}{extra};\n}}\n")
    }

    fn define(&mut self, letter: char, depth: u32) -> String {
        let value = self.expression(letter, depth);
        format!("let {} = {value};\n", self.declare(letter))
    }

    fn statement(&mut self, depth: u32) -> String {
        match self.random.random_range(0..20) {
            0..3 => {
                let letter = self.any_type();
                self.define(letter, depth)
            }
            3 => self.expand(&format!("if $b && $b {{ return ${}; }}\n", self.result), depth),
            4..11 if self.loops_left > 0 && depth > 0 => self.repeat(depth),
            _ => {
                let template = self.pick(STATEMENTS);
                self.expand(template, depth) + "\n"
            }
        }
    }

    fn repeat(&mut self, depth: u32) -> String {
        let (template, letters) = *LOOPS.choose(&mut self.random).unwrap();
        let loops_left = self.loops_left;
        self.loops_left = if template.matches("for").count() > 1 { 0 } else { loops_left - 1 };
        let mut template = template.to_owned();
        for (index, letter) in letters.chars().enumerate() {
            self.names += 1;
            template = template.replace(&format!("#{index}"), &format!("{letter}_{}", self.names));
        }
        let text = self.expand(&template, depth);
        self.loops_left = loops_left;
        text + "\n"
    }

    /// A loop's own variables are named as `x_7`, and may only be read.
    fn bring_into_scope(&mut self, template: &str) {
        let words = template.split(|c: char| !c.is_alphanumeric() && c != '_');
        for name in words.filter(|word| word.len() > 2 && word.as_bytes()[1] == b'_') {
            let letter = name.as_bytes()[0].into();
            self.variables.push(Variable { name: name.to_owned(), letter, may_change: false });
        }
    }

    fn variable(&mut self, letter: char, to_change: bool) -> Option<String> {
        let in_closure = self.variables.iter().any(|variable| variable.letter == '§');
        let fits = |v: &&Variable| {
            v.letter == letter && (v.may_change || !to_change) && !(in_closure && v.name == THIS)
        };
        let fitting: Vec<_> = self.variables.iter().filter(fits).collect();
        fitting.choose(&mut self.random).map(|variable| variable.name.clone())
    }

    fn expression(&mut self, letter: char, depth: u32) -> String {
        let grammar = GRAMMAR.iter().find(|grammar| grammar.letter == letter).unwrap();
        let calls: Vec<String> =
            self.functions.iter().filter(|f| f.1 == letter).map(|f| f.0.clone()).collect();
        let template = if depth > 0 && self.random.random_bool(self.fault_chance) {
            return format!("same({})", {
                let fault = self.pick(FAULTS);
                self.expand(fault, depth)
            });
        } else if depth == 0 || self.random.random_ratio(1, 4) {
            let variable = self.variable(letter, false).filter(|_| self.random.random_ratio(3, 4));
            return variable.unwrap_or_else(|| format!("({})", self.pick(grammar.leaves)));
        } else if !calls.is_empty() && self.random.random_ratio(1, 4) {
            calls.choose(&mut self.random).unwrap()
        } else {
            self.pick(grammar.branches)
        };
        format!("({})", self.expand(template, depth))
    }

    fn expand(&mut self, template: &str, depth: u32) -> String {
        let (outer, inner) = (self.variables.len(), depth.saturating_sub(1));
        let mut missing = String::new();
        for letter in
            "INFBSPAMOLD".chars().filter(|letter| template.contains(&format!("${letter}")))
        {
            let fits = |v: &Variable| v.letter == letter.to_ascii_lowercase() && v.may_change;
            if !self.variables.iter().any(|variable| fits(variable) && variable.name != THIS) {
                missing += self.define(letter.to_ascii_lowercase(), 0).as_str();
            }
        }
        let (mut text, mut characters, mut scopes) = (String::new(), template.chars(), Vec::new());
        while let Some(c) = characters.next() {
            match c {
                '@' | '§' => {
                    // In a closure, `this` is not the method's.
                    self.variables.extend((c == '§').then(|| Variable {
                        name: String::new(),
                        letter: c,
                        may_change: false,
                    }));
                    self.bring_into_scope(template);
                    continue;
                }
                '{' => scopes.push(self.variables.len()),
                '}' => self.variables.truncate(scopes.pop().unwrap_or(usize::MAX)),
                _ => {}
            }
            let part = match (c, characters.clone().next().filter(|&next| c == '$' && next != '{'))
            {
                (_, None) => c.to_string(),
                (_, Some(hole)) => {
                    characters.next();
                    self.fill(hole, inner)
                }
            };
            text += part.as_str();
        }
        self.variables.truncate(outer);
        if missing.is_empty() { text } else { format!("{{ {missing}{text} }}") }
    }

    fn fill(&mut self, hole: char, depth: u32) -> String {
        match hole {
            '_' if depth == 0 && self.random.random_ratio(1, 2) => String::new(),
            '_' => (0..self.random.random_range(1..=depth.max(1)))
                .map(|_| self.statement(depth))
                .collect(),
            '!' => {
                let usual = std::mem::replace(&mut self.fault_chance, 0.1);
                let statements = self.fill('_', depth.max(1));
                self.fault_chance = usual;
                statements
            }
            ';' => {
                let exit = self.pick(EXITS);
                self.expand(exit, depth + 1)
            }
            'A'..='Z' => self.variable(hole.to_ascii_lowercase(), true).unwrap(),
            letter => self.expression(letter, depth),
        }
    }
}
