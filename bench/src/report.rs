//! The table of figures, and the line of JSON that ends it.

pub enum Target {
    AtLeast(f64),
    AtMost(f64),
    /// The figure is only stated.
    Unset,
}

/// Something from outside that a figure needs. Its lack fails that figure, and the others still run.
#[derive(Debug)]
pub struct MissingInput(pub String);

impl std::fmt::Display for MissingInput {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "it needs {}", self.0)
    }
}

pub struct Report {
    only: Vec<String>,
    figures: serde_json::Map<String, serde_json::Value>,
    failed: Vec<String>,
}

impl Report {
    /// If `only` has any prefixes, other figures are skipped.
    pub fn new(only: &[String]) -> Self {
        println!("{:<24} {:>8}  {:<16} Measured", "Figure", "Value", "Target");
        Self { only: only.to_vec(), figures: serde_json::Map::new(), failed: Vec::new() }
    }

    /// Adds the value that `measure` gives, with its note on the quantities behind it.
    pub fn figure(
        &mut self,
        name: &str,
        target: Target,
        measure: impl FnOnce() -> anyhow::Result<(f64, String)>,
    ) -> anyhow::Result<()> {
        if !self.only.is_empty() && !self.only.iter().any(|prefix| name.starts_with(prefix)) {
            return Ok(());
        }
        let (value, note) = match measure() {
            Err(error) if error.is::<MissingInput>() => {
                println!("{name:<24} {:>8}  {:<16} {error:#}", "FAILED", "");
                self.failed.push(name.into());
                return Ok(());
            }
            measured => measured?,
        };
        let verdict = |met| if met { "met" } else { "MISSED" };
        let (goal, verdict) = match target {
            Target::AtLeast(least) => (format!(">= {least}"), verdict(value >= least)),
            Target::AtMost(most) => (format!("<= {most}"), verdict(value <= most)),
            Target::Unset => Default::default(),
        };
        println!("{name:<24} {value:>8.2}  {goal:<8} {verdict:<7} {note}");
        self.figures.insert(name.into(), ((value * 1000.0).round() / 1000.0).into());
        Ok(())
    }

    pub fn finish(self) -> anyhow::Result<()> {
        println!("{}", serde_json::Value::Object(self.figures));
        anyhow::ensure!(self.failed.is_empty(), "input is missing for {}", self.failed.join(", "));
        Ok(())
    }
}
