use crate::{archive, Storage};
use std::io;

pub struct Response {
    pub status: u16,
    pub headers: Vec<(&'static str, &'static str)>,
    pub body: Vec<u8>,
}

pub fn handle(storage: &Storage, method: &str, target: &str, body: &str) -> Response {
    match (method, target) {
        ("POST", "/bundle") => respond(archive::bundle(storage, body)),
        ("GET", _) => {
            let path = target.split('?').next().unwrap_or_default();
            respond(storage.read(path.trim_start_matches('/')))
        }
        _ => empty(405),
    }
}

fn respond(result: io::Result<Vec<u8>>) -> Response {
    match result {
        Ok(body) => Response { body, ..empty(200) },
        Err(error) if error.kind() == io::ErrorKind::NotFound => empty(404),
        Err(_) => empty(500),
    }
}

fn empty(status: u16) -> Response {
    Response {
        status,
        headers: Vec::new(),
        body: Vec::new(),
    }
}
