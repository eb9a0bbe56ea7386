//! Both ends of the bot protocol: a message that is read is written as one line, which reads back.

#![no_main]

use plylab_engine::rules::Rules;
use plylab_play::remote::protocol::{BotMessage, RefereeMessage};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut rules = Rules::default();
    let mut position = rules.start();
    for line in text.lines() {
        if let Some(Ok(message)) = RefereeMessage::parse(line) {
            let written = message.to_string();
            assert!(!written.contains('\n'));
            assert!(matches!(RefereeMessage::parse(&written), Some(Ok(_))), "{written}");
            match message {
                RefereeMessage::Hello(named) => (rules, position) = (named, named.start()),
                RefereeMessage::Go(go) => {
                    position = rules.read_fen(&go.fen).map_or(position, |read| read.position);
                }
                _ => {}
            }
        }
        if let Some(message) = BotMessage::parse(line) {
            assert!(BotMessage::parse(&message.to_string()).is_some());
            if let BotMessage::Move(written) = message
                && let Ok(legal) = rules.read_move(&position, &written)
            {
                position = rules.after(&position, &legal);
                assert!(rules.is_possible(&position));
            }
        }
    }
});
