//! A game that is read from PDN can be written and read back.

#![no_main]

use plylab_engine::pdn;
use plylab_engine::rules::Rules;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for game in pdn::read(text, Rules::default()) {
        let game = match game {
            Ok(game) => game,
            Err(error) => {
                assert!(!error.to_string().is_empty());
                continue;
            }
        };
        let (mut written, event) = (String::new(), game.tag("Event").unwrap_or("?"));
        pdn::write(&mut written, &[("Event", event)], &game.playout, game.result, &[]);
        let again = pdn::read(&written, Rules::default()).next().unwrap().unwrap();
        assert_eq!(again.playout.positions(), game.playout.positions());
    }
});
