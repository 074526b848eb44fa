//! The table of figures, and the line of JSON that ends it.

pub enum Target {
    AtLeast(f64),
    AtMost(f64),
}

pub struct Report {
    only: Vec<String>,
    figures: serde_json::Map<String, serde_json::Value>,
}

impl Report {
    /// If `only` has any prefixes, other figures are skipped.
    pub fn new(only: &[String]) -> Self {
        println!("{:<24} {:>8}  {:<16} Measured", "Figure", "Value", "Target");
        Self { only: only.to_vec(), figures: serde_json::Map::new() }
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
        let (value, note) = measure()?;
        let (goal, met) = match target {
            Target::AtLeast(least) => (format!(">= {least}"), value >= least),
            Target::AtMost(most) => (format!("<= {most}"), value <= most),
        };
        println!("{name:<24} {value:>8.2}  {goal:<8} {:<7} {note}", if met { "met" } else { "MISSED" });
        self.figures.insert(name.into(), ((value * 1000.0).round() / 1000.0).into());
        Ok(())
    }

    pub fn finish(self) {
        println!("{}", serde_json::Value::Object(self.figures));
    }
}
