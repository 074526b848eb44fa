//! A message that stays in the banner until it is clicked away.

use eframe::egui::Color32;

use super::theme;

pub struct Notice {
    pub text: String,
    pub color: Color32,
}

impl Notice {
    pub fn error(text: String) -> Self {
        Self { text, color: theme::ERROR }
    }

    pub fn news(text: String) -> Self {
        Self { text, color: theme::SELECTED }
    }
}
