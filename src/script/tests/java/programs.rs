//! Random Java classes that `javac` accepts, which mix every arithmetic, jump and kind of sharing.
//!
//! A template's `$x` stands for any expansion of the rule for `x`.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Each letter with its endings, and then its other forms.
#[rustfmt::skip]
const RULES: [(char, &[&str], &[&str]); 15] = [
    // An int, and a place that holds one.
    ('i', &["0", "1", "2", "-3", "7", "31", "46341", "Integer.MAX_VALUE", "Integer.MIN_VALUE", "K", "x", "y", "x", "y",
            "count", "board.getSize()", "a.length", "list.size()", "s", "ch", "TABLE[2]"], &[
        "($i $o $i)", "($i $o $i)", "($i + $i - $i * $i)", "($i / $i)", "($i % $i)", "($i / 3)", "($i % 5)", "($i $h $i)",
        "(- $i)", "-x++", "($i * (K) - $i)", "(~$i)", "($b ? $i : $i)", "(int) $l", "(int) $d", "(int) $f", "(byte) $i", "(short) $d", "(int) (char) $i",
        "$p", "$p", "$p++", "(--$p)", "($p = $i)", "($p $o= $i)", "Math.abs($i)", "Math.max($i, $i)", "Math.round($f)",
        "Math.floorMod($i, 7)", "Math.floorDiv($i, $i)", "Long.bitCount($l)", "TABLE[$n]", "(int) list.get($n)", "sum($a)", "fill($a, $i)",
        "tick($i)", "$c.add($i)", "$c.get()", "(int) twice($i)", "(int) twice($l)", "down($i & 3, $i)",
        "(switch ($i & 3) { case 0 -> $i; case 1, 2 -> $i; default -> { x++; yield 1 + $i; } })",
    ]),
    ('p', &["x", "y", "count", "a[0]", "c.value"], &["$a[$n]", "a[$n]", "grid[$n][$n]", "$c.value", "$c.items[$n]", "shared[$n]"]),
    ('n', &["0", "1", "(x & 1)"], &["($i & 1)", "($i & 1)", "($i & 1)", "($i % 3)", "(y++ & 1)"]),
    ('l', &["w", "3L", "Long.MAX_VALUE", "Long.MIN_VALUE", "-1L", "0x9E3779B97F4A7C15L"], &[
        "($l $o $l)", "($l $o $i)", "($l / $l)", "($l % 1000)", "($l $h $i)", "(- $l)", "(long) $d", "(long) $i", "w++",
        "Math.abs($l)", "Math.min($l, $l)", "Math.round($d)",
    ]),
    ('f', &["g", "0.1f", "2.5f", "-3f", "1e30f", "F"], &[
        "($f $r $f)", "($f $r $i)", "($l $r $f)", "(float) $d", "(- $f)", "Math.abs($f)", "Math.min($f, $f)", "(g += $d)",
    ]),
    ('d', &["z", "0.1", "0.30000000000000004", "0.0", "-2.5", "1e300", "1e-300", "Double.NaN", "D"], &[
        "($d $r $d)", "($i $r $d)", "($f $r $d)", "(double) $l", "(double) $i", "Math.sqrt($d)", "Math.floor($d)", "Math.ceil($d)",
        "Math.rint($d)", "Math.max($d, $d)", "Math.signum($d)", "Math.pow($d, 2)", "Math.pow($i, $d)", "($b ? $d : $i)", "z--",
    ]),
    ('b', &["flag", "getColor()", "board.getMovesWhite()", "board._board[0][1].empty", "board._board[3][2].white"], &[
        "($i $q $i)", "(x $q $i)", "($l $q $i)", "($d $q $d)", "($f $q $d)", "($b && $b)", "($b || $b)", "($b ^ $b)", "($b & $b | $b)",
        "(!$b)", "board._board[$i & 7][$i % 9].king", "(flag = $b)", "list.contains((int) $i)", "$b", "($i $q $i == $b)",
    ]),
    ('a', &["a", "a", "e"], &["a", "shared", "grid[$n]", "c.items", "($b ? a : e)", "(new int[] {$i, $i})", "e.clone()", "(new int[$i % 3 + 1])"]),
    ('c', &["c"], &["c", "c", "new Cell($i)", "cells[$n]", "($b ? c : cells[0])"]),
    ('o', &["+", "-", "*", "+", "&", "|", "^"], &[]),
    ('r', &["+", "-", "*", "/", "%"], &[]),
    ('h', &["<<", ">>", ">>>"], &[]),
    ('q', &["<", "<=", ">", ">=", "==", "!="], &[]),
    ('e', &["Exception", "ArithmeticException", "ArrayIndexOutOfBoundsException", "IndexOutOfBoundsException",
            "NullPointerException | NegativeArraySizeException", "RuntimeException"], &[]),
    // A statement. `#` is a number of its own, and `@` a jump out of an enclosing loop.
    ('s', &["x += y;", "y ^= x >> 3;", "count++;", "@"], &[
        "@", "@", "@",
        "$p = $i;", "$p $o= $i;", "$p $o= $i;", "$p /= $i;", "$p $h= $i;", "$p += $d;", "x *= $f;", "w $o= $l;", "z $r= $d;", "g = $f;",
        "s += $i;", "ch -= $i;", "flag &= $b;", "a[y++ & 1] = $i;", "list.add((int) $i);", "if (list.size() > 2) list.remove($n);",
        "list.set($n, (int) $i);", "fill($a, $i);", "$c.add($i);", "e = $a;", "grid[$n] = $a;", "cells[$n] = $c;", "c = $c;",
        "{ int[] v# = $a; $s x += v#[0]; }", "{ int[] v# = {$i, 2}; v#[1] = $i; grid[0] = v#; }", "if ($b) { $s } else { $s }", "if ($b) { $s $s }",
        "if ($b) return $i;", "L#: for (int i# = 0; i# < ($i & 3); i#++) { x += i#; $s $s }", "L#: for (int i# = 4; i# >= 0; i# -= 2) { $s y -= i#; }",
        "{ int i# = 0; L#: while (i#++ < 3 && $b) { $s $s } }", "{ int i# = 2; L#: do { $s $s } while (--i# > 0); }",
        "L#: for (int i# = 1; i# < 9; i# *= 3) { $s $s }", "L#: for (int v# : $a) { $s x += v#; }", "L#: for (int[] v# : grid) { v#[0]++; $s }",
        "L#: for (int v# : list) { y += v#; $s }", "switch ($i % 4) { case 0: $s case 1: if ($b) break; $s default: $s break; case -1: case 3: $s }",
        "switch ($i & 7) { case K -> { $s } case 2 -> { $s } }", "try { $s $s } catch ($e t#) { $s }", "try { $s $s } catch (Exception t#) { y--; }",
        "try { $s } catch (ArithmeticException t#) { $s } catch (RuntimeException t#) { x++; }", "try { $s $s } finally { $s }",
        "if ($b && $b) throw new IllegalStateException();",
    ]),
];

const MEMBERS: &str = "
    static final int K = 5;
    static final float F = 0.7f;
    static final double D = 3;
    static final int[] TABLE = {3, -1, 400000};
    static int count;
    static int[] shared;
    static class Cell {
        int value;
        int[] items = {1, 2};
        Cell(int value) { this.value = value; }
        int add(int more) { return value += more; }
        int get() { return value - items[1]; }
    }
    static int sum(int[] all) { int sum = 0; for (int each : all) sum += each; return sum; }
    static int fill(int[] all, int value) { all[0] += value; return all[1]++; }
    static int tick(int by) { count += by; return count; }
    static int down(int depth, int value) { return depth <= 0 ? value : 3 * down(depth - 1, value + depth); }
    static long twice(long value) { return 2 * value + 1; }
    static int twice(int value) { return 2 * value; }
    static boolean _color;
    static public void changeColor(boolean color) { _color = color; }
    static public boolean getColor() { return _color; }
    static public int evaluatePosition(AIBoard board) {
        int x = 0, y = 1;
        for (int r = 0; r < 8; r++) if (!board._board[r][(r + 1) % 2 + 2].empty) { x += r - 3; y++; }
        count = 0;
        shared = new int[2];
        long w = y; float g = x / 3f; double z = x / 10.0; short s = 9; char ch = 'c'; boolean flag = x > y;
        int[] a = {x, y}, e = {4, 5, 6};
        int[][] grid = new int[2][2];
        Cell c = new Cell(x);
        Cell[] cells = {new Cell(1), y > 4 ? null : new Cell(2)};
        java.util.List<Integer> list = new java.util.ArrayList<>();
        list.add(x); list.add(y);";

const RESULT: &str = "
        long all = x + 3 * y + 5 * count + 7 * w + s + ch + (flag ? 11 : 0) + 13 * sum(a) + 17 * sum(e) + 19 * sum(shared)
            + 23 * sum(grid[0]) + 29 * sum(grid[1]) + 31 * c.get() + (cells[0] == null ? 1 : cells[0].value) + list.get(1) + list.size();
        return (int) ((all + (long) (z * 1e15) + (long) (g * 1e7)) % 1000003);";

struct ProgramGenerator {
    random: ChaCha8Rng,
    /// The labels of the loops around this place.
    loops: Vec<usize>,
    numbers: usize,
}

pub fn program(seed: u64) -> String {
    let mut writer =
        ProgramGenerator { random: ChaCha8Rng::seed_from_u64(seed), loops: Vec::new(), numbers: 0 };
    let count = writer.random.random_range(2..7);
    // Most statements are guarded, so that one exception does not hide the rest.
    let guarded = "try { $s } catch (RuntimeException t#) { count += 100; }";
    let each = |index| writer.expand(if index == 1 { "$s" } else { guarded }, 5);
    let body: Vec<_> = (0..count).map(each).collect();
    let body = body.join("\n        ");
    format!(
        "package checkers;\npublic class EvaluatePosition {{{MEMBERS}\n        {body}{RESULT}\n    }}\n}}\n"
    )
}

impl ProgramGenerator {
    fn expand(&mut self, template: &str, depth: u32) -> String {
        self.numbers += 1;
        let (number, is_loop) = (self.numbers, template.contains("L#"));
        self.loops.extend(is_loop.then_some(number));
        let (mut text, mut rest) = (String::new(), template.chars());
        while let Some(next) = rest.next() {
            match next {
                '#' => text += &number.to_string(),
                '@' => text += &self.jump(),
                '$' => text += &self.rule(rest.next().expect("a letter follows"), depth),
                _ => text.push(next),
            }
        }
        self.loops.truncate(self.loops.len() - usize::from(is_loop));
        text
    }

    fn rule(&mut self, letter: char, depth: u32) -> String {
        let (_, endings, others) = RULES.iter().find(|rule| rule.0 == letter).expect("a rule");
        let goes_on = !others.is_empty() && self.random.random_range(0..5) < depth;
        let template =
            if goes_on { others } else { endings }.choose(&mut self.random).expect("a form");
        self.expand(template, depth.saturating_sub(1))
    }

    fn jump(&mut self) -> String {
        let word = if self.random.random_bool(0.5) { "break" } else { "continue" };
        match self.loops.choose(&mut self.random) {
            Some(label) => format!("if ((x + y) % 3 == 0) {word} L{label};"),
            None => "y++;".to_owned(),
        }
    }
}
