//! What cannot be translated, and what to write in its place.

use plylab_common::text::closest;

use super::*;

const BOARD: &str = "a heuristic sees `_board`, `getSize()` and `getMovesWhite()`, \
                     and each piece's `empty`, `king` and `white`";

/// Classes and methods, with what to write instead.
const ADVICE: [(&str, &str); 10] = [
    (
        "Random SecureRandom ThreadLocalRandom SplittableRandom Math.random Collections.shuffle \
         Judge.nextDouble",
        "a value must depend on the position alone. Leave the random term out: \
         the search already picks at random among equal moves",
    ),
    (
        "Thread Runnable ExecutorService Executors Future CompletableFuture ThreadLocal \
         AtomicInteger Timer",
        "do the work in a plain loop: plylab runs games side by side itself",
    ),
    (
        "File Files Path Paths FileReader FileWriter BufferedReader BufferedWriter PrintWriter \
         PrintStream FileInputStream FileOutputStream Scanner Socket URL Properties System.in",
        "write the numbers as `static final` fields, and use `Judge.updateLog` for output",
    ),
    (
        "System.currentTimeMillis System.nanoTime Date Instant LocalTime LocalDateTime Calendar",
        "a value must depend on the position alone; `plylab check` times a call for you",
    ),
    (
        "Class Method Field Runtime ProcessBuilder System.exit System.getProperty System.getenv",
        "a heuristic cannot reach beyond its own code: call the method or read the field directly",
    ),
    (
        "Map HashMap TreeMap LinkedHashMap Hashtable EnumMap",
        "use an array, indexed for instance by `row * size + column`",
    ),
    (
        "Iterator ListIterator Comparator Stream IntStream Optional PriorityQueue TreeSet \
         Arrays.stream",
        "use an array or an `ArrayList`, and a `for` loop",
    ),
    ("BigInteger BigDecimal", "use `long` or `double`"),
    ("Object Number", "name the type itself, such as `int` or a class of your own"),
    ("Point Pair", "declare a small class of your own, with a field for each part"),
];

/// A kind of syntax or of use, how a message names it, and what to write instead.
const FORMS: [(&str, &str, &str); 17] = [
    ("lambda_expression", "a lambda", "write a loop, or a method"),
    ("method_reference", "a method reference", "write a loop that calls the method"),
    ("anonymous class", "an anonymous class", "write a loop, or a method"),
    ("instanceof_expression", "`instanceof`", "keep the kind of an object in a field"),
    ("superclass", "inheritance", "use one class, with a field that says which kind it is"),
    ("interface", "an interface or abstract class", "use one class, and `switch` on a field"),
    ("type_parameters", "a type parameter", "name the type itself"),
    ("class_literal", "reflection", "call the method or read the field directly"),
    ("synchronized_statement", "`synchronized`", "leave it out: each call has its own fields"),
    ("try_with_resources_statement", "opening a resource", "use `Judge.updateLog` for output"),
    ("hex_floating_point_literal", "a hexadecimal float", "write it in decimal"),
    ("exception", "keeping an exception", "write `throw new …(…)`, or throw the one just caught"),
    ("colour", "changing `_color`", "copy `getColor()` to a variable, and change that"),
    (
        "board",
        "changing the board",
        "to compare, write `==`; to try a move, copy the board to an `int[][]`",
    ),
    ("new board", "making a board or a piece", "copy what you need to an `int[][]`"),
    (
        "null policy",
        "giving what may be null to collections that differ in whether they take it",
        "use one class of collection here: `ArrayDeque` and `List.of` throw, and the others do not",
    ),
    ("set order", "a loop over a set", "Java does not fix its order, so use an `ArrayList`"),
];

impl Reader<'_> {
    pub(super) fn untranslatable<T>(&mut self, span: Span, form: &str) -> Read<T> {
        let known = FORMS.iter().find(|known| known.0 == form);
        let (_, what, help) = known.unwrap_or(&("", "this kind of Java", ""));
        self.refuse(span, format!("{what} cannot be translated"), help)
    }

    /// For a class, a variable, or `Class.member`.
    pub(super) fn unknown<T>(&mut self, span: Span, name: &str) -> Read<T> {
        let (owner, member) = name.split_once('.').unwrap_or(("", name));
        let advice = ADVICE.iter().find(|advice| advice.0.split(' ').any(|known| known == name));
        let class = self.class_named(owner).map(|class| &self.classes[class]);
        let help = match (advice, owner, member) {
            (Some(advice), ..) => advice.1,
            (_, _, "getClass") => ADVICE[4].1,
            (_, _, "stream" | "iterator" | "forEach" | "removeIf" | "sort") => ADVICE[6].1,
            (_, _, "changeColor") => return self.untranslatable(span, "colour"),
            (_, "AIBoard" | "Piece" | "Judge", _) => BOARD,
            (_, "String", _) => "strings are for the log; use numbers, characters or an enum",
            _ if owner.is_empty() || class.is_some_and(|class| !class.is_library) => {
                let members = class.unwrap_or(&self.classes[self.context.class]).members.iter();
                let locals = self.context.variables.iter().map(|variable| variable.0);
                let help = match closest(member, locals.chain(members.map(|member| member.name))) {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => "everything that a heuristic uses must be in its one file".to_owned(),
                };
                return self.refuse(span, format!("`{name}` is not declared"), &help);
            }
            _ => "write it as a method of your own; docs/porting-java.md lists what is built in",
        };
        self.refuse(span, format!("`{name}` cannot be translated"), help)
    }
}
