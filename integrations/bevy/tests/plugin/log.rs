//! The log of all tests, since maps load on threads that they share.

use std::io::{self, Write};
use std::sync::{Mutex, Once};

use bevy::log::tracing_subscriber;

static LOG: Mutex<Vec<u8>> = Mutex::new(Vec::new());

struct LogWriter;

impl Write for LogWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        LOG.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn start() {
    static START: Once = Once::new();
    START.call_once(|| tracing_subscriber::fmt().with_writer(|| LogWriter).init());
}

pub fn text() -> String {
    String::from_utf8(LOG.lock().unwrap().clone()).unwrap()
}
