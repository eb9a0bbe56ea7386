//! The token that every request must carry, and the keys of narrower use that are derived from it.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use plylab_common::text::Digest;

pub struct Secrets {
    token: String,
    has_entered: AtomicBool,
}

impl Secrets {
    pub fn new() -> Result<Self> {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).context("the system gave no random numbers for a token")?;
        let mut token = Digest::default();
        token.add(bytes);
        Ok(Self { token: token.hex(), has_entered: AtomicBool::new(false) })
    }

    pub fn token(&self) -> &str {
        &self.token
    }

    pub fn page(&self) -> String {
        format!("/?token={}", self.token)
    }

    pub fn is_token(&self, given: &str) -> bool {
        is_equal(given, &self.token)
    }

    /// Marks the page's one inline script, its import map, as ours.
    pub fn nonce(&self) -> String {
        self.key("nonce")
    }

    pub fn entrance(&self) -> String {
        format!("/enter?key={}", self.key("entrance"))
    }

    /// Whether this is the entrance's key, and its first use.
    pub fn admits(&self, given: &str) -> bool {
        is_equal(given, &self.key("entrance")) && !self.has_entered.swap(true, Ordering::SeqCst)
    }

    /// A report may come from anyone, and can read its own address. Its key opens nothing else.
    pub fn report_key(&self, run: &str) -> String {
        self.key(&format!("report {run}"))
    }

    pub fn opens_report(&self, given: &str, run: &str) -> bool {
        is_equal(given, &self.report_key(run))
    }

    fn key(&self, purpose: &str) -> String {
        Digest::of(&format!("{purpose} {}", self.token)).hex()
    }
}

/// Compares digests, so that the time it takes does not reveal how much of a guess was right.
fn is_equal(given: &str, secret: &str) -> bool {
    Digest::of(given).hex() == Digest::of(secret).hex()
}

#[test]
fn the_entrance_admits_once() {
    let secrets = Secrets::new().unwrap();
    let key = secrets.entrance().replace("/enter?key=", "");
    assert_eq!([secrets.token(), &key, &key].map(|key| secrets.admits(key)), [false, true, false]);
}
