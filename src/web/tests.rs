use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;

use super::event::Reply;
use super::*;

/// The status and the body that a board of our own gives a request.
fn request(board: &LiveBoard, line: &str, headers: &str, body: &str) -> (u16, String) {
    let headers = headers.replace("PORT", &board.address().port().to_string());
    let mut stream = TcpStream::connect(board.address()).unwrap();
    let length = body.len();
    let text = format!("{line} HTTP/1.0\r\n{headers}\r\nContent-Length: {length}\r\n\r\n{body}");
    stream.write_all(text.as_bytes()).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.into())
}

const HOST: &str = "Host: 127.0.0.1:PORT";

fn post(board: &LiveBoard, body: &str) -> u16 {
    request(board, "POST /reply", &format!("{HOST}\r\nContent-Type: application/json"), body).0
}

#[test]
fn only_this_machines_own_page_is_answered() {
    let board = LiveBoard::serve(0).unwrap();
    assert!(board.address().ip().is_loopback());
    for headers in [HOST, "Host: LocalHost:PORT\r\nOrigin: http://localhost:PORT"] {
        assert_eq!(request(&board, "GET /", headers, "").0, 200, "{headers}");
    }
    for headers in [
        "Accept: text/html",
        "Host: elsewhere.invalid:PORT",
        "Host: 127.0.0.1:PORT.elsewhere.invalid",
        "Host: 127.0.0.1:PORT\r\nOrigin: http://elsewhere.invalid",
        "Host: 127.0.0.1:PORT\r\nOrigin: http://127.0.0.1",
        "Host: 127.0.0.1:PORT\r\nOrigin: null",
    ] {
        for line in ["GET /", "GET /events", "POST /reply", "GET /nothing"] {
            assert_eq!(request(&board, line, headers, "").0, 403, "{line} {headers}");
        }
    }
}

#[test]
fn a_question_takes_one_reply_that_it_allows() {
    let board = LiveBoard::serve(0).unwrap();
    let question =
        Question::Move { legal: vec!["9-13".into()], can_undo: false, hint: None, deadline: None };
    let log = board.log.clone();
    let person = thread::spawn(move || log.ask(question, &Interrupt::default(), None));
    let (_, events) = request(&board, "GET /events?seen=0", HOST, "");
    assert!(
        events.starts_with(
            r#"{"events":[{"event":"asked","id":0,"question":"move","legal":["9-13"]"#
        )
    );
    let legal = r#"{"id":0,"reply":"move","text":"9-13"}"#;
    assert_eq!(post(&board, &legal.replace("9-13", "9-14")), 422);
    assert_eq!(post(&board, r#"{"id":0,"reply":"undo"}"#), 422);
    assert_eq!(post(&board, r#"{"id":7,"reply":"resign"}"#), 409);
    assert_eq!(post(&board, "{"), 400);
    assert_eq!([post(&board, legal), post(&board, legal)], [204, 409]);
    assert_eq!(person.join().unwrap(), Some(Reply::Move { text: "9-13".into() }));
}

#[test]
fn a_clock_or_an_interrupt_ends_the_wait() {
    let (log, interrupt) = (EventLog::default(), Interrupt::default());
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
    let port = first.address().port();
    let error = LiveBoard::serve(port).err().unwrap().to_string();
    assert!(error.contains(&format!("port {port}")), "{error}");
}
