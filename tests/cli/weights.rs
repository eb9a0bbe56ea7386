//! A weights file, as part of its script.

use serde_json::{Value, json};

use crate::lab::Lab;

const SCRIPT: &str = "const KING = 2; const T = weights([2, 2]);
    fn evaluatePosition(board) { T[0][1] + 10 * T[1][0] + KING * board.kings(getColor()).len() }";

/// A safetensors file of one tensor, made by the format's description alone.
fn file(name: &str, dtype: &str, shape: &[usize], data: &[u8]) -> Vec<u8> {
    let header =
        json!({ name: { "dtype": dtype, "shape": shape, "data_offsets": [0, data.len()] } });
    let header = header.to_string();
    [&(header.len() as u64).to_le_bytes(), header.as_bytes(), data].concat()
}

fn floats(numbers: [f32; 4]) -> Vec<u8> {
    file("T", "F32", &[2, 2], numbers.map(f32::to_le_bytes).as_flattened())
}

/// A file in which each tensor is one F32 number.
pub fn tensors(numbers: &[(&str, f32)]) -> Vec<u8> {
    let describe = |(place, &(name, _)): (usize, &(&str, f32))| {
        let offsets = [4 * place, 4 * place + 4];
        (name.to_owned(), json!({ "dtype": "F32", "shape": [1], "data_offsets": offsets }))
    };
    let header = Value::Object(numbers.iter().enumerate().map(describe).collect()).to_string();
    let data: Vec<u8> = numbers.iter().flat_map(|(_, number)| number.to_le_bytes()).collect();
    [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &data].concat()
}

/// A file's header, and its numbers.
pub fn read_floats(lab: &Lab, name: &str) -> (Value, Vec<f32>) {
    let bytes = std::fs::read(lab.path(name)).unwrap();
    let (length, rest) = bytes.split_first_chunk().unwrap();
    let (header, data) = rest.split_at(u64::from_le_bytes(*length) as usize);
    let numbers = data.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    (serde_json::from_slice(header).unwrap(), numbers)
}

fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("mine.rhai", SCRIPT);
    lab.write("mine.safetensors", floats([0.0, 1.5, -2.0, 0.0]));
    lab
}

#[test]
fn four_kinds_of_float_are_read() {
    let lab = lab();
    let halves = [0_u16, 0x3e00, 0xc000, 0].map(u16::to_le_bytes);
    let bfloats = [0_u16, 0x3fc0, 0xc000, 0].map(u16::to_le_bytes);
    let doubles = [0.0, 1.5, -2.0, 0.0].map(f64::to_le_bytes);
    for bytes in [
        floats([0.0, 1.5, -2.0, 0.0]),
        file("T", "F16", &[2, 2], halves.as_flattened()),
        file("T", "BF16", &[2, 2], bfloats.as_flattened()),
        file("T", "F64", &[2, 2], doubles.as_flattened()),
    ] {
        lab.write("mine.safetensors", bytes);
        for backend in ["compiled", "interpreter"] {
            assert_eq!(lab.json(&format!("eval mine.rhai --backend {backend}"))["value"], -18.5);
        }
    }
}

#[test]
fn a_bad_file_is_refused_and_a_missing_one_is_warned_of() {
    let (lab, whole) = (lab(), floats([0.0; 4]));
    for (bytes, cause) in [
        (Vec::new(), "mine.safetensors is damaged"),
        (whole[..whole.len() - 1].into(), "mine.safetensors is damaged"),
        (b"version https://git-lfs.example/spec/v1".into(), "mine.safetensors is damaged"),
        (file("U", "F32", &[2, 2], &[0; 16]), "has no tensor `T`; it has `U`"),
        (file("T", "F32", &[4], &[0; 16]), "the shape [2, 2] here, but [4]"),
        (file("T", "I32", &[2, 2], &[0; 16]), "only BF16, F16, F32 and F64"),
        (floats([0.0, 0.0, f32::NAN, 0.0]), "place 2 is NaN"),
    ] {
        lab.write("mine.safetensors", bytes);
        lab.refuses("eval mine.rhai", cause);
    }
    std::fs::remove_file(lab.path("mine.safetensors")).unwrap();
    let said = lab.expect(0, "match mine.rhai random --depth 1 --games 2").err;
    assert!(said.contains("untrained, since there is no mine.safetensors"), "{said}");
}

#[test]
fn the_record_holds_the_weights_and_new_ones_are_played_again() {
    let (lab, play) = (lab(), "match mine.rhai random --depth 1 --games 2");
    let digest = || {
        lab.expect(0, play);
        let run: Value = serde_json::from_str(&lab.read("results/match/run.json")).unwrap();
        run["variants"][0]["players"][0]["script"]["weights"].as_str().unwrap().to_owned()
    };
    let first = digest();
    assert_eq!(lab.json("eval results/match/scripts/mine.rhai")["value"], -18.5);
    lab.write("mine.safetensors", floats([0.0, 7.0, 0.0, 0.0]));
    assert_ne!(digest(), first);
    assert_eq!(lab.json("eval results/match/scripts/mine.rhai")["value"], 7.0);
    lab.write("e.toml", "games = 4\nplayer = [{ script = 'mine.rhai', depth = 1 }, { script = 'example', depth = 1 }]");
    for shard in 1..=2 {
        lab.expect(0, &format!("run e.toml --shard {shard}/2 --out s{shard}"));
    }
    lab.expect(0, "merge s1 s2 --out whole");
    assert_eq!(lab.json("eval whole/scripts/mine.rhai")["value"], 7.0);
}

#[test]
fn every_copy_of_a_script_gets_its_weights() {
    let lab = lab();
    let tune = "tune mine.rhai --write new/tuned.rhai --depth 1 --games 8 --check-games 2";
    lab.write("new/tuned.safetensors", "somebody's");
    lab.expect(0, tune);
    assert_eq!(lab.json("eval new/tuned.rhai")["value"], -18.5);
    assert_eq!(lab.read("new/tuned.safetensors.1"), "somebody's");

    assert_eq!(lab.json("list master --write m.rhai")["weights"], "m.safetensors");
    assert_eq!(lab.json("eval m.rhai")["value"], lab.json("eval master")["value"]);
    lab.refuses("list patterns --write m.rhai", "m.safetensors would give the copy");
    lab.refuses("list master --write m.txt", "ends in .rhai");
    lab.expect(0, "list material --write plain.rhai");
    assert_eq!(lab.read("plain.rhai"), lab.expect(0, "list material").out);
}

#[test]
fn an_imports_table_goes_by_its_path_or_its_files_name_and_a_stray_tensor_is_named() {
    let lab = Lab::new();
    lab.write("lib/count.rhai", "const T = weights(1); fn value() { T[0] }");
    lab.write("lib/count.safetensors", tensors(&[("T", 1.0)]));
    let main = "import \"lib/count\" as c; fn evaluatePosition(board) { c::value() }";
    lab.write("mine.rhai", main);
    let eval = |name| {
        lab.write("mine.safetensors", tensors(&[(name, 2.0)]));
        let ran = lab.expect(0, "eval mine.rhai --json");
        (ran.json_lines()[0]["value"].as_f64().unwrap(), ran.err)
    };
    for name in ["count::T", "lib/count::T"] {
        assert_eq!(eval(name), (2.0, String::new()));
    }
    let (value, said) = eval("c::T");
    assert!(value == 1.0 && said.contains("holds `c::T`, which no table reads"), "{said}");
    lab.write("mine.safetensors", tensors(&[("count::T", 2.0), ("lib/count::T", 3.0)]));
    lab.refuses("eval mine.rhai", "which name one table");

    lab.write("other/count.rhai", "fn unused() { 0 }");
    lab.write("mine.rhai", format!("import \"other/count\" as o; {main}"));
    assert!(eval("count::T").1.contains("holds `count::T`, which no table reads"));
}

#[test]
fn a_script_and_its_weights_are_set_aside_under_one_number() {
    let lab = lab();
    let tune = "tune mine.rhai --write t.rhai --size 6 --depth 1 --games 8 --check-games 2";
    let bytes = |name: &str| std::fs::read(lab.path(name)).unwrap();
    lab.expect(0, tune);
    assert!(!lab.expect(0, tune).err.contains("is kept as"));
    let script = bytes("t.rhai");

    // Only the weights differ, and the first number is half taken.
    lab.write("t.safetensors", "edited");
    lab.write("t.rhai.1", "an older script");
    lab.expect(0, tune);
    assert_eq!([bytes("t.rhai.2"), bytes("t.safetensors.2")], [script.clone(), b"edited".into()]);
    assert!(!lab.path("t.safetensors.1").exists());

    // The new script has no weights.
    lab.expect(0, "list material --write t.rhai");
    assert_eq!([bytes("t.rhai.3"), bytes("t.safetensors.3")], [script, bytes("mine.safetensors")]);
    assert!(!lab.path("t.safetensors").exists());
}
