//! The templates that random programs are made from.

/// In a template, `$i` stands for an expression of the type with that letter: **i**nteger,
/// **f**loat, either **n**umber, **b**oolean, **a**rray of numbers, **m**atrix, **p**iece, **s**et,
/// s**q**uare, **r**ow, **t**ext, or **x** for an index on the board. `$I` stands for a variable.
/// `$_` is some statements, and `$;` a way out of a loop.
pub struct Grammar {
    pub letter: char,
    pub leaves: &'static str,
    pub branches: &'static str,
}

pub const TYPES: &str = "iiiiffnbbaampsqrtx";

/// Alternatives are separated by ` ¦ ` or by a new line.
pub const GRAMMAR: [Grammar; 12] = [
    Grammar {
        letter: 'i',
        leaves: "0 ¦ 1 ¦ 2 ¦ 3 ¦ -1 ¦ 5 ¦ 7 ¦ -12 ¦ 64 ¦ 100 ¦ K ¦ board.getPly() ¦ board.getSize()
            board.men(true).len() ¦ (board.getPly() - 9)",
        branches: "($i + $i) ¦ ($i - $i) ¦ ($i * $i) ¦ ($i / 3) ¦ ($i / -2) ¦ ($i % 4) ¦ ($i / ($i | 1))
            ($i % (abs($i) + 1)) ¦ ($i & $i) ¦ ($i | $i) ¦ ($i ^ $i) ¦ (($i << $i) % 999) ¦ ($i >> $i)
            ($i ** 2) ¦ (2 ** $x) ¦ (-$i) ¦ abs($i) ¦ sign($n) ¦ min($i, $i) ¦ $i.max($i) ¦ $x ¦ $x
            $n.to_int() ¦ $a.len() ¦ $m.len ¦ $a.index_of($n) ¦ $s.len() ¦ $q.row ¦ $q.col ¦ $r.len()
            board.mobility($b) ¦ TABLE[$x] ¦ TABLE[-1 - $x] ¦ GRID[$x][$x] ¦ term(\"one\", $i)
            (if $b { $i } else { $i }) ¦ (if $b { 1 } else { -1 }) ¦ { $_ $i } ¦ term($t, $b, $i)
            (switch $i { 0 => $i, 1 | 2 => $i, 3 if $b => $i, -5..4 => $i, 4..=70 if $b => 1, _ => $i })
            (switch $n { 1 => 4, 1.0 => 5, 0.0 => 7, -3..3 => $i, _ => 6 })
            (switch $b { true => $i, false => $i }) ¦ ((if $b { $i }) ?? $i)
            ((for v in $a { if v > $n { break $i; } }) ?? 0)",
    },
    Grammar {
        letter: 'x',
        leaves: "0 ¦ 1 ¦ 2 ¦ (getSize() - 1) ¦ (board.getPly() % 3)",
        branches: "(abs($i) % getSize()) ¦ (getSize() - 1 - $x) ¦ min($x + 1, getSize() - 1)
            max($x - 1, 0) ¦ $q.row ¦ $q.col ¦ (if $b { $x } else { $x })",
    },
    Grammar {
        letter: 'f',
        leaves: "0.0 ¦ 0.5 ¦ 1.0 ¦ -2.25 ¦ 0.1 ¦ 3e-17 ¦ 1e9 ¦ W ¦ PI() ¦ (board.getPly() / 4.0)",
        branches: "($f + $n) ¦ ($n - $f) ¦ ($f * $n) ¦ ($n / 0.3) ¦ ($f / $n) ¦ ($f % 1.5) ¦ ($f ** 2)
            (abs($n) ** 0.5) ¦ (-$f) ¦ sqrt(abs($n)) ¦ $n.to_float() ¦ floor($n) ¦ $n.round ¦ $f.int()
            ceiling($n) ¦ $f.fraction() ¦ tanh($n) ¦ exp(min($n, 5)) ¦ ln(abs($n) + 1) ¦ hypot($n, $n)
            atan($n, $n) ¦ min($f, $n) ¦ max($n, $f) ¦ term(\"two\", $f) ¦ (if $b { $f } else { $f })",
    },
    Grammar {
        letter: 'n',
        leaves: "1 ¦ 1.0 ¦ 2 ¦ 0.25 ¦ (if board.getMovesWhite() { 2 } else { 0.5 })",
        branches: "$i ¦ $i ¦ $f ¦ ($n + $n) ¦ ($n * $n) ¦ ($n / 2) ¦ (-$n) ¦ abs($n) ¦ min($n, $n)
            (if $b { $i } else { $f }) ¦ MIXED[$x] ¦ ($a + [1])[0] ¦ ($a + [2])[-1] ¦ ($a.get($i) ?? 3)
            ($A.pop() ?? 0) ¦ ($A.remove($i) ?? 1) ¦ ($A.shift() ?? 2) ¦ ($M[0].pop() ?? 4)
            term(\"one\", $n) ¦ total($a) ¦ total($m[-1]) ¦ ladder($x, $n)",
    },
    Grammar {
        letter: 'b',
        leaves: "true ¦ false ¦ getColor() ¦ !getColor() ¦ board.getMovesWhite() ¦ (board.getPly() > 20)",
        branches: "($i < $i) ¦ ($i <= $i) ¦ ($i == $i) ¦ ($x != $x) ¦ ($x > $x) ¦ ($n >= $n) ¦ ($n < $n)
            ($n == $n) ¦ ($f != $n) ¦ ($n > $f) ¦ ($f <= $f) ¦ (!$b) ¦ ($b && $b) ¦ ($b || $b)
            ($b && $b && $b) ¦ ($b & $b) ¦ ($b | $b) ¦ ($b ^ $b) ¦ ($b == $b) ¦ ($b != $b) ¦ ($b < $b)
            $p.empty ¦ $p.empty ¦ $p.king ¦ $p.white ¦ ($p.white == getColor()) ¦ ($p == $p) ¦ ($s == $s)
            ($q in $s) ¦ ($q == $q) ¦ $s.is_empty() ¦ ($n in $a) ¦ ($a !in $m) ¦ ($a == $a) ¦ ($m != $m)
            ($i in $i..$i) ¦ ($i in 0..=$x) ¦ $i.is_odd ¦ is_even($i) ¦ $n.is_zero() ¦ $f.is_nan()
            ($i == $b) ¦ ($a != $i) ¦ ($s == $p) ¦ (type_of($n) == \"i64\") ¦ ($i)[$x] ¦ (($a.get(2)) == ())
            ($p in [$p, $p]) ¦ ($s in [$s, 1]) ¦ $a.is_empty",
    },
    Grammar {
        letter: 'a',
        leaves: "[] ¦ [1, 2, 3] ¦ [0.5, 2] ¦ MIXED ¦ [4]",
        branches: "[$i, $i] ¦ [$n, $n, $n] ¦ ($a + $a).extract(0, 9) ¦ $m[0] ¦ $m[-1] ¦ $a.extract($i)
            (if $b { $a } else { $a }) ¦ grown($a, $n) ¦ same($a) ¦ GRID[$x] ¦ { $_ $a }
            ((for v in $m { if $b { break v; } }) ?? [7])",
    },
    Grammar {
        letter: 'm',
        leaves: "[[1], [2, 3]] ¦ [[0, 0]] ¦ [[], [1.5]]",
        branches: "[$a, $a] ¦ [$a] ¦ ($m + $m).extract(0, 4) ¦ same($m) ¦ grown($m, $a)
            (if $b { $m } else { $m })",
    },
    Grammar {
        letter: 'p',
        leaves: "board._board[0][1] ¦ board._board[1][2] ¦ board._board[2][1]",
        branches: "board._board[$x][$x] ¦ board._board[$x][$x] ¦ $r[$x] ¦ [$p, $p][$x % 2] ¦ same($p)
            (if $b { $p } else { $p })",
    },
    Grammar { letter: 'r', leaves: "board._board[1]", branches: "board._board[$x] ¦ same($r)" },
    Grammar {
        letter: 's',
        leaves: "board.men(true) ¦ board.pieces(getColor()) ¦ board.kings(false) ¦ board.vacant()
            board.squares([1, 4, 6])",
        branches: "($s & $s) ¦ ($s | $s) ¦ ($s ^ $s) ¦ ($s - $s) ¦ $s.shift(1, -1) ¦ $s.shift(-1, 0)
            $s.shift($x - 2, $x - 1) ¦ $s.shift($i, $i) ¦ board.men($b) ¦ board.kings($b) ¦ board.pieces($b)
            board.jumpers($b) ¦ board.row($x) ¦ board.column($x) ¦ board.squares([$x / 2 + 1, 2])
            (if $b { $s } else { $s }) ¦ [$s, $s][-1]",
    },
    Grammar {
        letter: 'q',
        leaves: "first(board.row(1))",
        branches: "first($s | board.row(2)) ¦ (if $b { $q } else { $q })",
    },
    Grammar {
        letter: 't',
        leaves: "\"one\" ¦ \"two\" ¦ \"three\"",
        branches: "(if $b { $t } else { $t }) ¦ [\"one\", \"two\"][$x % 2]",
    },
];

pub const STATEMENTS: &str = "$I += $i; ¦ $I -= $i; ¦ $I += $i; ¦ $I = $i; ¦ $I *= 2; ¦ $I /= 2; ¦ $I %= 50;
    $I ^= $i; ¦ $I >>= 1; ¦ $N += $n; ¦ $N -= $f; ¦ $N *= 0.5; ¦ $N = $n; ¦ $F += $n; ¦ $B = $b; ¦ $B |= $b;
    $S |= $s; ¦ $S -= $s; ¦ $P = $p; ¦ $A = $a; ¦ $M = $m; ¦ $A.push($n); ¦ push($A, $i); ¦ $A += $n;
    $A += $a.extract(0, 2); ¦ $A.pad($x + 3, $n); ¦ $A.insert($i, $n); ¦ $A.set($i, $n); ¦ $A.reverse();
    $A.truncate($x); ¦ $A.clear(); ¦ $A.dedup(); ¦ $A.append($a.extract(-2)); ¦ $M.push($a); ¦ $M.pad(3, $a);
    $M[0].push($n); ¦ $M[-1] = $a; ¦ $M.reverse();
    { let v = [$i, 0, $n]; v[$x % 3] += $n; v[-1 - $x % 2] = $i; $N += v[0] - 2 * v[1] + v[$x % 3]; }
    { let v = [$a, $a]; let w = v[0]; v[$x % 2] += $n; $A = w + v[0] + v[1]; $A.truncate(9); }
    { let v = [$i, $i, $i]; v.sort(); $A = v; }
    { let v = $a; v.pad(3, 0); v[$x % 3] += $n; v[-1] = $n; $A = v; }
    { let v = $m; v[0].pad(2, 1); v[0][$x % 2] *= $n; $N += total(v[0]) + total($m[0]); }
    if $b { $_ } ¦ if $b { $_ } ¦ if $b { $_ } else { $_ } ¦ if $b && $b { $_ } else if $b || $b { $_ }
    switch $x { 0 => { $_ } 1 | 2 => { $_ } _ => () } ¦ switch $t { \"one\" => { $_ } }
    print(`at ${$i} ` + $a); ¦ Judge.updateLog($s); ¦ debug($f);";

/// Each with the types of its variables, which are named `#0`, `#1` and are in scope from `@`.
pub const LOOPS: [(&str, &str); 17] = [
    ("for #0 in 0..getSize() {@ $; $_ }", "x"),
    ("for #0 in $x..=$x {@ $_ $; }", "x"),
    ("for #0 in range($x, -1, -2) {@ $_ }", "x"),
    ("for #0 in range($x, $x, if $b { 1 } else { -1 }) {@ $_ }", "x"),
    ("for #0 in range($f % 2, 1.0, if $b { 0.75 } else { -0.5 }) {@ $; $_ }", "f"),
    ("for #0 in [-1, 1] {@ $; $_ }", "i"),
    ("for (#0, #1) in $a.extract(0, 6) {@ $_ $; }", "ni"),
    ("for #0 in $M { if $b { $M[0] = []; } $N += total(#0); }", "a"),
    ("for #0 in $s {@ $; $_ }", "q"),
    ("for #0 in $s {@ $I += GRID[#0.row][#0.col] * $i; if #0 in $s {@ $I += 1; } }", "q"),
    ("for #0 in board._board { for #1 in #0 {@ if #1.empty { continue; } $I += $i; } }", "rp"),
    (
        "for #0 in 0..getSize() { for #1 in 0..getSize() { let #2 = board._board[#0][#1];@
            if #2.empty { continue; } if #2.white == $b { $I += $i; } else { $I -= $i; } $; } }",
        "xxp",
    ),
    (
        "for #0 in 1..getSize() { for #1 in range(#0 % 2, getSize() - 1, 2) {
            let #2 = board._board[#0][#1 + 1]; let #3 = board._board[#0 - 1][#1];@
            if !#2.empty && $b { $I += if #3.white { TABLE[#0] } else { $i }; } } }",
        "xxpp",
    ),
    ("{ let #0 = -1; while #0 + 1 < $x { #0 += 1;@ $; $_ } }", "x"),
    ("{ let #0 = 0; do { #0 += 1; if #0 > 2 { break; }@ $; $_ } until $b; }", "x"),
    ("{ let #0 = 0; do {@ $_ #0 += 1; } while #0 < 3 && $b; }", "x"),
    ("{ let #0 = 0; $I += loop { #0 += 1; if #0 > 2 { break $i; }@ $_ }; }", "x"),
];

pub const EXITS: &str = "if $b { continue; } ¦ if $b && $b { break; } ¦ ; ¦ ; ¦ ;";

pub const FAULTS: &str = "($i / $i) ¦ $a[$i] ¦ board._board[$i][$x].king ¦ board._board[$x][$x + 1]
    9223372036854775807 ¦ (-9223372036854775807 - 1) ¦ (1 << 62) ¦ ($i ** $i) ¦ ($i << 61) ¦ 1e300 ¦ ()
    sqrt($n) ¦ ($f / 0) ¦ $b ¦ $a ¦ $s ¦ $p ¦ $f ¦ $i ¦ (if $b { $i }) ¦ $A.pop() ¦ board.row($i)
    board.squares($a) ¦ { if $b { throw $i; } $i } ¦ { $A.sort(); 1 } ¦ ladder($i * 40, 1)
    { for v in range(0, 3, $i) {} 1 }";

pub const PRELUDE: &str = "const K = 4;
const W = 0.75;
const TABLE = [3, -1, 4, 1, -5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 300];
const MIXED = [1, 0.5, -2, 3.25, 0, 0.0, 7, 8, 1.5, 2, 3, 4, 5, 6, 7, -0.125];
const GRID = { let g = []; for i in 0..16 { let r = []; for j in 0..16 { r.push((i * 7 + j * j) % 11 - 3); } g.push(r); } g };
fn same(v) { v }
fn first(set) { for s in set { return s; } }
fn total(list) { let t = 0; for v in list { t = t * 3 % 1009 + v; } t }
fn grown(list, item) { list.push(item); list }
fn ladder(n, v) { if n <= 0 { v } else { ladder(n - 1, v) + n } }
";
