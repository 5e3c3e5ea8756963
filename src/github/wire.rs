//! Shapes that many of GitHub's replies share.

use serde::Deserialize;

use crate::pull::Actor;

#[derive(Deserialize)]
pub struct InRepository<T> {
    pub repository: T,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct InPull<T> {
    pub pull_request: T,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct PageInfo {
    pub has_next_page: bool,
    pub start_cursor: Option<String>,
    pub end_cursor: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Connection<T> {
    /// A node that the token may not see is null.
    nodes: Vec<Option<T>>,
    #[serde(default)]
    pub total_count: usize,
    #[serde(default)]
    pub page_info: PageInfo,
}

impl<T> Connection<T> {
    pub fn take(&mut self) -> impl DoubleEndedIterator<Item = T> + use<T> {
        std::mem::take(&mut self.nodes).into_iter().flatten()
    }
}

#[derive(Deserialize)]
pub struct Named {
    pub name: String,
}

#[derive(Deserialize)]
pub struct Account {
    #[serde(rename = "__typename")]
    kind: Option<String>,
    login: String,
    #[serde(rename = "databaseId")]
    id: Option<u64>,
}

/// GraphQL spells a bot's login without its suffix in some fields, and with it in others.
pub fn actor(account: Option<Account>) -> Actor {
    account.map_or_else(Actor::default, |Account { kind, login, id }| {
        let bare_bot = kind.as_deref() == Some("Bot") && !login.ends_with("[bot]");
        Actor { login: if bare_bot { format!("{login}[bot]") } else { login }, id }
    })
}

/// Makes a batch from a document whose lines with a name such as `each0` are patterns.
/// Item `i` of kind `each` gets those lines with `each{i}`. Values travel as variables, never as query text.
pub fn batch(document: &str, patterns: &[&str], kinds: &[&str]) -> String {
    let expand = |line: &str| match patterns.iter().find(|kind| line.contains(&format!("{kind}0"))) {
        None => vec![line.to_owned()],
        Some(pattern) => {
            let items = kinds.iter().enumerate().filter(|(_, kind)| *kind == pattern);
            items.map(|(index, _)| line.replace(&format!("{pattern}0"), &format!("{pattern}{index}"))).collect()
        }
    };
    document.lines().filter(|line| !line.starts_with('#')).flat_map(expand).collect::<Vec<_>>().join("\n")
}
