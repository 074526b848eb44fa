//! A contender's process, as the suite drives it.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;

use crate::protocol::{Kind, Request, Setup};

pub const FLAG: &str = "--contender";

pub struct Process {
    pub kind: Kind,
    pub first_frame_ms: f64,
    child: Child,
    requests: ChildStdin,
    answers: Lines<BufReader<ChildStdout>>,
}

impl Process {
    /// Waits for the first complete frame, so that no two contenders ever work at once.
    pub fn start(setup: &Setup) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(FLAG).arg(serde_json::to_string(setup)?);
        // Otherwise only the first run on a machine would pay for compiling its pipelines.
        command.env("MESA_SHADER_CACHE_DISABLE", "true");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (requests, answers) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
        let answers = BufReader::new(answers).lines();
        let mut process = Self { kind: setup.kind, first_frame_ms: 0.0, child, requests, answers };
        process.first_frame_ms = process.answer()?;
        Ok(process)
    }

    pub fn ask<T: DeserializeOwned>(&mut self, request: &Request) -> Result<T> {
        writeln!(self.requests, "{}", serde_json::to_string(request)?)?;
        self.answer().with_context(|| format!("at {request:?}"))
    }

    fn answer<T: DeserializeOwned>(&mut self) -> Result<T> {
        let line = self.answers.next().with_context(|| format!("{:?} ended", self.kind))??;
        Ok(serde_json::from_str(&line)?)
    }

    pub fn picture(&mut self) -> Result<image::RgbImage> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("frame.png");
        self.ask::<()>(&Request::Save(path.clone()))?;
        Ok(image::open(path)?.into_rgb8())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
