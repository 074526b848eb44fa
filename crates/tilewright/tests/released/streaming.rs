//! Generators and streaming.

use std::fmt::Debug;
use std::hash::Hash;

use tilewright::{
    Camera, Cell, CellRect, CellValue, Error, Generator, GeneratorId, Interest, LayerId, Map, Samples,
    StreamEvent, StreamOptions, Streamer, Value,
};

use crate::AutoTraits;

fn generator() {
    struct Own;

    impl Generator for Own {
        fn generate(&self, _: &mut Samples) -> Result<(), Error> {
            Ok(())
        }
    }

    fn boxed(it: impl Generator) -> Box<dyn Generator> {
        Box::new(it)
    }
    fn supertraits(it: impl Generator) -> impl Send + Sync + 'static {
        it
    }
    fn closure(it: impl Fn(&mut Samples) -> Result<(), Error> + Send + Sync + 'static) -> impl Generator {
        it
    }
}

fn generator_id() {
    implements!(GeneratorId: Clone + Debug + Eq + Hash + AutoTraits);
    let _: fn(&str, u32, u64) -> GeneratorId = GeneratorId::new;
    let _: fn(&GeneratorId) -> &str = GeneratorId::name;
    let _: fn(&GeneratorId) -> u32 = GeneratorId::version;
    let _: fn(&GeneratorId) -> u64 = GeneratorId::seed;
}

fn samples() {
    implements!(Samples: Debug + Send + Sync + Unpin);
    let _: fn(&Samples) -> Cell = Samples::origin;
    let _: fn(&Samples) -> [u32; 2] = Samples::size;
    let _: fn(&Samples) -> u32 = Samples::step;
    let _: fn(&Samples, u32, u32) -> Cell = Samples::cell;

    fn fill_with<V: Into<Value>>(
        it: &mut Samples,
        layer: LayerId,
        value_at: impl FnMut(Cell) -> V,
    ) -> Result<(), Error> {
        Samples::fill_with::<V>(it, layer, value_at)
    }
    fn write<T: CellValue>(it: &mut Samples, layer: LayerId, values: &[T]) -> Result<(), Error> {
        Samples::write::<T>(it, layer, values)
    }
}

fn interest() {
    implements!(Interest: Copy + Debug + Eq + AutoTraits);
    let _: fn(Cell, u32) -> Interest = Interest::around;
    let _: fn(CellRect) -> Interest = Interest::rect;
    let _: fn(&Map, &Camera) -> Vec<Interest> = Interest::view;
    let _: fn(Interest) -> Interest = Interest::without_margin;
}

fn streamer() {
    implements!(Streamer: Debug + Default + Send + Sync + Unpin);
    let _: fn(StreamOptions) -> Streamer = Streamer::new;
    let _: fn(&mut Streamer, &mut Map, &[Interest]) -> Vec<StreamEvent> = Streamer::update;
    let _: fn(&mut Streamer, &mut Map, &[Interest]) -> Vec<StreamEvent> = Streamer::wait;
    let _: fn(&Streamer) -> bool = Streamer::is_loading;
    let _: fn(&mut Streamer, CellRect) = Streamer::pin;
    let _: fn(&mut Streamer, CellRect) -> bool = Streamer::unpin;
}

fn stream_options() {
    implements!(StreamOptions: Clone + Debug + Default + Eq + AutoTraits);
    let _: fn(StreamOptions, usize) -> StreamOptions = StreamOptions::threads;
    let _: fn(StreamOptions, usize) -> StreamOptions = StreamOptions::loads_per_update;
    let _: fn(StreamOptions, u32) -> StreamOptions = StreamOptions::unload_margin;
}

fn stream_event() {
    implements!(StreamEvent: Clone + Debug + Eq + AutoTraits);
    let _: fn(CellRect) -> StreamEvent = StreamEvent::Loaded;
    let _: fn(CellRect) -> StreamEvent = StreamEvent::Unloaded;
    let _: fn(StreamEvent) -> Option<(CellRect, String)> = |it| match it {
        StreamEvent::Failed { rect, message, .. } => Some((rect, message)),
        _ => None,
    };
}
