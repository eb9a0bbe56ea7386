//! Scripts of several files.

use std::path::Path;

use super::*;

/// A folder with these files in it.
fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

fn value_of(main: &Path) -> Result<f64, Diagnostic> {
    let rules = Rules::default();
    let script = Script::load(Source::read(main)?, &rules)?;
    let [auto, interpreted] = [Backend::Auto, Backend::Interpreter].map(|backend| {
        let heuristic = Heuristic::new(&script, &rules, &on(backend))?;
        heuristic.evaluator(Side::Top).evaluate(&rules.start(), 0)
    });
    assert_eq!(auto, interpreted);
    auto
}

#[test]
fn each_file_sees_its_own_functions_and_constants() {
    let folder = folder(&[
        (
            "main.rhai",
            "import \"lib/count\" as c; const K = 1; const WIN = c::K; fn abs(x) { 0 } fn k() { K }
            fn evaluatePosition(board) { import \"./util.rhai\" as u;
                k() + c::k() + c::u::k() + u::RENAMED + WIN + c::men(board) + c::each()[0] }",
        ),
        (
            "lib/count.rhai",
            "#!x\nimport \"../util\" as u; export const K = 20; fn k() { abs(-global::K) }
            private fn top() { WIN / WIN } fn men(board) { board.men(true).len() * 10000 * top() }
            fn each() { [1000000].map(|x| x * K) }",
        ),
        ("util.rhai", "const K = 300; const L = 4000; export L as RENAMED; fn k() { K }"),
    ]);
    assert_eq!(value_of(&folder.path().join("main.rhai")), Ok(20_124_341.0));
    let source = Source::read(&folder.path().join("main.rhai")).unwrap();
    let script = Script::load(source, &Rules::default()).unwrap();
    let names: Vec<_> = script.source().imports().map(|file| file.name).collect();
    assert_eq!(names, ["lib/count.rhai", "util.rhai"]);
    assert_eq!(script.parameters().len(), 1);
}

#[test]
fn a_mistake_is_shown_in_the_file_that_has_it() {
    for (call, library, file, cause) in [
        ("a::f()", "\nfn f() { 1 / 0 }", "a.rhai line 2", "division by zero"),
        ("a::f()", "\nfn f() { f() }", "a.rhai line 2", "calls too deep"),
        ("a::f()", "\n\nfn f() { MAIN }", "a.rhai line 3", "unknown variable `MAIN`"),
        ("a::f()", "\nfn f() { 1 +* 2 }", "a.rhai line 2", "syntax error"),
        ("0", "\nconst K = [][0];", "a.rhai line 2", "out of bounds"),
        ("0", "\nimport \"main\" as m;", "a.rhai line 2", "is this file, or imports it"),
        ("0", "import \"a\" as a;", "a.rhai line 1", "is this file"),
        ("0", "import \"gone\" as g;", "a.rhai line 1", "gone.rhai"),
        ("a::f()", "private fn f() { 1 }", "main.rhai line 2", "`f` is private"),
        ("a::f(1)", "fn f() { 1 }", "main.rhai line 2", "takes 0 arguments, not 1"),
        ("a::cuont()", "fn count() { 1 }", "main.rhai line 2", "did you mean `count`"),
        ("f()", "fn f() { 1 }", "main.rhai line 2", "write `a::f(...)`"),
        ("a.f()", "fn f() { 1 }", "main.rhai line 2", "an imported file, not a variable"),
        ("a::K", "const K = 1;", "main.rhai line 2", "export const K"),
        ("a::K.push(1); 0", "export const K = [];", "main.rhai line 2", "`K` cannot change"),
        ("b::K", "", "main.rhai line 2", "nothing is imported as `b`"),
    ] {
        let main =
            format!("import \"a\" as a; const MAIN = 1;\nfn evaluatePosition(board) {{ {call} }}");
        let folder = folder(&[("main.rhai", &main), ("a.rhai", library)]);
        let error = value_of(&folder.path().join("main.rhai")).unwrap_err();
        assert!(error.summary().starts_with(file) && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn nothing_is_imported_from_outside_the_scripts_folder() {
    let folder = folder(&[
        ("other.rhai", "export const K = 1;"),
        ("mine/lib/k.rhai", "export const K = 2;"),
    ]);
    let (other, mine) = (folder.path().join("other"), folder.path().join("mine"));
    let importing = |path: &str| {
        let text = format!("import {path:?} as m; fn evaluatePosition(board) {{ m::K }}");
        std::fs::write(mine.join("main.rhai"), text).unwrap();
        value_of(&mine.join("main.rhai")).map_err(|error| error.message.clone())
    };
    assert_eq!(importing("lib/../lib/k"), Ok(2.0));
    for path in
        ["../other", "lib/../../other", "../mine/lib/k", &other.to_string_lossy(), "..\\other", ""]
    {
        let error = importing(path).unwrap_err();
        assert!(error.contains("its own folder") || error.contains("relative path"), "{error}");
    }
    #[cfg(unix)]
    {
        use std::os::unix::fs::symlink;
        symlink(other.with_extension("rhai"), mine.join("file.rhai")).unwrap();
        symlink(folder.path(), mine.join("up")).unwrap();
        symlink(mine.join("lib"), mine.join("near")).unwrap();
        assert_eq!(importing("near/k"), Ok(2.0));
        for path in ["file", "up/other", "up/absent"] {
            assert!(importing(path).unwrap_err().contains("a link leads out"), "{path}");
        }
    }
}

#[test]
fn a_chain_of_imports_is_held_to_the_limit() {
    let files: Vec<_> =
        (0..120).map(|n| (format!("f{n}.rhai"), format!("import \"f{}\";", n + 1))).collect();
    let folder = folder(&files.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>());
    let error = value_of(&folder.path().join("f0.rhai")).unwrap_err();
    assert!(error.message.contains("at most 100 files"), "{error}");
}
