//! Running programs as whole processes, and what they use.

use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::report::MissingInput;

/// The command, which lies beside this program.
pub fn tilewright() -> Result<PathBuf> {
    let path = std::env::current_exe()?.with_file_name(format!("tilewright{}", std::env::consts::EXE_SUFFIX));
    ensure!(path.exists(), MissingInput(format!("the command, built as {}", path.display())));
    Ok(path)
}

pub struct Usage {
    pub seconds: f64,
    /// Of resident memory.
    pub peak_mib: f64,
}

pub fn usage(command: &Command) -> Result<Usage> {
    let start = Instant::now();
    let kib = run_under(Command::new("time").arg("--format=\\n%M"), command)?;
    Ok(Usage { seconds: start.elapsed().as_secs_f64(), peak_mib: kib.parse::<f64>()? / 1024.0 })
}

/// The CPU time of all of its threads. Bash gives milliseconds, where GNU time gives only hundredths of a second.
pub fn cpu_seconds(command: &Command) -> Result<f64> {
    let script = r#"LC_NUMERIC=C TIMEFORMAT=$'\n%3U %3S'; time "$@""#;
    let times = run_under(Command::new("bash").args(["-c", script, "bash"]), command)?;
    times.split(' ').map(|seconds| Ok(seconds.parse::<f64>()?)).sum()
}

/// Gives the last line of standard error, where `timer` reports on `command`.
fn run_under(timer: &mut Command, command: &Command) -> Result<String> {
    timer.arg(command.get_program()).args(command.get_args());
    timer.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let output = timer
        .output()
        .with_context(|| MissingInput(format!("the program {}", timer.get_program().display())))?;
    let messages = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?}: {messages}");
    Ok(messages.lines().last().unwrap_or_default().into())
}
