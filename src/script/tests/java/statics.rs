//! Static fields that carry a value into a later result are refused, and no others.

use super::*;

const CARRYING: &str = include_str!("../../../../tests/data/java/carrying.txt");
const NOT_CARRYING: &str = include_str!("../../../../tests/data/java/not-carrying.txt");

/// In each class the field to blame is `kept`, and the line that writes it ends with `// here`.
fn assert_refused(text: &str) {
    let loaded = Script::load(Source::new("Test.java", text), &Rules::default());
    let error = loaded.err().unwrap_or_else(|| panic!("this loads: {text}"));
    let line = text.lines().position(|line| line.ends_with("// here")).map(|index| index + 1);
    assert!(error.message.contains("`kept` carries") && error.line() == line, "{error}\n{text}");
}

/// A class with a cache added, which is too large to build again for each call of the trial.
fn with_a_large_cache(class: &str) -> String {
    class.replace("int n = 0;", "int n = 0; if (large[7] == 0) large[7] = 1;").replace(
        "static boolean _color;",
        "static boolean _color; static int[] large = new int[1 << 18];",
    )
}

#[test]
fn a_static_that_carries_a_value_is_refused_where_it_is_written() {
    classes_in(CARRYING).iter().for_each(|text| assert_refused(text));
}

#[test]
fn a_large_cache_hides_no_static_that_carries_a_value() {
    // Fewer calls are made beside a large cache, and this field needs 500 to show itself.
    let classes = classes_in(CARRYING).into_iter().filter(|text| !text.contains("new int[500]"));
    classes.for_each(|text| assert_refused(&with_a_large_cache(&text)));
}

#[test]
fn a_large_cache_with_too_short_a_key_is_refused() {
    for value in ["getColor() ? n : -n", "board.getMovesWhite() ? 1 : 2"] {
        assert_refused(&class_with_f(&format!(
            "static int[] kept = new int[1 << 20]; static int f(int n, AIBoard board) {{
            if (kept[n << 15] == 0) kept[n << 15] = {value}; // here
            return kept[n << 15]; }}"
        )));
    }
}

#[test]
fn a_large_cache_makes_no_harmless_static_suspect() {
    for text in classes_in(NOT_CARRYING) {
        let source = Source::new("Test.java", &with_a_large_cache(&text));
        Script::load(source, &Rules::default()).unwrap_or_else(|error| panic!("{error}"));
    }
}

#[test]
fn caches_and_scratch_space_load_and_give_the_values_of_a_jvm() {
    compare_briefly(&classes_in(NOT_CARRYING), "statics on a JVM", Backend::Compiled, 40);
}

#[test]
fn only_a_static_that_may_be_read_before_it_is_assigned_needs_the_trial() {
    for (body, needs_trial) in [
        ("x = n; if (n > 3) x++; return x;", false),
        ("reset(); for (int i = 0; i < n; i++) x += i; return x;", false),
        ("if (n > 3) { x = n; return x; } return 0;", false),
        ("a = new int[2]; int[] b = a; b[0] += n; return a[0];", false),
        ("x = x + n; return 0;", true),
        ("resetUnless(n > 3); return x++;", true),
        ("if (n > 3 && (x = n) > 0) n++; return x;", true),
        ("try { x = 1 / n; } catch (Exception e) { } return x;", true),
        ("out: { if (n > 3) break out; x = n; } return x;", true),
        ("do { if (n > 3) continue; x = n; } while (x < 0); return 0;", true),
        ("int[] b = a; b[0]++; return n;", true),
    ] {
        let text = class_with_f(&format!(
            "static int x; static int[] a = {{1}}; static void reset() {{ x = 0; }}
            static void resetUnless(boolean stay) {{ if (stay) return; x = 0; }}
            static int f(int n) {{ {body} }}"
        ));
        let port = plylab_java::translate(&text).unwrap();
        assert_eq!(!port.persistent.is_empty(), needs_trial, "{body}");
    }
}

#[test]
fn an_override_that_makes_a_static_carry_is_refused() {
    let text = class_with_f(
        "static final int SHARE = 0; static int last;
        static int f(int n) { last = n + SHARE * last / 2; return last; }",
    );
    let with = |share| {
        let parameters = vec![("SHARE".into(), Number::Int(share))];
        load(&text, &Rules::default(), &Setup { parameters, ..Setup::default() })
    };
    assert!(with(0).is_ok());
    assert!(with(1).err().unwrap().message.contains("`last` carries"));
}

#[test]
fn a_file_that_is_refused_is_not_ported() {
    let text = class_with_f("static int calls; static int f(int n) { return calls++; }");
    let error = port(&Source::new("Test.java", &text), &Rules::default()).unwrap_err();
    assert!(error.to_string().contains("a first call gives 0, but a later one gives 1"), "{error}");
}

#[test]
fn the_statics_that_each_call_rebuilds_are_listed_by_size() {
    let text = class_with_f(
        "static int count; static int[][] grid = new int[100][30]; static int[] fixed = new int[9999];
        static int f(int n) { count = n; grid[n][0] = count; return grid[n][0] + fixed[n]; }",
    );
    let port = plylab_java::translate(&text).unwrap();
    let sizes: Vec<_> = port.rebuilt.iter().map(|field| (&*field.name, field.values)).collect();
    assert_eq!(sizes, [("grid", 3000.0), ("count", 1.0)]);
}

#[test]
fn a_refusal_says_when_the_later_values_were_projected() {
    let text = class_with_f("static int calls; static int f(int n) { return ++calls / 50000; }");
    let error = Script::load(Source::new("Test.java", &text), &Rules::default()).err().unwrap();
    assert!(error.to_string().contains("that the statics are heading for gives 1"), "{error}");
}

#[test]
fn scratch_space_needs_no_trial_unless_a_call_reads_what_it_has_not_written() {
    let is_spared = |text: &str| {
        let script = Script::parse(Source::new("Test.java", text), &Rules::default()).unwrap();
        crate::java::scratch::has_only_scratch_space(&script, &Rules::default())
    };
    assert!(is_spared(include_str!("../../../../tests/data/java/heuristics/statics.java")));
    for (body, is_scratch) in [
        ("for (int i = 0; i < n; i++) a[i] = i; return a[n - 1];", true),
        ("Arrays.fill(a, n); int sum = 0; for (int v : a) sum += v; return sum;", true),
        ("for (int i = 0; i < 2; i++) { g[i][1] = n; x = i; } return (int) g[1][1] + x;", true),
        ("a[n] = 1; return a[24] == 1 ? 1 : 0;", false),
        ("a[n] = 1; for (int v : a) if (v == 2) return 1; return 0;", false),
        ("a[n] = 1; int[] b = a.clone(); return b[0] == 1 ? 1 : 0;", false),
        ("a[n] = 1; Arrays.sort(a); return 0;", false),
        ("if (n > 3) x = n; return x == 5 ? 1 : 0;", false),
        ("a[n] |= 1; return 0;", false),
        ("int length = a.length; a = new int[n]; return length;", false),
        ("int length = g[0].length; g[0] = new double[n]; return length;", false),
        ("try { return a[0]++; } catch (Exception e) { return 0; }", false),
    ] {
        let text = class_with_f(&format!(
            "static int x; static int[] a = new int[25]; static double[][] g = new double[2][2];
            static int f(int n) {{ {body} }}"
        ));
        assert_eq!(is_spared(&text), is_scratch, "{body}");
    }
}
