//! Runs Java heuristics on a real JVM.

use std::io::Write;
use std::path::Path;
use std::process::Command;

use plylab_engine::board::Position;
use plylab_engine::rules::Rules;

const ENVIRONMENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/data/java/environment");

/// Some heuristics, compiled.
pub struct Jvm {
    folder: tempfile::TempDir,
    packages: Vec<String>,
}

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

impl Jvm {
    /// Nothing, and a line that says so, if there is no JDK.
    pub fn compile(sources: &[String], what: &str) -> Option<Self> {
        if !Command::new("javac").arg("-version").output().is_ok_and(|ran| ran.status.success()) {
            // The test harness would swallow `eprintln!`.
            writeln!(std::io::stderr(), "skipped {what}: no usable `javac` is installed").unwrap();
            return None;
        }
        let folder = tempfile::tempdir().unwrap();
        let caller = std::fs::read_to_string(Path::new(ENVIRONMENT).join("Caller.java")).unwrap();
        let (mut packages, mut files) = (Vec::new(), String::new());
        for (index, source) in sources.iter().enumerate() {
            let package = format!("p{index}");
            let head = format!("package {package}; import checkers.Environment.*;");
            std::fs::create_dir(folder.path().join(&package)).unwrap();
            for (class, text) in [("EvaluatePosition", source), ("Caller", &caller)] {
                let file = format!("{package}/{class}.java");
                std::fs::write(
                    folder.path().join(&file),
                    text.replacen("package checkers;", &head, 1),
                )
                .unwrap();
                files += &format!("{file}\n");
            }
            packages.push(package);
        }
        std::fs::write(folder.path().join("files"), files).unwrap();
        let mut javac = Command::new("javac");
        javac.args([
            "-J-XX:TieredStopAtLevel=1",
            "-encoding",
            "UTF-8",
            "-nowarn",
            "-d",
            ".",
            "@files",
        ]);
        run(javac.arg(Path::new(ENVIRONMENT).join("Environment.java")).current_dir(folder.path()));
        Some(Self { folder, packages })
    }

    fn run(
        &self,
        options: &[&str],
        packages: &[String],
        rules: &Rules,
        positions: &[Position],
    ) -> String {
        let boards: Vec<_> = positions.iter().map(|position| board(rules, position)).collect();
        std::fs::write(self.folder.path().join("boards"), boards.join("\n")).unwrap();
        let mut java = Command::new("java");
        java.args(options).args(["-cp", ".", "checkers.Environment", "boards"]).args(packages);
        run(java.current_dir(self.folder.path()))
    }

    /// For each heuristic and position, its values for the top side and the bottom one, unless it throws.
    pub fn values(&self, rules: &Rules, positions: &[Position]) -> Vec<Vec<Option<i32>>> {
        // Without its intrinsics, `Math` is `StrictMath`. No option here is for one processor only.
        let strict = [
            "-XX:+IgnoreUnrecognizedVMOptions",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-InlineIntrinsics",
            "-XX:-InlineMathNatives",
            "-XX:TieredStopAtLevel=1",
        ];
        let output = self.run(&strict, &self.packages, rules, positions);
        output
            .lines()
            .map(|line| line.split_whitespace().map(|word| word.parse().ok()).collect())
            .collect()
    }

    /// What a call takes in a warm JVM of its own.
    pub fn nanoseconds(&self, heuristic: usize, rules: &Rules, positions: &[Position]) -> f64 {
        self.run(&["-Dtimed"], &self.packages[heuristic..=heuristic], rules, positions)
            .trim()
            .parse()
            .unwrap()
    }
}

fn board(rules: &Rules, position: &Position) -> String {
    let (geometry, size) = (rules.geometry(), rules.geometry().rows());
    let letter = |cell: u32| match geometry
        .square_at(cell / size, cell % size)
        .and_then(|on| position.piece_on(on))
    {
        Some(piece) => ["bB", "tT"][usize::from(piece.side.is_top())].as_bytes()
            [usize::from(piece.king)]
        .into(),
        None => '.',
    };
    let turn = if position.turn.is_top() { 't' } else { 'b' };
    [turn].into_iter().chain((0..size * size).map(letter)).collect()
}
