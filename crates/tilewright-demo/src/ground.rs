//! The kinds of ground, each of which is one terrain.

/// In rising priority. Each step of height is followed by the patches that may lie on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ground {
    #[default]
    Abyss,
    DeepSea,
    Sea,
    Shelf,
    Shallows,
    Lagoon,
    Beach,
    Meadow,
    DryGrass,
    LushGrass,
    ForestFloor,
    Dirt,
    Hill,
    HillGrass,
    HillForest,
    Upland,
    UplandGrass,
    Scree,
    ScreeMoss,
    Rock,
    RockGravel,
    Crag,
    CragSnow,
    Snowfield,
    Glacier,
    Summit,
}

impl Ground {
    /// Every kind, each at the index of its discriminant.
    pub const ALL: [Self; 26] = {
        use Ground::*;
        [
            Abyss,
            DeepSea,
            Sea,
            Shelf,
            Shallows,
            Lagoon,
            Beach,
            Meadow,
            DryGrass,
            LushGrass,
            ForestFloor,
            Dirt,
            Hill,
            HillGrass,
            HillForest,
            Upland,
            UplandGrass,
            Scree,
            ScreeMoss,
            Rock,
            RockGravel,
            Crag,
            CragSnow,
            Snowfield,
            Glacier,
            Summit,
        ]
    };

    /// The steps of a mountain, from its foot up.
    pub const TERRACES: [Self; 9] = {
        use Ground::*;
        [Meadow, Hill, Upland, Scree, Rock, Crag, Snowfield, Glacier, Summit]
    };

    pub fn is_water(self) -> bool {
        self < Self::Beach
    }
}
