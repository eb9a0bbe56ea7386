//! `plylab lab` answers its own page alone, and keeps to its folder.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::lab::Lab;

/// A workbench on the folder `bench` of a lab.
pub struct Bench {
    child: Child,
    host: String,
    token: String,
}

impl Bench {
    pub fn open(lab: &Lab) -> Self {
        let mut command = lab.command("lab bench --port 0 --no-open");
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (host, token) = line.strip_prefix("http://").unwrap().split_once("/?token=").unwrap();
        Self { child, host: host.into(), token: token.into() }
    }

    /// The status and the whole response. `HOST` and `TOKEN` stand for the right ones.
    fn request(&self, line: &str, headers: &str, body: &str) -> (u16, String) {
        let head = format!("{line} HTTP/1.0\r\n{headers}\r\nContent-Length: {}", body.len());
        let head = head.replace("HOST", &self.host).replace("TOKEN", &self.token);
        let (mut stream, mut response) = (TcpStream::connect(&self.host).unwrap(), String::new());
        stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response)
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.request(&format!("GET {path}"), "Host: HOST", "")
    }

    pub fn call(&self, call: Value) -> Result<Value, String> {
        let headers = "Host: HOST\r\nContent-Type: application/json";
        let (status, response) = self.request("POST /call?token=TOKEN", headers, &call.to_string());
        let (_, body) = response.split_once("\r\n\r\n").unwrap();
        if status == 200 { Ok(serde_json::from_str(body).unwrap()) } else { Err(body.into()) }
    }

    fn start(&self, job: Value, allowed: &Value) -> Result<Value, String> {
        self.call(json!({ "call": "start", "job": job, "choices": choices(1), "allowed": allowed }))
    }

    /// Opens a stream, as a page does.
    pub fn events(&self) -> impl Iterator<Item = Value> {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let (token, host) = (&self.token, &self.host);
        write!(stream, "GET /events?token={token} HTTP/1.0\r\nHost: {host}\r\n\r\n").unwrap();
        let message =
            |line: String| serde_json::from_str::<Vec<Value>>(line.strip_prefix("data:")?).ok();
        BufReader::new(stream).lines().map(Result::unwrap).filter_map(message).flatten()
    }

    /// The status of a job that has run to its end.
    pub fn finish(&self, job: Value) -> Value {
        self.start(job, &json!([])).unwrap();
        let mut statuses = self.events().map(|mut event| event["job"].take());
        let status = statuses.find(|job| job.is_object() && job["state"] != "running").unwrap();
        assert_eq!(status["state"], "done", "{status}");
        status
    }
}

pub fn choices(depth: u32) -> Value {
    json!({ "game": "draughts", "size": 8, "depth": depth })
}

impl Drop for Bench {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

fn short_match() -> Value {
    json!({ "job": "match", "players": ["heuristics/mine.rhai", "example"], "games": 4 })
}

#[test]
fn only_an_empty_folder_is_given_the_starter() {
    let lab = Lab::new();
    let first = Bench::open(&lab).token.clone();
    std::fs::remove_file(lab.path("bench/experiments/starter.toml")).unwrap();
    lab.write("bench/heuristics/mine.rhai", "edited");
    assert_ne!(Bench::open(&lab).token, first);
    assert_eq!(lab.read("bench/heuristics/mine.rhai"), "edited");
    assert!(!lab.path("bench/experiments/starter.toml").exists());
    lab.refuses("lab bench/heuristics/mine.rhai --port 0 --no-open", "is a file");
}

#[test]
fn every_request_needs_the_token_and_this_machines_own_page() {
    let lab = Lab::new();
    let bench = Bench::open(&lab);
    assert!(bench.host.starts_with("127.0.0.1:"));
    assert_eq!(bench.get("/?token=TOKEN").0, 200);
    for line in [
        "GET /",
        "GET /events",
        "POST /upload",
        "GET /download",
        "POST /call",
        "GET /report",
        "GET /enter",
    ] {
        for query in ["", "?token=", "?token=0TOKEN", "?key=TOKEN"] {
            let (status, response) = bench.request(&format!("{line}{query}"), "Host: HOST", "");
            assert!(status == 403 && !response.contains(&bench.token), "{line}{query}");
        }
        for headers in ["Host: elsewhere.invalid", "Host: HOST\r\nOrigin: http://elsewhere.invalid"]
        {
            assert_eq!(bench.request(&format!("{line}?token=TOKEN"), headers, "").0, 403);
        }
    }
    let headers = "Host: HOST\r\nContent-Type: application/json";
    assert_eq!(
        bench.request("POST /call?token=TOKEN", headers, &" ".repeat((16 << 20) + 1)).0,
        413
    );
}

#[test]
fn nothing_outside_the_folder_is_read_written_or_played() {
    let lab = Lab::new();
    let bench = Bench::open(&lab);
    lab.write("other.rhai", lab.read("bench/heuristics/mine.rhai"));
    lab.expect(0, "match other.rhai example --games 2 --depth 1 --out outside");
    let (name, choices) = ("../other.rhai", choices(1));
    let outside = json!({ "folder": "../outside", "is_analysis": false });
    let refusals = [
        bench.call(json!({ "call": "read", "name": name })),
        bench.call(json!({ "call": "create", "name": name, "contents": { "kind": "starter" }, "choices": choices })),
        bench.call(json!({ "call": "delete", "name": name })),
        bench.call(json!({ "call": "rename", "name": "heuristics/mine.rhai", "new_name": name })),
        bench.call(json!({ "call": "restore", "name": "a.rhai", "folder": "../outside", "player": 0 })),
        bench.call(json!({ "call": "resume", "run": outside, "allowed": [] })),
        bench.call(json!({ "call": "history", "name": name, "choices": choices })),
        bench.call(json!({ "call": "run", "run": outside })),
    ];
    let of_jobs = [
        json!({ "job": "ablate", "script": name }),
        json!({ "job": "ablate", "script": "formation", "openings": name }),
        json!({ "job": "ablate", "script": "formation", "out": "../new" }),
        json!({ "job": "ablate", "script": "formation", "trace": "../trace.txt" }),
        json!({ "job": "match", "players": ["example,trace=../trace.txt", "random"] }),
        json!({ "job": "referee", "players": [name, "random"] }),
        json!({ "job": "tune", "script": "formation", "write": "../new.rhai" }),
        json!({ "job": "advise", "script": "formation", "write": "../new.rhai" }),
        json!({ "job": "train", "script": "patterns", "write": "a.rhai", "from": "../outside" }),
        json!({ "job": "train", "script": "patterns", "write": "a.rhai", "export": "../a.csv" }),
        json!({ "job": "analyse", "from": "../outside" }),
        json!({ "job": "analyse", "from": "games.pdn", "judge": name }),
    ]
    .map(|job| bench.start(job, &json!([])));
    let of_experiments = [
        "[[player]]\nscript = '../*.rhai'",
        "openings = '../other.rhai'",
        "[search]\ntrace = '../trace.txt'",
    ]
    .map(|lines| {
        lab.write("bench/a.toml", format!("{lines}\n[[player]]\nscript = 'example'"));
        bench.start(json!({ "job": "run", "file": "a.toml" }), &json!([]))
    });
    for refusal in refusals.into_iter().chain(of_jobs).chain(of_experiments) {
        assert!(refusal.as_ref().is_err_and(|why| why.contains("leads out")), "{refusal:?}");
    }
}

#[test]
fn a_program_runs_only_once_allowed() {
    let lab = Lab::new();
    let bench = Bench::open(&lab);
    let mut job = short_match();
    job["players"][1] = "exec:plylab-absent-bot".into();
    let asked = bench.start(job, &json!([])).unwrap();
    assert_eq!((asked["bots"].as_array().unwrap().len(), &asked["job"]), (1, &Value::Null));
    let players = "[[player]]\nscript = 'exec:plylab-absent-bot'\n[[player]]\nscript = 'example'";
    lab.write("bench/a.toml", players);
    let job = json!({ "job": "run", "file": "a.toml" });
    let asked = bench.start(job.clone(), &json!(["exec:another"])).unwrap();
    assert!(asked["bots"][0].as_str().unwrap().starts_with("exec:plylab-absent-bot"));
    assert_eq!(asked["job"], Value::Null);
    assert_eq!(bench.start(job, &asked["bots"]).unwrap()["job"]["id"], 1);
}

#[test]
fn each_jobs_command_plays_the_same_games() {
    let lab = Lab::new();
    let bench = Bench::open(&lab);
    let starter = lab.read("bench/experiments/starter.toml");
    lab.write("bench/my games.toml", starter.replace("312", "2").replace("../", ""));
    let mut gauntlet = short_match();
    gauntlet["players"] = json!(["heuristics/mine.rhai", "example", "material"]);
    gauntlet["pairing"] = "gauntlet".into();
    let script = "heuristics/mine.rhai";
    let jobs = [
        gauntlet,
        json!({ "job": "run", "file": "my games.toml" }),
        json!({ "job": "ablate", "script": "formation", "games": "2" }),
        json!({ "job": "advise", "script": script, "games": "4" }),
        json!({ "job": "tune", "script": script, "write": "a.rhai", "games": 8, "check_games": 4 }),
    ];
    let assert_same_games = |run: &str, command: &str, out: &str| {
        let arguments = command.strip_prefix("plylab ").unwrap();
        let repeated = lab.command(arguments).current_dir(lab.path("bench")).output().unwrap();
        assert!(repeated.status.success(), "{command}");
        let [first, second] = [run, out].map(|folder| lab.games(&format!("bench/{folder}")));
        assert_eq!(first, second, "{command}");
    };
    let runs = jobs.map(|job| {
        let status = bench.finish(job);
        let [run, command] =
            [&status["run"]["folder"], &status["command"]].map(|it| it.as_str().unwrap());
        assert_same_games(run, &command.replace(run, "again"), "again");
        run.to_owned()
    });
    std::fs::remove_dir_all(lab.path("bench/heuristics")).unwrap();
    for run in [&runs[0], &runs[3]] {
        assert_same_games(run, &lab.read(&format!("bench/{run}/commands.txt")), "results/repeat");
    }
}

#[test]
fn a_report_is_sandboxed_and_its_key_opens_nothing_else() {
    let lab = Lab::new();
    let bench = Bench::open(&lab);
    let id = bench.finish(short_match())["run"].take();
    let shown = bench.call(json!({ "call": "run", "run": id })).unwrap();
    let [run, key] = [&id["folder"], &shown["report"]["key"]].map(|it| it.as_str().unwrap());
    let (status, page) = bench.get(&format!("/report?run={run}&key={key}"));
    assert!(status == 200 && page.contains("content-security-policy: sandbox"));
    assert_eq!(bench.get(&format!("/report?run={run}/scripts&key={key}")).0, 403);
    assert_eq!(bench.get(&format!("/?token={key}")).0, 403);
}
