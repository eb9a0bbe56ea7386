//! One run on many machines: `--shard`, `merge` and the Slurm script.

use crate::lab::Lab;

const SWEEP: &str = "game = 'hexapawn'
games = 10
search.depth = 1
player = [{ script = 'material' }, { script = 'random' }, { script = 'random', name = 'dice' }]
sweep.size = [4, 5]";

const ONE_PAIR: &str = "games = 2\nplayer = [{ script = 'random' }, { script = 'random' }]";

#[test]
fn merged_shards_are_the_games_of_one_run() {
    let lab = Lab::new();
    for (name, experiment, count) in [("sweep", SWEEP, 4), ("pair", ONE_PAIR, 2)] {
        lab.write(&format!("{name}.toml"), experiment);
        let mut folders = String::new();
        for index in (1..=count).rev() {
            lab.expect(0, &format!("run {name}.toml --shard {index}/{count}"));
            folders += &format!(" results/{name}-shard-{index}-of-{count}");
        }
        lab.expect(0, &format!("merge{folders} --out {name}"));
        lab.expect(0, &format!("run {name}.toml"));
        assert_eq!(lab.games(name), lab.games(&format!("results/{name}")));
        lab.expect(0, &format!("merge results/{name}-shard-*-of-? --out globbed"));
        assert_eq!(lab.games("globbed"), lab.games(name));
        let [merged, whole] = [name.to_owned(), format!("results/{name}")].map(|folder| {
            let mut standings = lab.table(&format!("{folder}/standings.csv"));
            standings.iter_mut().for_each(|row| row.retain(|column, _| column != "ms_per_move"));
            (lab.read(&format!("{folder}/run.json")), standings)
        });
        assert_eq!(merged, whole);
    }
    assert_eq!(lab.listing("sweep/scripts"), ["material.rhai"]);
}

#[test]
fn merge_names_every_shard_that_is_amiss() {
    let lab = Lab::new();
    lab.write("e.toml", ONE_PAIR);
    let shards =
        [("a", "1/3"), ("b", "2/3"), ("alien", "3/3 --seed 2"), ("half", "2/2"), ("cut", "3/3")];
    for (out, shard) in shards {
        lab.expect(0, &format!("run e.toml --games 6 --out {out} --shard {shard}"));
    }
    lab.write("cut/games.csv", "");
    for (arguments, cause) in [
        ("a --out all", "shards 2/3, 3/3 are missing"),
        ("a b nowhere --out all", "there is no folder nowhere"),
        ("a b n* --out all", "no folder matches n*"),
        ("a b b --out all", "b and b overlap: both are shard 2/3"),
        ("a b half --out all", "half is shard 2/2 and a is shard 1/3"),
        (
            "alien a b --out all",
            "alien is foreign, from another experiment than a: the seed differs",
        ),
        ("a b cut --out all", "cut is unfinished, missing 2 of its 2 games"),
        ("a b cut --out ./a", "a cannot also be --out"),
    ] {
        lab.refuses(&format!("merge {arguments}"), cause);
    }
    assert!(!lab.path("all").exists());
}

#[test]
fn slurm_sets_the_threads_unless_a_flag_does() {
    let lab = Lab::new();
    let run = |flags| {
        let mut command = lab.command(&format!("match random random --games 2 {flags}"));
        command.env("SLURM_CPUS_ON_NODE", "many").output().unwrap()
    };
    assert!(String::from_utf8_lossy(&run("").stderr).contains("SLURM_CPUS_ON_NODE must be"));
    assert!(run("--threads 1").status.success());
}

/// Runs a job at once, and holds it to its dependency.
#[cfg(unix)]
const SBATCH: &str = r#"#!/bin/sh
tasks=1
while [ "${1#--}" != "$1" ]; do
    case $1 in
    --array=1-*) tasks=${1#--array=1-} ;;
    --dependency=*) [ "$1" = --dependency=afterany:7 ] || exit 1 ;;
    esac
    shift
done
while [ "$tasks" -gt 0 ]; do
    SLURM_ARRAY_TASK_ID=$tasks "$@" >&2
    tasks=$((tasks - 1))
done
echo '7;cluster'
"#;

/// In `line`, `$0` is the Slurm script.
#[cfg(unix)]
fn submit(lab: &Lab, line: &str) {
    lab.write("sbatch", SBATCH);
    let line = format!(r#"chmod +x sbatch && PATH="$PWD:$PATH" {line}"#);
    let submitted = std::process::Command::new("sh")
        .args(["-c", &line, concat!(env!("CARGO_MANIFEST_DIR"), "/experiments/slurm.sh")])
        .env("PLYLAB", env!("CARGO_BIN_EXE_plylab"))
        .current_dir(lab.path(""))
        .output()
        .unwrap();
    assert!(submitted.status.success(), "{submitted:?}");
}

#[cfg(unix)]
#[test]
fn the_slurm_script_grades_a_class() {
    let lab = Lab::new();
    lab.write("rubric.toml", crate::grading::RUBRIC);
    lab.write("my class/ada.rhai", crate::grading::GOOD);
    lab.write("my class/bo.rhai", "not a script");
    lab.write("roster.csv", "id,Lab 1,Lab 2\nada,,\nbo,,\n");
    submit(&lab, r#"ENTRIES="my class" ROSTER=roster.csv COLUMN="Lab 2" "$0" rubric.toml 2"#);
    assert_eq!(lab.read("results/rubric/upload.csv"), "id,Lab 1,Lab 2\nada,,40\nbo,,0\n");
}

#[cfg(unix)]
#[test]
fn the_slurm_script_plays_and_merges_despite_forfeits() {
    let lab = Lab::new();
    lab.write("fragile.rhai", crate::stored::FRAGILE);
    lab.write(
        "my e.toml",
        "games = 6\nplayer = [{ script = 'fragile.rhai,depth=1' }, { script = 'random' }]",
    );
    submit(&lab, r#""$0" "my e.toml" 2 --cpus-per-task=2"#);
    lab.expect(1, "run 'my e.toml' --out whole");
    assert_eq!(lab.games("results/my e"), lab.games("whole"));
}
