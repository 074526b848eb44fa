//! Components for the classes of objects, tiles, layers and levels.
//!
//! `entities` and `tiles` give layers and tiles their entities, `instance` gives an entity its components, `assign`
//! converts each property, and `tiled_types` describes the components to Tiled.

mod assign;
mod blank;
mod entities;
mod instance;
mod tiled_types;
mod tiles;

use std::path::Path;
use std::sync::Arc;

use bevy::ecs::component::Mutable;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::reflect::GetTypeRegistration;

pub use self::entities::TilemapLayer;
pub(crate) use self::entities::{ClassEntities, follow_maps};
pub(crate) use self::instance::{Instance, follow_references, remove_components};
pub use self::tiles::TilemapTile;

/// Gives an `App` components for the classes in its maps.
pub trait RegisterClass: sealed::Sealed {
    /// Gives a `T` to each object, tile, layer and level of exactly this class. A class may have several components.
    ///
    /// It starts as its default, and each property goes into the field of its name, ignoring case and underscores. A
    /// component with no named fields, such as `Health(u32)`, takes the property that is named as its type. A property
    /// that does not fit is logged, and its field keeps the default.
    ///
    /// | Property | Field |
    /// | --- | --- |
    /// | Bool, int, float | `bool`, any integer that holds it, `f32`, `f64` |
    /// | String, file | `String`, `PathBuf` |
    /// | Colour | `Color` |
    /// | Enum | An enum with no data, or for flags a `Vec` of it |
    /// | Class | A struct. Inside a `Vec` or an `Option`, its default counts only with `#[reflect(Default)]`. |
    /// | List | A `Vec` or an array |
    /// | Reference | `Option<Entity>`, which is `None` while the object has no entity, as in a level that is not shown |
    /// | LDtk's point, tile | `IVec2` in cells, `URect` in its tileset's pixels |
    /// | Unset | Any `Option` |
    fn register_class<T>(&mut self, class: impl Into<String>) -> &mut Self
    where
        T: Component<Mutability = Mutable> + Reflect + GetTypeRegistration + Default;

    /// Writes the classes registered so far, with their defaults and enums, into a `.tiled-project` file, or makes
    /// one. All else in it stays. Tiled sees them when it next opens the project.
    ///
    /// # Errors
    /// If the file cannot be read as a project, or cannot be written. It is then left as it was.
    fn export_tiled_types(&mut self, project: impl AsRef<Path>) -> Result<&mut Self>;
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for bevy::app::App {}
}

impl RegisterClass for App {
    fn register_class<T>(&mut self, class: impl Into<String>) -> &mut Self
    where
        T: Component<Mutability = Mutable> + Reflect + GetTypeRegistration + Default,
    {
        let component = ClassComponent {
            new: || Box::new(T::default()),
            fill: |entity, fill| match entity.get_mut::<T>() {
                Some(mut component) => fill(component.as_partial_reflect_mut()),
                None => {
                    let mut component = T::default();
                    fill(component.as_partial_reflect_mut());
                    entity.insert(component);
                }
            },
            is_on: |entity| entity.contains::<T>(),
            remove: |entity| _ = entity.remove::<T>(),
        };
        let mut classes = self.register_type::<T>().world_mut().get_resource_or_init::<Classes>();
        Arc::make_mut(&mut classes.0).entry(class.into()).or_default().push(component);
        self
    }

    fn export_tiled_types(&mut self, project: impl AsRef<Path>) -> Result<&mut Self> {
        let (path, classes) = (project.as_ref(), self.world_mut().get_resource_or_init::<Classes>().clone());
        let registry = self.world().resource::<AppTypeRegistry>().clone();
        match tiled_types::export(&classes, &registry.read(), path) {
            Ok(()) => Ok(self),
            Err(cause) => Err(format!("{}: {cause}", path.display()).into()),
        }
    }
}

/// The components of each class.
#[derive(Resource, Clone, Default)]
pub(crate) struct Classes(Arc<HashMap<String, Vec<ClassComponent>>>);

impl Classes {
    pub fn has(&self, class: &str) -> bool {
        self.0.contains_key(class)
    }

    fn components<'a>(&'a self, classes: &'a [String]) -> impl Iterator<Item = &'a ClassComponent> {
        classes.iter().filter_map(|class| self.0.get(class)).flatten()
    }
}

type Fill<'a> = &'a mut dyn FnMut(&mut dyn PartialReflect);

/// A component's type, erased.
#[derive(Clone)]
struct ClassComponent {
    new: fn() -> Box<dyn PartialReflect>,
    /// Changes the entity's component, or else its default, which is then inserted.
    fill: fn(&mut EntityWorldMut, Fill),
    is_on: fn(&EntityWorldMut) -> bool,
    remove: fn(&mut EntityWorldMut),
}
