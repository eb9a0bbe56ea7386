use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::{fs, thread};

use plylab_engine::rules::{Playout, Rules};
use plylab_report::viewer::MoveView;
use plylab_report::viewer::typescript::Declarations;
use serde_json::{Value, json};

use super::games::Reply;
use super::*;

/// Sends a request to a board of our own. `PORT` and `TOKEN` stand for the right ones.
fn send(board: &LiveBoard, line: &str, headers: &str, body: &str) -> TcpStream {
    let Served { app, server } = &board.served;
    let head = format!("{line} HTTP/1.0\r\n{headers}\r\nContent-Length: {}", body.len());
    let head = head.replace("PORT", &server.address.port().to_string());
    let head = head.replace("TOKEN", app.secrets.token());
    let mut stream = TcpStream::connect(server.address).unwrap();
    stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
    stream
}

fn status(mut response: TcpStream) -> u16 {
    let mut text = String::new();
    response.read_to_string(&mut text).unwrap();
    text[9..12].parse().unwrap()
}

const HOST: &str = "Host: 127.0.0.1:PORT";

fn call(board: &LiveBoard, body: Value) -> u16 {
    let headers = format!("{HOST}\r\nContent-Type: application/json");
    status(send(board, "POST /call?token=TOKEN", &headers, &body.to_string()))
}

#[test]
fn the_pages_types_are_those_of_the_calls_and_events() {
    let types = Declarations::importing_viewer().with::<calls::Calls>();
    types.with::<stream::ServerEvent>().assert_stored("src/web/app/types.d.ts");
}

#[test]
fn every_module_is_served() {
    let mut paths = vec![Path::new("src/web/app").to_owned()];
    while let Some(path) = paths.pop() {
        paths.extend(fs::read_dir(&path).into_iter().flatten().map(|entry| entry.unwrap().path()));
        if path.extension().is_some_and(|ending| ending == "js") {
            let name = path.strip_prefix("src/web").unwrap().to_string_lossy().replace('\\', "/");
            assert!(assets::find(&name).is_some(), "add {name} to src/web/assets.rs");
        }
    }
}

#[test]
fn only_this_machines_own_page_is_answered_and_only_with_the_token() {
    let board = LiveBoard::serve(0).unwrap();
    assert!(board.served.server.address.ip().is_loopback());
    for headers in [HOST, "Host: LocalHost:PORT\r\nOrigin: http://localhost:PORT"] {
        for line in ["GET /?token=TOKEN", "GET /code/TOKEN/app/main.js"] {
            assert_eq!(status(send(&board, line, headers, "")), 200, "{line} {headers}");
        }
    }
    for line in ["GET /", "GET /events", "POST /call?token=0", "GET /code/0/app/main.js"] {
        assert_eq!(status(send(&board, line, HOST, "")), 403, "{line}");
    }
    for headers in [
        "Accept: text/html",
        "Host: elsewhere.invalid:PORT",
        "Host: 127.0.0.1:PORT.elsewhere.invalid",
        "Host: 127.0.0.1:PORT\r\nOrigin: http://elsewhere.invalid",
        "Host: 127.0.0.1:PORT\r\nOrigin: http://127.0.0.1",
        "Host: 127.0.0.1:PORT\r\nOrigin: null",
    ] {
        for path in ["GET /", "GET /events", "POST /call", "GET /nothing"] {
            let line = format!("{path}?token=TOKEN");
            assert_eq!(status(send(&board, &line, headers, "")), 403, "{line} {headers}");
        }
    }
}

#[test]
fn a_live_board_reaches_no_file() {
    let board = LiveBoard::serve(0).unwrap();
    assert_eq!(call(&board, json!({ "call": "read", "name": "Cargo.toml" })), 422);
    assert_eq!(status(send(&board, "GET /download?token=TOKEN&name=Cargo.toml", HOST, "")), 422);
}

#[test]
fn a_question_takes_one_reply_that_it_allows() {
    let (board, rules) = (LiveBoard::serve(0).unwrap(), Rules::default());
    let legal = MoveView::legal(&Playout::new(rules, rules.start()));
    let question = Question::Move { legal, can_undo: false, hint: None, deadline: None };
    let log = board.log.clone();
    let person = thread::spawn(move || log.ask(question, &Interrupt::default(), None));
    let mut lines = BufReader::new(send(&board, "GET /events?token=TOKEN", HOST, "")).lines();
    let id = lines.find_map(|line| {
        let events: Vec<Value> =
            serde_json::from_str(line.unwrap().strip_prefix("data:")?).unwrap();
        events.iter().find_map(|event| event["update"]["asked"]["id"].as_u64())
    });
    let answer = |question: u64, kind: &str, text: &str| {
        let reply = json!({ "kind": kind, "text": text });
        call(&board, json!({ "call": "answer", "page": 1, "question": question, "reply": reply }))
    };
    let id = id.unwrap();
    assert_eq!([answer(id, "move", "9-15"), answer(id, "undo", "")], [422, 422]);
    assert_eq!(answer(id + 1000, "resign", ""), 422);
    assert_eq!([answer(id, "move", "9-13"), answer(id, "move", "9-13")], [200, 422]);
    assert_eq!(person.join().unwrap(), Some(Reply::Move { text: "9-13".into() }));
}

#[test]
fn a_clock_or_an_interrupt_ends_the_wait() {
    let (log, interrupt) = (GameLog::new(News::default()), Interrupt::default());
    assert_eq!(
        log.ask(Question::Review, &interrupt, Some(plylab_common::clock::Moment::now())),
        None
    );
    interrupt.raise();
    assert_eq!(log.ask(Question::Review, &interrupt, None), None);
}

#[test]
fn a_port_in_use_is_named() {
    let first = LiveBoard::serve(0).unwrap();
    let port = first.served.server.address.port();
    let error = LiveBoard::serve(port).err().unwrap().to_string();
    assert!(error.contains(&format!("port {port}")), "{error}");
}
