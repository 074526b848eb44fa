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
    Steppe,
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
    Ridge,
    RidgeGravel,
    Crag,
    CragSnow,
    Snowfield,
    Glacier,
    Summit,
}

impl Ground {
    /// Every kind, each at the index of its discriminant.
    pub const ALL: [Self; 29] = {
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
            Steppe,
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
            Ridge,
            RidgeGravel,
            Crag,
            CragSnow,
            Snowfield,
            Glacier,
            Summit,
        ]
    };

    /// The depths of water and the beach, from the bottom up.
    pub const SHORE: [Self; 7] = {
        use Ground::*;
        [Abyss, DeepSea, Sea, Shelf, Shallows, Lagoon, Beach]
    };

    /// The steps of a mountain, from its foot up.
    pub const TERRACES: [Self; 10] = {
        use Ground::*;
        [Meadow, Hill, Upland, Scree, Rock, Ridge, Crag, Snowfield, Glacier, Summit]
    };

    pub fn is_water(self) -> bool {
        self < Self::Beach
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_is_indexed_by_discriminant() {
        assert!(Ground::ALL.into_iter().map(|ground| ground as usize).eq(0..=Ground::Summit as usize));
    }
}
