//! Lays one YAML text over the settings so far.

use std::collections::HashSet;

use super::fault::{Flaw, quote};
use super::values::Field;
use super::yaml::Node;
use super::{MAX_INLINE, MAX_SHARDS, MAX_WAIT_SECONDS, OtherBot, Reviewer, Rule, Settings, append, slug};

/// The upper end of counts that have no natural one.
const MAX_COUNT: u32 = 1_000_000_000;
/// Every workflow job is a check run of this App, ours too.
const ACTIONS_APP: u64 = 15368;

pub(super) fn apply(settings: &mut Settings, top: &Node) -> Result<(), Flaw> {
    for field in (Field { key: "settings".into(), node: top.clone() }).fields::<Settings>()? {
        match field.key.as_str() {
            "name" => settings.name = name(&field)?,
            "instructions" => append(&mut settings.instructions, &field.text()?),
            "ignore" => settings.ignore = field.globs()?,
            "approve" => settings.approve = field.flag()?,
            "rules" => {
                let rules = unique(&field, rule, |rule| &rule.id)?;
                let ids: HashSet<_> = rules.iter().map(|rule| rule.id.to_lowercase()).collect();
                settings.rules.retain(|rule| !ids.contains(&rule.id.to_lowercase()));
                settings.rules.extend(rules);
            }
            "reviewers" => settings.reviewers = unique(&field, reviewer, |reviewer| &reviewer.name)?,
            "guidelines" => settings.guidelines = field.each(Field::path)?,
            "discover_guidelines" => settings.discover_guidelines = field.flag()?,
            "min_confidence" => settings.min_confidence = field.choice("low, medium or high")?,
            "deep_lines" => settings.deep_lines = field.number(1..=MAX_COUNT as usize)?,
            "deep_files" => settings.deep_files = field.number(1..=MAX_COUNT as usize)?,
            "max_inline" => settings.max_inline = field.number(0..=MAX_INLINE)?,
            "other_bots" => settings.other_bots = unique(&field, other_bot, |bot| &bot.name)?,
            "wait_for_bots_seconds" => settings.wait_for_bots_seconds = field.number(0..=MAX_WAIT_SECONDS)?,
            "allowed_bots" => settings.allowed_bots = field.each(allowed_bot)?,
            "drafts" => settings.drafts = field.flag()?,
            "max_reviews" => settings.max_reviews = field.number(1..=MAX_COUNT)?,
            "max_shards" => settings.max_shards = field.number(1..=MAX_SHARDS)?,
            _ => return Err(unread(&field)),
        }
    }
    Ok(())
}

/// A field of the types that this file has no arm for is refused, never skipped.
fn unread(field: &Field) -> Flaw {
    field.flaw("cannot be set")
}

fn unique<T>(list: &Field, read: fn(&Field) -> Result<T, Flaw>, name: fn(&T) -> &String) -> Result<Vec<T>, Flaw> {
    let mut seen = HashSet::new();
    list.each(|entry| {
        let item = read(entry)?;
        match seen.insert(name(&item).to_lowercase()) {
            true => Ok(item),
            false => Err(entry.flaw(format!("has {} twice", quote(name(&item))))),
        }
    })
}

fn need(entry: &Field, present: bool, keys: &str) -> Result<(), Flaw> {
    if present { Ok(()) } else { Err(entry.flaw(format!("has an entry without {keys}"))) }
}

fn rule(entry: &Field) -> Result<Rule, Flaw> {
    let mut rule = Rule::default();
    for field in entry.fields::<Rule>()? {
        match field.key.as_str() {
            "id" => rule.id = label(&field)?,
            "text" => rule.text = field.text()?,
            "paths" => rule.paths = field.globs()?,
            "severity" => rule.severity = Some(field.choice("blocking, convention or nit")?),
            "file" => rule.file = Some(field.path()?),
            _ => return Err(unread(&field)),
        }
    }
    need(entry, !rule.id.is_empty(), "`id`")?;
    need(entry, !rule.text.is_empty() || rule.file.is_some(), "`text` or `file`")?;
    Ok(rule)
}

fn reviewer(entry: &Field) -> Result<Reviewer, Flaw> {
    let mut reviewer = Reviewer::default();
    for field in entry.fields::<Reviewer>()? {
        match field.key.as_str() {
            "name" => reviewer.name = label(&field)?,
            "paths" => reviewer.paths = field.globs()?,
            "instructions" => reviewer.instructions = field.text()?,
            "file" => reviewer.file = Some(field.path()?),
            _ => return Err(unread(&field)),
        }
    }
    need(entry, !reviewer.name.is_empty(), "`name`")?;
    need(entry, !reviewer.instructions.is_empty() || reviewer.file.is_some(), "`instructions` or `file`")?;
    Ok(reviewer)
}

fn other_bot(entry: &Field) -> Result<OtherBot, Flaw> {
    let mut bot = OtherBot::default();
    for field in entry.fields::<OtherBot>()? {
        match field.key.as_str() {
            "name" => bot.name = label(&field)?,
            "app_ids" => bot.app_ids = field.each(app_id)?,
            "logins" => bot.logins = field.each(|login| login.checked("one login an entry", is_login))?,
            "status" => bot.status = Some(field.checked("the context of a commit status", |text| !text.is_empty())?),
            _ => return Err(unread(&field)),
        }
    }
    need(entry, !bot.name.is_empty(), "`name`")?;
    let known = !bot.app_ids.is_empty() || !bot.logins.is_empty() || bot.status.is_some();
    need(entry, known, "`app_ids`, `logins` or `status`")?;
    Ok(bot)
}

fn app_id(field: &Field) -> Result<u64, Flaw> {
    match field.number(1..=u64::from(u32::MAX))? {
        ACTIONS_APP => Err(field.flaw("names GitHub Actions itself, so every job would count as a review bot")),
        id => Ok(id),
    }
}

/// The name goes into HTML comments, which `--` would end.
fn name(field: &Field) -> Result<String, Flaw> {
    let wanted = "1 to 40 of a-z, 0-9, `_` and `-`, starting with a letter or digit and without `--`";
    field.checked(wanted, |text| is_word(text, 40, "_-") && !text.contains("--") && text == text.to_lowercase())
}

fn label(field: &Field) -> Result<String, Flaw> {
    let wanted = "1 to 64 ASCII letters, digits, spaces and `_-./:`, starting with a letter or digit";
    field.checked(wanted, |text| is_word(text, 64, " _-./:"))
}

/// These are joined with commas for the model step.
fn allowed_bot(field: &Field) -> Result<String, Flaw> {
    field.checked("one login an entry, or `\"*\"`", |text| text == "*" || is_login(text))
}

fn is_login(text: &str) -> bool {
    is_word(&slug(text), 100, "_-.")
}

fn is_word(text: &str, most: usize, marks: &str) -> bool {
    text.len() <= most
        && text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
}
