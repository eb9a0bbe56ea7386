//! The templates that random programs are made from.

/// In a template, `$i` stands for an expression of the type with that letter: **i**nteger,
/// **f**loat, either **n**umber, **b**oolean, **a**rray of numbers, **m**atrix, **p**iece, **s**et,
/// s**q**uare, **r**ow, **t**ext, rec**o**rd, **l**ist of records, **d**ictionary whose keys come and
/// go, **e**xtreme number, la**y**er, or **x** for an index on the board. `$I` stands for a variable. `$_` is
/// some statements, `$!` some that often fail, and `$;` a way out of a loop. From `@` on, names such
/// as `n_v` are in scope as variables of that type; `§` does the same at the start of a closure.
pub struct Grammar {
    pub letter: char,
    pub leaves: &'static str,
    pub branches: &'static str,
}

pub const TYPES: &str = "iiiiffnbbaampsqrtxoooldy";

/// Alternatives are separated by ` ¦ ` or by a new line.
pub const GRAMMAR: [Grammar; 17] = [
    Grammar {
        letter: 'i',
        leaves: "0 ¦ 1 ¦ 2 ¦ 3 ¦ -1 ¦ 5 ¦ 7 ¦ -12 ¦ 64 ¦ 100 ¦ K ¦ board.getPly() ¦ board.getRows()
            board.getColumns() ¦ getRows()
            board.men(true).len() ¦ (board.getPly() - 9)",
        branches: "($i + $i) ¦ ($i - $i) ¦ ($i * $i) ¦ ($i / 3) ¦ ($i / -2) ¦ ($i % 4) ¦ ($i / ($i | 1))
            ($i % (abs($i) + 1)) ¦ ($i & $i) ¦ ($i | $i) ¦ ($i ^ $i) ¦ (($i << $i) % 999) ¦ ($i >> $i)
            ($i ** 2) ¦ (2 ** $x) ¦ (-$i) ¦ abs($i) ¦ sign($n) ¦ min($i, $i) ¦ $i.max($i) ¦ $x ¦ $x
            $n.to_int() ¦ $a.len() ¦ $m.len ¦ $a.index_of($n) ¦ $s.len() ¦ $y.len ¦ $q.row ¦ $q.col ¦ $r.len()
            board.mobility($b) ¦ TABLE[$x] ¦ TABLE[-1 - $x] ¦ GRID[$x][$x] ¦ term(\"one\", $i)
            (if $b { $i } else { $i }) ¦ (if $b { 1 } else { -1 }) ¦ { $_ $i } ¦ term($t, $b, $i)
            (switch $i { 0 => $i, 1 | 2 => $i, 3 if $b => $i, -5..4 => $i, 4..=70 if $b => 1, _ => $i })
            (switch $n { 1 => 4, 1.0 => 5, 0.0 => 7, -3..3 => $i, _ => 6 })
            (switch $b { true => $i, false => $i }) ¦ ((if $b { $i }) ?? $i)
            ((for v in $a { if v > $n { break $i; } }) ?? 0)
            $o.count ¦ $o.inner.x ¦ $o[\"count\"] ¦ $l[0].count ¦ $l[-1].inner.x ¦ $l.len() ¦ $d.len() ¦ $o.len()
            $d.keys().len() ¦ WEIGHTS.man ¦ WEIGHTS.by_row[$x] ¦ global::K ¦ same(SETTING) ¦ lib::triple($i) ¦ lib::K
            kind($o) ¦ kind($a) ¦ kind([$s]) ¦ [$i, $i].reduce(|t, v| 2 * t + v, 0) ¦ [$o, $o][1].count
            $q.number ¦ clamp($i, -3, $x) ¦ int32($i * 99999999) ¦ int32($f) ¦ (wrapping_mul($i, 1 << 61) % 77)
            wrapping_add($i, $i) ¦ TABLE.sum() ¦ CUBE[$x % 2][$x % 3][$x % 2] ¦ RAGGED[$x % 3].len()
            board.block(0, 0, 3, 3).pattern($s, $s) ¦ ($s & board.row($x)).pattern($s)
            board.block(1, 0, 2, min(getColumns(), 9)).pattern($s, $s, $s) ¦ board.column($x).pattern($s, $s, $s, $s)
            $a.filter(|n_v| {§ $b }).len() ¦ $l.map(|o_v| {§ $i }).sum() ¦ $O.bump($i) ¦ $o.bump(1)
            $L[0].bump($i) ¦ $O.inner.x.twice() ¦ $i.twice() ¦ ($l.find(|o_v| {§ $b })?.count ?? -1)
            { let f = |i_v| {§ $_ $i }; f.call($i) + call(f, 2) } ¦ (|| {§ $i }).call()
            { let r = 0; try { r = $i; $! r = risky(board, $i, $x); } catch { r -= 1; } r }",
    },
    Grammar {
        letter: 'x',
        leaves: "0 ¦ 1 ¦ 2 ¦ (SIDE - 1) ¦ (board.getPly() % 3)",
        branches: "(abs($i) % SIDE) ¦ (SIDE - 1 - $x) ¦ min($x + 1, SIDE - 1)
            max($x - 1, 0) ¦ $q.row ¦ $q.col ¦ (if $b { $x } else { $x })",
    },
    Grammar {
        letter: 'f',
        leaves: "0.0 ¦ 0.5 ¦ 1.0 ¦ -2.25 ¦ 0.1 ¦ 3e-17 ¦ 1e9 ¦ W ¦ PI() ¦ (board.getPly() / 4.0)",
        branches: "($f + $n) ¦ ($n - $f) ¦ ($f * $n) ¦ ($n / 0.3) ¦ ($f / $n) ¦ ($f % 1.5) ¦ ($f ** 2)
            (abs($n) ** 0.5) ¦ (-$f) ¦ sqrt(abs($n)) ¦ $n.to_float() ¦ floor($n) ¦ $n.round ¦ $f.int()
            ceiling($n) ¦ $f.fraction() ¦ tanh($n) ¦ exp(min($n, 5)) ¦ ln(abs($n) + 1) ¦ hypot($n, $n)
            atan($n, $n) ¦ min($f, $n) ¦ max($n, $f) ¦ term(\"two\", $f) ¦ (if $b { $f } else { $f })
            float32($n) ¦ clamp($n, -0.5, 2) ¦ FLOATS[$x % 4][$x] ¦ FLOATS[$x % 4].sum() ¦ ($n ** 1.5 % 9)
            layer(FLOATS[$x % 4], $f, $x) ¦ layer($a, $f, $x) ¦ $y[$x] ¦ $y[-1 - $x].abs()
            $y.clipped().dense(FLOATS)[$x % 4]",
    },
    Grammar {
        letter: 'n',
        leaves: "1 ¦ 1.0 ¦ 2 ¦ 0.25 ¦ (if board.getMovesWhite() { 2 } else { 0.5 })",
        branches: "$i ¦ $i ¦ $f ¦ ($n + $n) ¦ ($n * $n) ¦ ($n / 2) ¦ (-$n) ¦ abs($n) ¦ min($n, $n)
            (if $b { $i } else { $f }) ¦ MIXED[$x] ¦ ($a + [1])[0] ¦ ($a + [2])[-1] ¦ ($a.get($i) ?? 3)
            ($A.pop() ?? 0) ¦ ($A.remove($i) ?? 1) ¦ ($A.shift() ?? 2) ¦ ($M[0].pop() ?? 4)
            term(\"one\", $n) ¦ total($a) ¦ total($m[-1]) ¦ ladder($x, $n)
            $M[0].extract(0, 3).sum() ¦ ($M[-1].pop()?.abs() ?? 4) ¦ ($L[0].list.shift()?.abs() ?? 0)
            $o.weight ¦ $a.sum() ¦ ($d[$t] ?? 0) ¦ ($d.one ?? 1) ¦ ($d.get($t) ?? 2) ¦ ($D.remove($t) ?? 3)
            total($d.values()) ¦ RECORDS[$x % 2].weight ¦ lib::weigh($o) ¦ ($a.find(|n_v| {§ $b }) ?? 0)
            $a.reduce(|n_t, n_v| {§ n_t + $n }, $n) ¦ $a.map(|n_v| {§ $n }).filter(|n_v| {§ $b }).sum()
            ($a.filter(|| this > 1).reduce(|t, v, i| (t ?? 0) + v * i) ?? 5) ¦ $l.reduce(|t| t + this.weight, 0)",
    },
    Grammar {
        letter: 'e',
        leaves: "INFINITY ¦ -INFINITY ¦ (1.0 / 0.0) ¦ (0.0 / 0.0) ¦ 1.7e308 ¦ 0 ¦ 0.0 ¦ 3
            (board.getPly() / 0.0) ¦ ((9 - board.getPly()) / 0.0)",
        branches: "$n ¦ ($n / 0.0) ¦ (-$e) ¦ ($e + $e) ¦ min($e, $e) ¦ max($e, $e) ¦ same($e)
            (if $b { $e } else { $e }) ¦ clamp($e, -INFINITY, 2) ¦ [$e, $e][$x % 2]",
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
            ($p in [$p, $p]) ¦ ($s in [$s, 1]) ¦ $a.is_empty ¦ ($f > 0) ¦ (0.0 >= $f) ¦ ($f == 0) ¦ ($f != 0.0)
            ($o == $o) ¦ ($d != $d) ¦ ($t in $d) ¦ ($o in $l) ¦ ($l == $l) ¦ ($d in [$d, $o, 1]) ¦ $d.is_empty()
            ($o.missing == ()) ¦ $a.some(|n_v| {§ $b }) ¦ $l.all(|o_v, x_i| o_v.count > x_i) ¦ ($a == GRID[$x])
            (type_of($o) == type_of($a)) ¦ ($e < $e) ¦ ($e <= $e) ¦ ($e > $e) ¦ ($e >= $e) ¦ ($e == $e)
            ($e != $e) ¦ ($e > 0) ¦ (0.0 >= $e) ¦ ($e != 0) ¦ ($e != $a) ¦ ($e in [$e, $e]) ¦ ([$e] == [$e])
            (#{ far: $e } != #{ far: $e }) ¦ (switch $e { 3.0 => $b, 0..9 => true, _ => false })",
    },
    Grammar {
        letter: 'a',
        leaves: "[] ¦ [1, 2, 3] ¦ [0.5, 2] ¦ MIXED ¦ [4] ¦ RAGGED[1] ¦ CUBE[1][0]",
        branches: "[$i, $i] ¦ [$n, $n, $n] ¦ ($a + $a).extract(0, 9) ¦ $m[0] ¦ $m[-1] ¦ $a.extract($i)
            (if $b { $a } else { $a }) ¦ grown($a, $n) ¦ same($a) ¦ GRID[$x] ¦ { $_ $a }
            ((for v in $m { if $b { break v; } }) ?? [7]) ¦ $o.list ¦ $l[0].list ¦ FLOATS[$x % 4]
            RAGGED[$x % 3] ¦ WEIGHTS.by_row ¦ $a.extract($x..$i) ¦ $a.extract($x..) ¦ $a.extract(..=$x)
            $a.extract($i..=$x) ¦ $a.map(|n_v| {§ $n })
            $a.filter(|n_v| {§ $b }) ¦ $a.filter(|| this != 2).map(|n_v, i_p| {§ $_ n_v + i_p })
            $l.map(|| this.weight) ¦ $m.map(total) ¦ $m.reduce(|all, row| all + row, []).extract(0, 9)",
    },
    Grammar {
        letter: 'm',
        leaves: "[[1], [2, 3]] ¦ [[0, 0]] ¦ [[], [1.5]] ¦ CUBE[0] ¦ RAGGED",
        branches: "[$a, $a] ¦ [$a] ¦ ($m + $m).extract(0, 4) ¦ same($m) ¦ grown($m, $a)
            (if $b { $m } else { $m }) ¦ CUBE[$x % 2] ¦ $l.map(|o_v| {§ $a }) ¦ $m.map(|a_v| {§ $a })",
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
            board.squares([1, 4, 6]) ¦ board.targets(getColor())",
        branches: "($s & $s) ¦ ($s | $s) ¦ ($s ^ $s) ¦ ($s - $s) ¦ $s.shift(1, -1) ¦ $s.shift(-1, 0)
            $s.shift($x - 2, $x - 1) ¦ $s.shift($i, $i) ¦ board.men($b) ¦ board.kings($b) ¦ board.pieces($b)
            board.jumpers($b) ¦ board.row($x) ¦ board.column($x) ¦ board.squares([$x / 2 + 1, 2])
            (if $b { $s } else { $s }) ¦ [$s, $s][-1] ¦ $s.turned() ¦ board.block($x, 1, 1, $x)
            #{ set: $s }.set ¦ board.targets($b) ¦ board.column(getColumns() - 1) ¦ board.row(getRows() - 1)",
    },
    Grammar {
        letter: 'y',
        leaves: "sum_rows(board.men(true), ROWS[0])",
        branches: "sum_rows([$s, $s], ROWS, FLOATS[$x % 4]) ¦ $s.sum_rows(ROWS[$x % 2]) ¦ $y.clipped()
            dense(clipped($y), GRID, FLOATS[1]) ¦ (if $b { $y } else { $y }) ¦ [$y, $y][$x % 2] ¦ same($y)
            #{ layer: $y }.layer",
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
    Grammar {
        letter: 'o',
        leaves: "#{ count: 1, weight: 0.5, list: [1, 2], inner: #{ x: 3 } } ¦ RECORDS[0] ¦ RECORDS[-1]",
        branches: "#{ weight: $n, count: $i, list: $a, inner: #{ x: $i } } ¦ $l[0] ¦ $l[-1] ¦ same($o)
            #{ count: $i, weight: 1, list: [], inner: #{ x: 0, y: $s }, extra: $b } ¦ ($o + #{ count: $i })
            (if $b { $o } else { $o }) ¦ { $_ $o } ¦ counted($o, $x) ¦ ($l.find(|o_v| {§ $b }) ?? $o)
            $l.reduce(|o_t, o_v| {§ if $b { o_t } else { o_v } }, $o)",
    },
    Grammar {
        letter: 'l',
        leaves: "RECORDS ¦ [#{ count: 2, weight: 1, list: [3], inner: #{ x: 1 } }]",
        branches: "[$o] ¦ [$o, $o] ¦ ($l + $l).extract(0, 4) ¦ grown($l, $o) ¦ $l.map(|o_v| {§ $o })
            ($l.filter(|o_v| {§ $b }) + [$o]) ¦ (if $b { $l } else { $l })",
    },
    Grammar {
        letter: 'd',
        leaves: "#{} ¦ #{ one: 1 } ¦ #{ two: 0.5, three: 3 }",
        branches: "#{ one: $n, two: $i } ¦ ($d + $d) ¦ (if $b { $d } else { $d }) ¦ [$d, $d][$x % 2] ¦ same($d)",
    },
];

pub const STATEMENTS: &str = "$I += $i; ¦ $I -= $i; ¦ $I += $i; ¦ $I = $i; ¦ $I *= 2; ¦ $I /= 2; ¦ $I %= 50;
    $I ^= $i; ¦ $I >>= 1; ¦ $N += $n; ¦ $N -= $f; ¦ $N *= 0.5; ¦ $N = $n; ¦ $F += $n; ¦ $B = $b; ¦ $B |= $b;
    $S |= $s; ¦ $S -= $s; ¦ $P = $p; ¦ $A = $a; ¦ $M = $m; ¦ $A.push($n); ¦ { let v = $a; push(v, $i); $A = v; } ¦ $A += $n;
    $A += $a.extract(0, 2); ¦ $A.pad($x + 3, $n); ¦ $A.insert($i, $n); ¦ $A.set($i, $n); ¦ $A.reverse();
    $A.truncate($x); ¦ $A.clear(); ¦ $A.dedup(); ¦ $A.append($a.extract(-2)); ¦ $M.push($a); ¦ $M.pad(3, $a);
    $M[0].push($n); ¦ $M[-1] = $a; ¦ $M.reverse();
    { let v = [$i, 0, $n]; v[$x % 3] += $n; v[-1 - $x % 2] = $i; $N += v[0] - 2 * v[1] + v[$x % 3]; }
    { let v = [$a, $a]; let w = v[0]; v[$x % 2] += $n; $A = w + v[0] + v[1]; $A.truncate(9); }
    { let v = [$o, $o]; v[$x % 2].bump($i); try { v[$x].stumble($i); } catch {} v[0].list += 1; $L = [v[0], v[1]]; }
    { let v = [$a, CUBE[0][1]]; v[$x % 2].push($n); v[1][0] += 1; $A = v[0] + v[$x % 2].extract(1); }
    { let v = [$i, $i, $i]; v.sort(); $A = v; }
    { let v = $a; v.pad(3, 0); v[$x % 3] += $n; v[-1] = $n; $A = v; }
    { let v = $m; v[0].pad(2, 1); v[0][$x % 2] *= $n; $N += total(v[0]) + total($m[0]); }
    if $b { $_ } ¦ if $b { $_ } ¦ if $b { $_ } else { $_ } ¦ if $b && $b { $_ } else if $b || $b { $_ }
    switch $x { 0 => { $_ } 1 | 2 => { $_ } _ => () } ¦ switch $t { \"one\" => { $_ } }
    print(`at ${$i} ` + $a); ¦ Judge.updateLog($s); ¦ debug($f); ¦ print($o);
    $O = $o; ¦ $O.count += $i; ¦ $O.weight = $n; ¦ $O.list.push($n); ¦ $O.list = $a; ¦ $O.inner.x -= $i;
    $O.extra = $b; ¦ $O.bump($i); ¦ $O.list += $n; ¦ $O[\"count\"] *= 2; ¦ $O.count.twice(); ¦ $O.inner = #{ x: $i };
    $L = $l; ¦ $L.push($o); ¦ $L[0].count += $i; ¦ $L[-1] = $o; ¦ $L[0].list.push($i); ¦ $L[-1].weight *= $n;
    $L[0].extra = $i; ¦ $L.pad(3, $o); ¦ $L.reverse(); ¦ $L.dedup(); ¦ $L.insert($i, $o); ¦ $L[0]?.inner?.x.twice();
    $D[$t] = $n; ¦ $D.two = $i; ¦ $D.set($t, $n); ¦ $D.remove(\"one\"); ¦ $D.clear(); ¦ $D += $d; ¦ $D = $d;
    { let v = $d; for k in v.keys() { v[k] += $n; } $D = v; } ¦ $A.fill($n); ¦ $M[0].fill($n); ¦ $O.list.fill($i);
    { let v = #{ rows: CUBE[$x % 2] }; v.rows[$x % 3][1] += $i; $M = v.rows; }
    { let v = $a; v.for_each(|i_p| {§ this += $n; }); $A = v; } ¦ $L.for_each(|| this.bump(2));
    { let v = $a; v.sort(|n_a, n_b| {§ n_a > n_b ^ $b }); $A = v; } ¦ $L.sort(|a, b| a.count - b.count);
    { let f = |n_v| {§ $N += n_v; $_ }; f.call($n); $_ f.call(1); } ¦ $I.call(|by| this += by, $i);
    try { $! } catch { $_ } ¦ try { $! $I += risky(board, $i, $x); } catch (e) { $I += caught(e); $_ }
    try { try { $! if $b { throw $o; } } catch (e) { $_ if $b { throw; } else if $b { throw e; } } } catch (e) { $I -= caught(e); }
    try { $O.stumble($i); $L[0].stumble($i); } catch (e) { print(e); } ¦ try { $A = $a.map(|v| 6 / v.to_int()); } catch {}";

/// Each with the types of its variables, which are named `#0`, `#1` and are in scope from `@`.
pub const LOOPS: [(&str, &str); 17] = [
    ("for #0 in 0..SIDE {@ $; $_ }", "x"),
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
        "for #0 in 0..getRows() { for #1 in 0..board.getColumns() { let #2 = board._board[#0][#1];@
            if #2.empty { continue; } if #2.white == $b { $I += $i; } else { $I -= $i; } $; } }",
        "xxp",
    ),
    (
        "for #0 in 1..board.getRows() { for #1 in range(#0 % 2, getColumns() - 1, 2) {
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
    { for v in range(0, 3, $i) {} 1 } ¦ $o ¦ $d.one ¦ $o.missing.x ¦ $l[$i] ¦ clamp($n, $n, $n) ¦ $m.sum()
    board.block($i, $x, $x, $x) ¦ $s.pattern($s, $s, $s, $s) ¦ { if $b { throw $t; } $i } ¦ $i.bump(1)
    board.getSize() ¦ getSize() ¦ board.targets($i) ¦ $y ¦ $y[$i] ¦ $y.dense(GRID)[0] ¦ ($y == $y)
    sum_rows([$s], ROWS)[0] ¦ sum_rows($a, ROWS[0])[0] ¦ $y.clipped().dense(GRID, TABLE)[0]";

pub const PRELUDE: &str = "import \"lib\" as lib;
const K = 4;
const SIDE = min(getRows(), getColumns());
const W = 0.75;
const INFINITY = 1.0 / 0.0;
const TABLE = [3, -1, 4, 1, -5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 300];
const MIXED = [1, 0.5, -2, 3.25, 0, 0.0, 7, 8, 1.5, 2, 3, 4, 5, 6, 7, -0.125];
const GRID = { let g = []; for i in 0..16 { let r = []; for j in 0..16 { r.push((i * 7 + j * j) % 11 - 3); } g.push(r); } g };
const FLOATS = [0, 1, 2, 3].map(|i| TABLE.map(|j| (i * j % 7) / 4.0 - 0.3));
const ROWS = weights([2, SQUARES, 16], 0.5);
const CUBE = [[[1, 2], [3, 4], [5, 6]], [[-1, 0], [7, 7], [9, 8]]];
const RAGGED = [[1], [2, 3, 4], [0.5, 6]];
const WEIGHTS = #{ man: 100, by_row: TABLE };
const RECORDS = [#{ count: 3, weight: 2, list: TABLE, inner: #{ x: 4 } },
    #{ count: -1, weight: 1.5, list: [], inner: #{ x: 0 }, extra: true }];
let SETTING = 6;
fn bump(by) { this.count += by; this.list.push(by); this.list.truncate(9); this.count }
fn stumble(at) { this.count += 1; this.weight = this.list[at]; this.inner.x += 1; }
fn twice() { this *= 2; this }
fn fill(v) { for i in 0..this.len() { this[i] = v; } }
fn counted(o, n) { if n > 0 { o.bump(n); counted(o, n - 1) } else { o } }
fn risky(board, i, j) { if board._board[i][j].king { throw j; } 12 / j }
fn kind(v) { switch v { 1 => 2, \"one\" => 3, 0..5 => 4, _ => 5 } }
fn caught(e) { kind(e) + switch type_of(e) { \"i64\" => e % 9, \"map\" => 20, _ => 30 } }
fn layer(row, x, from) {
    let sums = []; sums.pad(16, 0.5);
    for j in from..min(row.len(), 16) { sums[j] += x * row[j]; }
    for j in 0..13 { sums[j] = max(sums[j + 1], 0.0) - FLOATS[1][j]; }
    for j in 0..16 { sums[j] = max(sums[j] * x, 0.0); }
    total(sums)
}
fn same(v) { v }
fn first(set) { for s in set { return s; } }
fn total(list) { let t = 0; for v in list { t = t * 3 % 1009 + v; } t }
fn grown(list, item) { list.push(item); list }
fn ladder(n, v) { if n <= 0 { v } else { ladder(n - 1, v) + n } }
";

/// The file that `PRELUDE` imports.
pub const LIBRARY: &str = "export const K = 3;
fn triple(n) { K * n }
fn weigh(record) { triple(record.count) + record.weight }
";
