//! A contender's process, as the suite drives it: a line of JSON goes in, and a number comes out.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

pub const FLAG: &str = "--contender";

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Kind {
    Empty,
    Ours,
    /// With the side of a chunk, in cells.
    TilemapChunk(u32),
    EcsTilemap(u32),
    OurSprites,
    BevySprites,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Shows this many cells of the ground at 1:1. Gives the milliseconds to the first complete frame.
    Build([u32; 2]),
    /// Fits the whole map on the screen, or goes back to 1:1.
    Zoom {
        whole: bool,
    },
    /// Gives the milliseconds of a frame, with the wait for the GPU.
    Pan,
    /// Gives the CPU time of a frame with scattered edits, in milliseconds.
    Edit,
    /// As `Edit`, with no edits.
    Step,
    /// Gives the peak of resident memory, in megabytes.
    Memory,
    Save(PathBuf),
}

pub struct Process {
    kind: Kind,
    child: Child,
    requests: ChildStdin,
    answers: Lines<BufReader<ChildStdout>>,
}

impl Process {
    pub fn start(world: &Path, kind: Kind) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(FLAG).arg(world).arg(serde_json::to_string(&kind)?);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (requests, answers) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
        Ok(Self { kind, child, requests, answers: BufReader::new(answers).lines() })
    }

    pub fn ask(&mut self, request: &Request) -> Result<f64> {
        writeln!(self.requests, "{}", serde_json::to_string(request)?)?;
        Ok(self.answers.next().with_context(|| format!("{:?} ended at {request:?}", self.kind))??.parse()?)
    }

    pub fn picture(&mut self) -> Result<image::RgbImage> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("frame.png");
        self.ask(&Request::Save(path.clone()))?;
        Ok(image::open(path)?.into_rgb8())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
