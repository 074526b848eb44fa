//! CPU time, without that of the driver's threads: a software adapter does the GPU's work on them, and keeps the
//! app waiting inside its update. `submit` runs on Bevy's threads, and is counted.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

/// As the kernel cuts them, to 15 bytes.
const BEVY_THREADS: [&str; 3] = ["Compute Task", "Async Compute", "IO Task"];

pub struct CpuClock {
    drivers: HashSet<PathBuf>,
    /// In nanoseconds.
    lap_start: f64,
}

impl CpuClock {
    /// Call it once the device is made, and before the first frame, in which our renderer may start threads.
    pub fn new() -> Result<Self> {
        let mut drivers = HashSet::new();
        for thread in threads()? {
            let name = fs::read_to_string(thread.join("comm"))?;
            let is_main = thread.ends_with(std::process::id().to_string());
            if !is_main && !BEVY_THREADS.iter().any(|pool| name.starts_with(pool)) {
                drivers.insert(thread);
            }
        }
        Ok(Self { drivers, lap_start: 0.0 })
    }

    /// The milliseconds that all other threads have run for since the last call.
    pub fn lap(&mut self) -> Result<f64> {
        let now = self.nanoseconds()?;
        Ok((now - std::mem::replace(&mut self.lap_start, now)) / 1e6)
    }

    fn nanoseconds(&self) -> Result<f64> {
        // The kernel brings a thread's count up to date when it stops running.
        std::thread::sleep(Duration::from_millis(2));
        let of_thread = |thread: PathBuf| {
            let counts = fs::read_to_string(thread.join("schedstat"))?;
            Ok(counts.split(' ').next().unwrap_or_default().parse::<f64>()?)
        };
        threads()?.into_iter().filter(|thread| !self.drivers.contains(thread)).map(of_thread).sum()
    }
}

fn threads() -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir("/proc/self/task").context("CPU time is measured only on Linux")?;
    entries.map(|entry| Ok(entry?.path())).collect()
}
