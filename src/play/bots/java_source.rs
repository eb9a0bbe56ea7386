//! The types that a Java source file declares. It looks at words and braces and does not parse, so
//! a file that does not compile is understood too, and `javac` can then say what is wrong with it.

use std::collections::HashSet;

use plylab_common::limits;

/// A top-level class or interface, in source or compiled.
#[derive(Clone, Debug, PartialEq)]
pub struct JavaType {
    /// With its package, as in `referee.Player`.
    pub name: String,
    /// For each type that it extends or implements, the names that this may have, the likeliest first.
    pub supertypes: Vec<Vec<String>>,
    /// Whether an object can be made of it.
    pub is_concrete: bool,
    pub is_public: bool,
}

impl JavaType {
    pub fn simple_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or(&self.name)
    }

    /// Empty for the unnamed package.
    pub fn package(&self) -> &str {
        self.name.rsplit_once('.').map_or("", |(package, _)| package)
    }
}

/// Such a name is safe to make a path of.
pub fn is_class_name(name: &str) -> bool {
    name.len() <= limits::NAME_CHARS
        && name.split('.').all(|part| {
            part.starts_with(|c: char| !c.is_numeric())
                && part.chars().all(|c| c.is_alphanumeric() || "_$".contains(c))
        })
}

#[derive(Debug, Default)]
pub struct JavaSource {
    pub types: Vec<JavaType>,
    /// Every identifier in the code, among which are the types that it needs.
    words: HashSet<String>,
    /// The package and a dot, or nothing.
    prefix: String,
    /// A type's name, or a package's and a dot.
    imports: Vec<String>,
}

impl JavaSource {
    pub fn read(text: &str) -> Self {
        let (mut source, mut depth, mut heading) = (Self::default(), 0_usize, Vec::new());
        for token in tokens(text) {
            source.words.extend(token.split('.').map(String::from));
            match token {
                "{" | ";" if depth == 0 => source.declare(&std::mem::take(&mut heading)),
                "}" => depth = depth.saturating_sub(1),
                _ if depth == 0 => heading.push(token),
                _ => {}
            }
            depth += usize::from(token == "{");
        }
        source
    }

    /// Whether it has the type's name, and shares or names its package.
    pub fn may_use(&self, other: &JavaType) -> bool {
        let package = other.package();
        self.words.contains(other.simple_name())
            && (self.prefix.trim_end_matches('.') == package
                || package.split('.').all(|part| !part.is_empty() && self.words.contains(part)))
    }

    /// Its classes that may be players through a class of the course's, which only a class path has.
    pub fn heirs_of_the_course(&self) -> impl Iterator<Item = &JavaType> {
        self.types.iter().filter(|found| {
            found.is_concrete
                && self.words.contains("getMove")
                && found.package() != "referee"
                && found.supertypes.iter().flatten().any(|name| name.starts_with("referee."))
        })
    }

    /// Takes in the words that come before a `;` or a `{` at the top level.
    fn declare(&mut self, heading: &[&str]) {
        let is_keyword = |word: &&str| matches!(*word, "class" | "interface" | "enum" | "record");
        let (modifiers, rest) = heading.split_at(heading.iter().position(is_keyword).unwrap_or(0));
        match rest {
            ["package", name] => self.prefix = format!("{name}."),
            ["import", name] | ["import", name, "*"] => self.imports.push((*name).into()),
            [keyword, name, clauses @ ..] if is_keyword(keyword) && is_class_name(name) => {
                self.types.push(JavaType {
                    name: format!("{}{name}", self.prefix),
                    supertypes: supertypes(clauses).map(|name| self.meanings(name)).collect(),
                    is_concrete: *keyword == "class" && !modifiers.contains(&"abstract"),
                    is_public: modifiers.contains(&"public"),
                })
            }
            _ => {}
        }
    }

    /// What a type's name may stand for here, in the order that Java looks.
    fn meanings(&self, name: &str) -> Vec<String> {
        if name.contains('.') {
            return vec![name.into()];
        }
        let single = self.imports.iter().filter(|import| import.ends_with(&format!(".{name}")));
        let packages = self.imports.iter().filter(|import| import.ends_with('.'));
        let in_packages = [&self.prefix].into_iter().chain(packages);
        single.cloned().chain(in_packages.map(|prefix| format!("{prefix}{name}"))).collect()
    }
}

/// The names after `extends` and `implements`, without their type arguments.
fn supertypes<'a>(clauses: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let mut brackets = 0;
    clauses.iter().copied().take_while(|&word| word != "permits").filter(move |&word| {
        brackets += i32::from(word == "<") - i32::from(word == ">");
        brackets == 0 && !matches!(word, ">" | "," | "extends" | "implements")
    })
}

/// Dotted names and single marks, without the comments and the literals.
fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    let is_in_name = |c: char| c.is_alphanumeric() || "_$.".contains(c);
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start();
            let first = rest.chars().next()?;
            if let Some(after) = after_comment(rest).or_else(|| after_literal(rest)) {
                rest = after;
                continue;
            }
            let name = rest.find(|c| !is_in_name(c)).unwrap_or(rest.len());
            let token;
            (token, rest) = rest.split_at(name.max(first.len_utf8()));
            return Some(token);
        }
    })
}

fn after_comment(text: &str) -> Option<&str> {
    let (open, close) =
        [("//", "\n"), ("/*", "*/")].into_iter().find(|(open, _)| text.starts_with(open))?;
    Some(text[open.len()..].split_once(close).map_or("", |(_, after)| after))
}

/// A literal that is not closed ends with its line, unless it is a text block.
fn after_literal(text: &str) -> Option<&str> {
    let quote = ["\"\"\"", "\"", "'"].into_iter().find(|quote| text.starts_with(quote))?;
    let mut rest = text[quote.len()..].chars();
    loop {
        if let Some(after) = rest.as_str().strip_prefix(quote) {
            return Some(after);
        }
        match rest.next() {
            Some('\\') => _ = rest.next(),
            Some('\n') if quote.len() == 1 => return Some(rest.as_str()),
            Some(_) => {}
            None => return Some(""),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_top_level_types_outside_comments_and_strings_are_found() {
        let source = JavaSource::read(
            r#"package ann.bots; import referee.*; import java.util.List;
            // class Old implements Player {
            @SuppressWarnings({"serial"})
            public class Bot<T extends List<T>> extends a.Base<T> implements Player, List<T> {
                String s = "} class Quoted { \" }"; char c = '}'; /* } */
                class Inner { Helper.Part part; }
            }
            abstract class Half {}"#,
        );
        let [bot, half] = &source.types[..] else { panic!("{:?}", source.types) };
        assert_eq!((&*bot.name, bot.is_concrete, bot.is_public), ("ann.bots.Bot", true, true));
        assert_eq!(
            bot.supertypes[..2],
            [vec!["a.Base"], vec!["ann.bots.Player", "referee.Player"]]
        );
        assert_eq!((bot.supertypes.len(), &*bot.supertypes[2][0]), (3, "java.util.List"));
        assert_eq!((half.simple_name(), half.is_concrete, half.is_public), ("Half", false, false));
        assert!(source.words.contains("Helper") && !source.words.contains("Quoted"));
    }
}
