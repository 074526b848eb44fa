//! The kinds of thing that stand or lie on the ground.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prop {
    Oak,
    Birch,
    Maple,
    Cherry,
    Pine,
    SnowyPine,
    Palm,
    Boulder,
    SnowyBoulder,
    Spire,
    SnowySpire,
    Bush,
    Tuft,
    Flowers,
    Poppies,
    Mushrooms,
    Stone,
    Pebbles,
    Ripples,
    Shell,
    Drift,
    Reeds,
    Lilies,
    Wave,
    Sparkle,
    Reef,
    Boat,
    Cottage,
    Farmhouse,
    Well,
    Ruts,
    Fence,
    Wheat,
    Cabbages,
}

impl Prop {
    /// Every kind, each at the index of its discriminant.
    pub const ALL: [Self; 34] = {
        use Prop::*;
        [
            Oak,
            Birch,
            Maple,
            Cherry,
            Pine,
            SnowyPine,
            Palm,
            Boulder,
            SnowyBoulder,
            Spire,
            SnowySpire,
            Bush,
            Tuft,
            Flowers,
            Poppies,
            Mushrooms,
            Stone,
            Pebbles,
            Ripples,
            Shell,
            Drift,
            Reeds,
            Lilies,
            Wave,
            Sparkle,
            Reef,
            Boat,
            Cottage,
            Farmhouse,
            Well,
            Ruts,
            Fence,
            Wheat,
            Cabbages,
        ]
    };

    /// Whether a creature would have to go round it, and can be behind it.
    pub fn stands(self) -> bool {
        use Prop::*;
        !(self.is_afloat()
            || matches!(
                self,
                Tuft | Flowers | Poppies | Mushrooms | Pebbles | Ripples | Shell | Drift | Ruts
            ))
    }

    /// Whether it lies flat on water.
    pub fn is_afloat(self) -> bool {
        matches!(self, Self::Lilies | Self::Wave | Self::Sparkle | Self::Reef)
    }

    /// Whether it is lit evenly enough to be mirrored. Other props keep the sun on their left.
    pub fn may_be_mirrored(self) -> bool {
        use Prop::*;
        matches!(
            self,
            Tuft | Flowers | Poppies | Mushrooms | Ripples | Drift | Reeds | Lilies | Wave | Sparkle
        )
    }
}

/// One column of a prop, whose foot is in the cell that this describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slice {
    pub prop: Prop,
    /// Random bits that choose among its variants.
    pub variant: u16,
    pub column: u8,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_is_indexed_by_discriminant() {
        assert!(Prop::ALL.into_iter().map(|prop| prop as usize).eq(0..=Prop::Cabbages as usize));
    }
}
