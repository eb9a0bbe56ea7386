//! The messages for what cannot be translated, with advice on Java's best-known classes.

use plylab_common::text::closest;

use super::Reader;
use super::context::Read;
use super::unsupported::Unsupported;
use crate::problem::Span;

const BOARD: &str = "a heuristic sees `_board`, `getSize()`, `getRows()`, `getColumns()`, \
                     `getMovesWhite()`, `mobility(white)` and `targets(white)`, \
                     and each piece's `empty`, `king` and `white`";
const NO_REFLECTION: &str =
    "a heuristic cannot reach beyond its own code: call the method or read the field directly";
const USE_A_LOOP: &str = "use an array or an `ArrayList`, and a `for` loop";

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
        NO_REFLECTION,
    ),
    (
        "Map HashMap TreeMap LinkedHashMap Hashtable EnumMap",
        "use an array, indexed for instance by `row * size + column`",
    ),
    (
        "Iterator ListIterator Comparator Stream IntStream Optional PriorityQueue TreeSet \
         Arrays.stream",
        USE_A_LOOP,
    ),
    ("BigInteger BigDecimal", "use `long` or `double`"),
    ("Object Number", "name the type itself, such as `int` or a class of your own"),
    ("Point Pair", "declare a small class of your own, with a field for each part"),
];

impl Reader<'_> {
    pub(super) fn unsupported<T>(&mut self, span: Span, what: Unsupported) -> Read<T> {
        let (name, advice) = what.name_and_advice();
        self.refuse(span, format!("{name} cannot be translated"), advice)
    }

    /// Refuses a name that is not known: that of a class, a variable, or `Class.member`.
    pub(super) fn unknown<T>(&mut self, span: Span, name: &str) -> Read<T> {
        let (owner, member) = name.split_once('.').unwrap_or(("", name));
        let advice = ADVICE.iter().find(|advice| advice.0.split(' ').any(|known| known == name));
        let class = self.class_named(owner).map(|class| &self.classes[class]);
        let help = match (advice, owner, member) {
            (Some(advice), ..) => advice.1,
            (_, _, "getClass") => NO_REFLECTION,
            (_, _, "stream" | "iterator" | "forEach" | "removeIf" | "sort") => USE_A_LOOP,
            (_, _, "changeColor") => return self.unsupported(span, Unsupported::ChangingColour),
            (_, "" | "EvaluatePosition", "term") => {
                let help = "in Java a comment names a term: `score += 3 * count; // term: centre`";
                return self.refuse(span, "`term` is not declared", help);
            }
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
