//! Static fields that carry a value into a later result are refused, and no others.

use super::*;

const CARRYING: &str = include_str!("../../../../tests/data/java/carrying.txt");
const NOT_CARRYING: &str = include_str!("../../../../tests/data/java/not-carrying.txt");

/// In each class the field to blame is `kept`, and the line that writes it ends with `// here`.
#[test]
fn a_static_that_carries_a_value_is_refused_where_it_is_written() {
    for text in classes_in(CARRYING) {
        let loaded = Script::load(Source::new("Test.java", &text), &Rules::default());
        let error = loaded.err().unwrap_or_else(|| panic!("this loads: {text}"));
        let line = text.lines().position(|line| line.ends_with("// here")).map(|index| index + 1);
        assert!(
            error.message.contains("`kept` carries") && error.line() == line,
            "{error}\n{text}"
        );
    }
}

#[test]
fn caches_and_scratch_space_load_and_give_the_values_of_a_jvm() {
    compare_with_a_jvm(&classes_in(NOT_CARRYING), "statics on a JVM");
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
