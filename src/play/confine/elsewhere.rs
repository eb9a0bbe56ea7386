//! A system that cannot confine a program. [`check`] fails, so no [`Sandbox`] is ever made.

// Windows has no supervisor to call some of these.
#![cfg_attr(windows, allow(dead_code))]

use std::io::{self, Read};
use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail};

use super::rights::Sandbox;

const LACK: &str = "that needs Linux, on x86-64 or 64-bit Arm";

pub fn check() -> Result<(), String> {
    Err(LACK.into())
}

/// Whether this process is itself a confined program.
pub fn is_confined() -> bool {
    false
}

pub fn confine(_: &mut Command, _: &Sandbox) -> Result<Meter> {
    bail!(LACK)
}

pub fn link(_: impl AsRef<Path>, _: impl AsRef<Path>) -> io::Result<()> {
    Err(io::Error::other(LACK))
}

pub enum Meter {}

impl Meter {
    pub fn overrun(&mut self, _: u32) -> Option<String> {
        match *self {}
    }
}

pub enum Turns {}

impl Turns {
    pub fn attach(_: &mut impl Read) -> io::Result<Self> {
        Err(io::Error::other(LACK))
    }

    pub fn begin(&mut self) {
        match *self {}
    }

    pub fn end(&mut self) {
        match *self {}
    }
}
