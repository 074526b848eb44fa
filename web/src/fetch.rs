//! A map's files from the server that the page came from.

use std::io;
use std::path::{Component, Path};

use js_sys::Uint8Array;
use tilewright::{Contents, Files};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::Response;

pub struct Server;

impl Files for Server {
    async fn read(&mut self, path: &Path) -> io::Result<Contents> {
        let window = web_sys::window().ok_or(io::ErrorKind::Unsupported)?;
        let response = JsFuture::from(window.fetch_with_str(&address(path))).await.map_err(failure)?;
        let response: Response = response.unchecked_into();
        match response.status() {
            200 => {
                let body =
                    JsFuture::from(response.array_buffer().map_err(failure)?).await.map_err(failure)?;
                Ok(Uint8Array::new(&body).to_vec().into())
            }
            404 => Err(io::ErrorKind::NotFound.into()),
            status => Err(io::Error::other(format!("the server answered {status}"))),
        }
    }
}

/// Each name is escaped, so a `#` or `?` is part of it and no path can lead to another server.
fn address(path: &Path) -> String {
    let escaped = |part: Component| match part {
        Component::RootDir => String::new(),
        name => js_sys::encode_uri_component(&name.as_os_str().to_string_lossy()).into(),
    };
    path.components().map(escaped).collect::<Vec<_>>().join("/")
}

fn failure(thrown: JsValue) -> io::Error {
    let message = thrown.dyn_ref::<js_sys::Error>().map(|error| String::from(error.message()));
    io::Error::other(message.unwrap_or_else(|| "the request failed".into()))
}
