//! The kinds of creature.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Species {
    Sheep,
    Deer,
    Fox,
    Goat,
    Crab,
    Duck,
    Hen,
    Villager,
}

impl Species {
    /// Every kind, each at the index of its discriminant.
    pub const ALL: [Self; 8] =
        [Self::Sheep, Self::Deer, Self::Fox, Self::Goat, Self::Crab, Self::Duck, Self::Hen, Self::Villager];

    /// The time that it takes to cross a cell.
    pub fn seconds_per_cell(self) -> f64 {
        match self {
            Self::Fox => 0.55,
            Self::Deer | Self::Villager => 0.8,
            Self::Goat | Self::Crab | Self::Hen => 1.2,
            Self::Sheep | Self::Duck => 1.8,
        }
    }
}
