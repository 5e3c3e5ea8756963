use crate::target::Target;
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
        ("GET", _) => match Target::parse(target) {
            Some(target) => serve(storage, &target),
            None => empty(404),
        },
        _ => empty(405),
    }
}

fn serve(storage: &Storage, target: &Target) -> Response {
    let mut response = respond(storage.read(&target.name));
    if target.download && response.status == 200 {
        response.headers.push(("Content-Disposition", "attachment"));
    }
    response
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
