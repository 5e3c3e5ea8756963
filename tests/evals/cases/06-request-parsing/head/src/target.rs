use std::path::{Component, Path};

#[derive(Debug, PartialEq)]
pub struct Target {
    pub name: String,
    pub download: bool,
}

impl Target {
    pub fn parse(raw: &str) -> Option<Self> {
        let (path, query) = raw.split_once('?').unwrap_or((raw, ""));
        let name = decode(path.trim_start_matches('/'))?;
        let plain = Path::new(&name)
            .components()
            .all(|part| matches!(part, Component::Normal(_)));
        let download = query.split('&').any(|pair| pair == "download");
        (plain && !name.contains('\0')).then_some(Self { name, download })
    }
}

fn decode(text: &str) -> Option<String> {
    let mut out = Vec::with_capacity(text.len());
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        if byte == b'%' {
            let high = char::from(bytes.next()?).to_digit(16)?;
            let low = char::from(bytes.next()?).to_digit(16)?;
            out.push((high * 16 + low) as u8);
        } else {
            out.push(byte);
        }
    }
    String::from_utf8(out).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_names() {
        let target = Target::parse("/docs/price%20list.pdf?download").unwrap();
        assert_eq!(target.name, "docs/price list.pdf");
        assert!(target.download);
    }

    #[test]
    fn refuses_odd_targets() {
        for raw in ["/../x", "/%2e%2e/x", "/%2fx", "/a%00", "/a%2"] {
            assert_eq!(Target::parse(raw), None, "{raw}");
        }
    }
}
