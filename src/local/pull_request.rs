//! A pull request by its number. It is only read.

use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use reqwest::Url;
use secrecy::SecretString;
use tokio::join;

use super::change::{Change, Origin};
use super::git::Git;
use crate::action::env::Env;
use crate::context::ci::OwnJob;
use crate::context::depth::DEEP_LABEL;
use crate::github::{GitHub, Network, Patience, Repository};
use crate::phases::base::Supplied;
use crate::phases::gather::{self, Gathered};

const GITHUB: &str = "github.com";
/// The variables that may hold a token for github.com.
pub const TOKEN_VARIABLES: [&str; 2] = ["GH_TOKEN", "GITHUB_TOKEN"];

/// The host and the `owner/name` in a remote's URL.
fn address(url: &str) -> Option<(String, String)> {
    let url = if url.contains("://") { url.to_owned() } else { format!("ssh://{}", url.replacen(':', "/", 1)) };
    let url = Url::parse(&url).ok()?;
    let name = url.path().trim_matches('/').trim_end_matches(".git");
    let host = url.host_str()?.to_lowercase();
    let host = if host == "ssh.github.com" { GITHUB.to_owned() } else { host };
    (name.split('/').count() == 2).then(|| (host, name.to_owned()))
}

/// In a fork's clone, the pull requests are those of `upstream`.
fn remote(git: &Git) -> Result<(&'static str, String)> {
    let with_url = |name| Some((name, git.text(&["remote", "get-url", name]).ok()?));
    ["upstream", "origin"].into_iter().find_map(with_url).context("`--pr` needs a remote named origin or upstream")
}

/// Where the API is, and the token that the variables hold for it. A token for github.com goes to no host that
/// only a remote names.
fn endpoint<'e>(url: &str, env: &'e Env) -> Result<(String, Repository, Option<&'e str>)> {
    let (host, name) = address(url).unwrap_or((GITHUB.to_owned(), String::new()));
    let name = env.get("GITHUB_REPOSITORY").unwrap_or(&name);
    ensure!(!name.is_empty(), "the remote's URL names no repository on GitHub: set GITHUB_REPOSITORY to owner/name");
    let usual = TOKEN_VARIABLES.iter().find_map(|name| env.get(name));
    let (api, token) = match env.get("GITHUB_API_URL") {
        Some(api) => (api.to_owned(), usual),
        None if host == GITHUB => (String::new(), usual),
        None => {
            let token = env.get("GH_ENTERPRISE_TOKEN").filter(|_| env.get("GH_HOST") == Some(&host));
            (format!("https://{host}/api/v3"), token)
        }
    };
    let graphql = env.get("GITHUB_GRAPHQL_URL").unwrap_or_default();
    let variables = [("GITHUB_REPOSITORY", name), ("GITHUB_API_URL", &api), ("GITHUB_GRAPHQL_URL", graphql)];
    let as_in_a_job: Env = variables.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
    Ok((host, as_in_a_job.repository()?, token))
}

fn token_of_gh(host: &str) -> Result<SecretString> {
    let mut gh = Command::new("gh");
    // gh would answer with these for any host.
    gh.env_remove("GH_ENTERPRISE_TOKEN").env_remove("GITHUB_ENTERPRISE_TOKEN");
    match gh.args(["auth", "token", "--hostname", host]).output() {
        Ok(output) if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).trim().into()),
        _ if host == GITHUB => bail!("`--pr` needs a token: set GH_TOKEN or GITHUB_TOKEN, or run `gh auth login`"),
        _ => bail!("`--pr` needs a token for {host}: set GH_HOST and GH_ENTERPRISE_TOKEN, or run `gh auth login`"),
    }
}

/// Makes sure that `git` has the commit. No ref is written, and the objects go to its temporary store.
fn fetch(git: &Git, remote: &str, number: u64, head: &str) -> Result<bool> {
    let has_it = || Ok(git.commits(&[head])?.iter().any(Option::is_some));
    if has_it()? {
        return Ok(true);
    }
    let options = "-c maintenance.auto=false -c fetch.writeCommitGraph=false fetch --quiet --no-tags --no-prune \
        --no-write-fetch-head --no-recurse-submodules --refmap=";
    let name = format!("refs/pull/{number}/head");
    git.text(&options.split(' ').chain([remote, &name]).collect::<Vec<_>>())?;
    has_it()
}

/// Reads it as `prepare` does.
pub async fn read(git: &Git, number: u64, config: Option<&str>, env: &Env) -> Result<Change> {
    let (remote, url) = remote(git)?;
    let (host, repository, token) = endpoint(&url, env)?;
    let name = format!("{}/{}#{number}", repository.owner, repository.name);
    let token = token.map_or_else(|| token_of_gh(&host), |token| Ok(token.trim().into()))?;
    let github = GitHub::new(Network::new(Patience::default())?, repository, token);

    let gathered = async {
        let opened = gather::open(&github, number, None).await?;
        let (settings, broken) = opened.settings(config)?;
        opened.gather(&github, settings, broken).await
    };
    let no_job = OwnJob::default();
    let (gathered, (story, missing)) = join!(gathered, gather::story(&github, number, &no_job));
    let moved = || format!("{name} got a new commit while it was read: try again");
    let Gathered { pull, settings, brief, diff, own_findings, mut warnings, briefed: complete, .. } =
        gathered.context(name.clone())?.with_context(moved)?;
    ensure!(fetch(git, remote, number, &pull.head)?, moved());
    warnings.extend(missing);
    Ok(Change {
        name,
        origin: Origin::PullRequest,
        deep: pull.labels.iter().any(|label| label.eq_ignore_ascii_case(DEEP_LABEL)),
        head: pull.head,
        title: pull.title,
        description: pull.body,
        story,
        diff,
        settings,
        supplied: Supplied { brief, own_findings, warnings, complete },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_a_remote_gives_the_repository() {
        for url in [
            "https://github.com/acme/widgets",
            "https://user:secret@GitHub.com/acme/widgets.git/",
            "git@github.com:acme/widgets.git",
            "ssh://git@ssh.github.com:443/acme/widgets.git",
        ] {
            assert_eq!(address(url), Some((GITHUB.into(), "acme/widgets".into())), "{url}");
        }
        assert_eq!(address("/srv/widgets.git"), None);
    }

    #[test]
    fn a_token_goes_only_to_the_host_that_it_is_for() {
        let variables = [("GH_TOKEN", "public"), ("GH_ENTERPRISE_TOKEN", "inner"), ("GH_HOST", "git.example")];
        let env: Env = variables.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        let of = |host: &str| endpoint(&format!("git@{host}:a/b"), &env).map(|(_, to, token)| (to.graphql, token));
        assert_eq!(of("github.com").unwrap(), ("https://api.github.com/graphql".parse().unwrap(), Some("public")));
        assert_eq!(of("git.example").unwrap(), ("https://git.example/api/graphql".parse().unwrap(), Some("inner")));
        assert_eq!(of("other.example").unwrap().1, None);
    }
}
