//! The shape of a shell command, without its words.

use serde::de::IntoDeserializer;
use serde::de::value::Error;
use serde::{Deserialize, Serialize};

/// The labels that a Bash call can get.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Program {
    Awk,
    Cargo,
    Cat,
    Cd,
    #[serde(alias = "wget")]
    Curl,
    Echo,
    Find,
    Gh,
    Git,
    #[serde(rename = "git diff")]
    GitDiff,
    #[serde(rename = "git log")]
    GitLog,
    #[serde(rename = "git show")]
    GitShow,
    Go,
    Grep,
    Head,
    Jq,
    Ls,
    Make,
    Nl,
    Node,
    #[serde(alias = "npx", alias = "pnpm", alias = "yarn")]
    Npm,
    #[serde(alias = "python3", alias = "pytest")]
    Python,
    Rg,
    Sed,
    Tail,
    Wc,
    Other,
}

/// All that is kept of a command.
#[derive(Debug, PartialEq)]
pub struct Command {
    pub program: Program,
    pub compound: bool,
    pub has_subst: bool,
}

impl Command {
    /// Describes a command line. Codex wraps each in `bash -lc`, which is looked through.
    pub fn of(raw: &str) -> Self {
        let script = match &words(raw)[..] {
            [shell, flag, script] if shell.ends_with("sh") && ["-c", "-lc"].contains(&flag.as_str()) => script.clone(),
            _ => raw.to_owned(),
        };
        let words = words(&script);
        let label = |name: &str| Program::deserialize(IntoDeserializer::<Error>::into_deserializer(name)).ok();
        let program = words.get(..2).and_then(|pair| label(&pair.join(" "))).or_else(|| label(words.first()?));
        Self {
            program: program.unwrap_or(Program::Other),
            compound: is_compound(script.trim()),
            has_subst: ["$(", "`", "<(", ">("].iter().any(|opener| raw.contains(opener)),
        }
    }
}

/// The program without its folder, and two arguments. Assignments before it are left out.
fn words(command: &str) -> Vec<String> {
    let mut words: Vec<_> = shlex::Shlex::new(command).skip_while(|word| word.contains('=')).take(3).collect();
    if let Some(program) = words.first_mut() {
        program.drain(..program.rfind('/').map_or(0, |slash| slash + 1));
    }
    words
}

fn is_compound(command: &str) -> bool {
    let mut quote = None;
    let mut chars = command.chars().peekable();
    while let Some(c) = chars.next() {
        match (quote, c) {
            (None | Some('"'), '\\') => _ = chars.next(),
            (Some(open), _) if c == open => quote = None,
            (None, '"' | '\'') => quote = Some(c),
            // `2>&1` and `&>` only redirect.
            (None, '>' | '<') => _ = chars.next_if_eq(&'&'),
            (None, '&') if chars.peek() == Some(&'>') => {}
            (None, '|' | ';' | '&' | '\n') => return true,
            _ => {}
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_labelled_and_flagged() {
        for (raw, program, compound, has_subst) in [
            ("git log -3 2>&1", Program::GitLog, false, false),
            ("git push; ls", Program::Git, true, false),
            (r#"LANG=C /usr/bin/rg "a|b\";" 'c;d'"#, Program::Rg, false, false),
            ("echo '$(id)'", Program::Echo, false, true),
            ("/bin/bash -lc 'nl a.py | head'", Program::Nl, true, false),
            ("deploy `cat key`\nls", Program::Other, true, true),
            ("'unclosed", Program::Other, false, false),
        ] {
            assert_eq!(Command::of(raw), Command { program, compound, has_subst }, "{raw}");
        }
    }
}
