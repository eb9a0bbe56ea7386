//! A FEN that is read can be written, read back and played from.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    for rules in plylab_fuzz::every_game() {
        let position = match rules.read_fen(text) {
            Ok(read) => read.position,
            Err(error) => {
                assert!(!error.to_string().is_empty());
                continue;
            }
        };
        assert_eq!(rules.read_fen(&rules.fen(&position)).unwrap().position, position);
        for legal in rules.moves(&position) {
            let read = rules.read_move(&position, &rules.move_text(&legal)).unwrap();
            assert_eq!(rules.after(&position, &read), rules.after(&position, &legal));
        }
    }
});
