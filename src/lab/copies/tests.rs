use plylab_engine::rules::GameKind;
use plylab_experiment::record::SameProgram;
use plylab_script::Library;

use super::fingerprint::Fingerprint;
use super::groups::{FingerprintedEntry, Original, by_text};
use super::tokens::Language::{self, Java, Python, Rhai};

/// Whether two texts have the same shape, and whether the same numbers too.
fn compare(language: Language, one: &str, other: &str) -> [bool; 2] {
    let [one, other] = [one, other].map(|text| Fingerprint::of(&[text], language));
    [one.shape == other.shape, one.exact == other.exact]
}

/// Each change is what it replaces, what with, and what [`compare`] must then give.
fn assert_changes(language: Language, text: &str, changes: &[(&str, &str, [bool; 2])]) {
    for &(from, to, expected) in changes {
        assert!(text.contains(from), "{from}");
        assert_eq!(compare(language, text, &text.replace(from, to)), expected, "{from} to {to}");
    }
}

const SAME: [bool; 2] = [true, true];
const RENUMBERED: [bool; 2] = [true, false];
const DIFFERENT: [bool; 2] = [false, false];

#[test]
fn rhai_is_known_under_other_names_but_not_with_other_workings() {
    let text = "const MAN = 2; const KING = 5;
        fn mobility(board, white) { let men = board.men(white).len(); let sum = 0;
            for i in 0..3 { sum += i; } for i in 0..2 { sum -= i; }
            term(\"m\", MAN * men + KING * board.mobility(white) + sum) }
        fn evaluatePosition(board) { mobility(board, getColor()) - mobility(board, !getColor()) }";
    let disguised = "/* mine /* really */ */ fn evaluatePosition(b) {
            f(b, getColor()) - f(b, !getColor()) // \"
        }
        const B = 5;
        fn f(p, c) { let n = p.men(c).len(); let t = 0; for j in 0 .. 3 { t += j; }
            for k in 0..2 { t -= k; } term(\"a // b\", A*n + B*p.mobility(c) + t,) }
        const A = 2;";
    assert_eq!(compare(Rhai, text, disguised), SAME);
    let changes = [
        ("= 5", "= -1.5e-2", RENUMBERED),
        ("MAN = 2; const KING = 5", "MAN = 5; const KING = 2", RENUMBERED),
        ("board.men(", "board.kings(", DIFFERENT),
        ("MAN * men", "MAN * sum", DIFFERENT),
        ("sum -= i", "sum += i", DIFFERENT),
    ];
    assert_changes(Rhai, text, &changes);
}

#[test]
fn java_is_known_under_other_names_but_not_with_other_workings() {
    let changes = [
        ("ours", "mine", SAME),
        ("piece", "white", SAME),
        ("KING", "W", SAME),
        ("_color", "side", SAME),
        ("static private final", "private static", SAME),
        ("package checkers;", "import java.util.*; /* /* */", SAME),
        ("\n", " // '\n\n\t", SAME),
        ("= 5", "= 3", RENUMBERED),
        ("ours - theirs", "theirs - ours", DIFFERENT),
        ("piece.king", "piece.white", DIFFERENT),
    ];
    assert_changes(Java, crate::JAVA_STARTER, &changes);
}

#[test]
fn python_is_known_under_other_names_but_not_with_other_workings() {
    let text = "import math
DEPTH = 4
def search(board, depth):
    if depth == 0:
        return len(board.men(board.turn))
    best = -math.inf
    for move in board.legal_moves:
        best = max(best, -search(board, depth - 1))
    return best
def move(board, seconds):
    return search(board, DEPTH)
";
    let changes = [
        ("search", "negamax", SAME),
        ("best", "value", SAME),
        ("board", "b", SAME),
        ("    ", "\t", SAME),
        ("0:\n        return", "0: return", SAME),
        ("depth):\n", "depth):  # deep\n    '''It's\n  a search.'''\n\n", SAME),
        ("max(best, ", "max(\n  best,\n ", SAME),
        ("= 4", "= 6", RENUMBERED),
        ("max(", "min(", DIFFERENT),
        ("    return best", "        return best", DIFFERENT),
    ];
    assert_changes(Python, text, &changes);
}

#[test]
fn any_text_has_a_fingerprint() {
    let text = "é'\\é\"\"\" /* `}{ 0x-. 1e+ ..5 \\\n )( - def class ; # \u{a0}-1";
    for language in [Rhai, Java, Python] {
        let bounds = || text.char_indices().map(|(at, _)| at);
        for (start, end) in bounds().flat_map(|start| bounds().map(move |end| (start, end))) {
            assert!(Fingerprint::of(&[&text[start..end.max(start)]], language).is_short);
        }
    }
}

#[test]
fn no_two_shipped_programs_are_taken_for_one() {
    for &kind in GameKind::ALL {
        let all = super::shipped(kind, Library::for_tests());
        for (place, one) in all.iter().enumerate() {
            let twin = all[..place].iter().find(|it| it.fingerprint.exact == one.fingerprint.exact);
            assert_eq!(twin.map(|twin| &twin.name), None, "{kind}: {}", one.name);
        }
    }
}

#[test]
fn each_group_claims_only_what_is_so() {
    let print = |shape, exact| Fingerprint { shape, exact, is_short: shape == 3 };
    let class = [
        ("ann", 1, 10),
        ("bo", 1, 11),
        ("cy", 1, 12),
        ("di", 1, 12),
        ("ed", 2, 20),
        ("flo", 2, 21),
        ("gus", 2, 20),
        ("hal", 3, 30),
        ("ivy", 3, 30),
        ("jo", 4, 40),
    ];
    let class = class.map(|(name, shape, exact)| {
        Some(FingerprintedEntry { name, fingerprint: print(shape, exact) })
    });
    let groups =
        by_text(&class, &[Original { name: "the starter".into(), fingerprint: print(1, 10) }]);
    let (names, numbers) =
        ("apart from names and comments", "apart from names, comments and numbers");
    let chance = "(with so little to it, that can be chance)";
    let expected = [
        format!("ann is the same program as the starter, {names}"),
        format!("cy and di are the same program as each other, {names} {chance}"),
        format!("bo, cy and di are the same program as the starter, {numbers}"),
        format!("ed and gus are the same program as each other, {names}"),
        format!("ed, flo and gus are the same program as each other, {numbers}"),
        format!("hal and ivy are the same program as each other, {names} {chance}"),
    ];
    assert_eq!(groups.iter().map(SameProgram::sentence).collect::<Vec<_>>(), expected);
    assert_eq!(groups[2].note("bo"), format!("It is the same program as the starter, {numbers}."));
}

#[test]
fn a_note_stays_short_in_the_largest_class() {
    let names: Vec<_> = (0..3_000).map(|number| format!("s{number}")).collect();
    let fingerprint = Fingerprint { shape: 1, exact: 1, is_short: false };
    let class: Vec<_> =
        names.iter().map(|name| Some(FingerprintedEntry { name, fingerprint })).collect();
    let [group] = &by_text(&class, &[])[..] else { panic!("they are all one group") };
    assert!(group.note("s1").contains(" as s0, s2, s3, s4 and 2,995 others, "));
}
