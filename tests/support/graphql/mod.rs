//! A small GraphQL executor. Objects are JSON values that carry their `__typename`.

mod document;
mod mutations;
mod objects;
mod schema;
mod validate;

use serde_json::{Map, Value, json};

use super::reply::{NOT_ACCESSIBLE, Reply};
use super::traffic::FieldFault;
use super::world::{Access, World};
use document::{Document, Field, Selection, Selections, condition, directives};
use schema::SCHEMA;

/// The error of one field.
struct Failure {
    kind: String,
    message: String,
}

type Resolved = Result<Value, Failure>;

impl Failure {
    fn new(kind: &str, message: impl Into<String>) -> Self {
        Self { kind: kind.into(), message: message.into() }
    }
}

fn need(held: Access, needed: Access) -> Result<(), Failure> {
    if held >= needed { Ok(()) } else { Err(Failure::new("FORBIDDEN", NOT_ACCESSIBLE)) }
}

/// Whether a request's body holds a mutation.
pub(super) fn is_mutation(body: &Value) -> bool {
    body["query"].as_str().is_some_and(|text| text.contains("mutation"))
        && Document::parse(body).is_ok_and(|document| document.root == "Mutation")
}

/// Answers a GraphQL request whose token is good. An invalid document counts as unmodelled.
pub(super) fn answer(world: &mut World, body: &Value, failing: &[FieldFault]) -> Reply {
    let document = match Document::parse(body).and_then(|it| validate::validate(&it).map(|()| it)) {
        Ok(document) => document,
        Err(message) => return Reply::json(200, &json!({ "errors": [{ "message": message }] })).unmodelled(),
    };
    let mut run = Run { world, document: &document, failing, path: Vec::new(), errors: Vec::new() };
    let mut reply = json!({});
    reply["data"] = run.complete(json!({ "__typename": document.root }), &[&document.selections]);
    if !run.errors.is_empty() {
        reply["errors"] = run.errors.into();
    }
    Reply::json(200, &reply)
}

struct Run<'a> {
    world: &'a mut World,
    document: &'a Document,
    failing: &'a [FieldFault],
    path: Vec<Value>,
    errors: Vec<Value>,
}

/// The fields that share one key of the reply. The order is the document's.
type Groups<'a> = Vec<(&'a str, Vec<&'a Field>)>;

impl<'a> Run<'a> {
    /// Narrows a value to what the selections ask of it.
    fn complete(&mut self, value: Value, selections: &[&'a Selections]) -> Value {
        match value {
            Value::Array(items) => {
                let items = items.into_iter().enumerate();
                items.map(|(index, item)| self.at(index.into(), |run| run.complete(item, selections))).collect()
            }
            Value::Object(_) => {
                let kind = value["__typename"].as_str().expect("objects name their type");
                let mut groups = Groups::new();
                selections.iter().for_each(|selections| self.collect(kind, selections, &mut groups));
                let mut object = Map::new();
                for (key, fields) in groups {
                    object.insert(key.into(), self.at(key.into(), |run| run.field(kind, &value, &fields)));
                }
                object.into()
            }
            scalar => scalar,
        }
    }

    fn at(&mut self, step: Value, work: impl FnOnce(&mut Self) -> Value) -> Value {
        self.path.push(step);
        let value = work(self);
        self.path.pop();
        value
    }

    fn collect(&self, kind: &str, selections: &'a Selections, groups: &mut Groups<'a>) {
        let applies = |on| SCHEMA.members(condition(on)).iter().any(|member| member == kind);
        let wanted = |selection: &&Selection| {
            directives(selection).iter().all(|it| self.document.value(&it.arguments[0].1) == (it.name == "include"))
        };
        for selection in selections.items.iter().filter(wanted) {
            match selection {
                Selection::Field(field) => {
                    let key = field.alias.as_ref().unwrap_or(&field.name);
                    match groups.iter_mut().find(|group| group.0 == key) {
                        Some(group) => group.1.push(field),
                        None => groups.push((key, vec![field])),
                    }
                }
                Selection::InlineFragment(it) => {
                    if it.type_condition.as_ref().is_none_or(applies) {
                        self.collect(kind, &it.selection_set, groups);
                    }
                }
                Selection::FragmentSpread(spread) => {
                    let it = &self.document.fragments[&spread.fragment_name];
                    if applies(&it.type_condition) {
                        self.collect(kind, &it.selection_set, groups);
                    }
                }
            }
        }
    }

    fn field(&mut self, kind: &str, parent: &Value, fields: &[&'a Field]) -> Value {
        match self.resolve(kind, parent, fields[0]) {
            Ok(value) => self.complete(value, &fields.iter().map(|field| &field.selection_set).collect::<Vec<_>>()),
            Err(failure) => {
                self.errors.push(json!({ "type": failure.kind, "path": self.path, "message": failure.message }));
                Value::Null
            }
        }
    }

    fn resolve(&mut self, kind: &str, parent: &Value, field: &Field) -> Resolved {
        if let Some(fault) = self.failing.iter().find(|fault| fault.field == field.name) {
            let message = if fault.kind == "FORBIDDEN" { NOT_ACCESSIBLE } else { "Something went wrong" };
            return Err(Failure::new(&fault.kind, message));
        }
        let arguments = self.document.arguments(field);
        let value = match parent.get(&field.name) {
            Some(value) => value.clone(),
            None if kind == "Mutation" => mutations::run(self.world, &field.name, &arguments["input"])?,
            None => objects::resolve(self.world, kind, parent, &field.name, &arguments)?,
        };
        match (value, SCHEMA.field(kind, &field.name)) {
            (Value::Array(items), Some(field)) if field.kind.ends_with("Connection") => {
                page(&field.kind, items, &arguments)
            }
            (value, _) => Ok(value),
        }
    }
}

/// One page of a connection.
fn page(kind: &str, mut items: Vec<Value>, arguments: &Value) -> Resolved {
    let total = items.len();
    let cursor = |name: &str| {
        let index = |text: &str| text.strip_prefix("cursor:")?.parse::<usize>().ok();
        let invalid = || Failure::new("INVALID_CURSOR_ARGUMENTS", format!("`{name}` is not a valid cursor."));
        arguments[name].as_str().map(|text| index(text).ok_or_else(invalid)).transpose()
    };
    let size = |name: &str| arguments[name].as_u64().map_or(total, |size| size as usize);
    let end = cursor("before")?.map_or(total, |index| index.min(total));
    let start = cursor("after")?.map_or(0, |index| index.saturating_add(1).min(end));
    let end = end.min(start + size("first"));
    let start = start.max(end.saturating_sub(size("last")));
    let [first, last] = [start, end.saturating_sub(1)].map(|index| (start < end).then(|| format!("cursor:{index}")));
    let mut page = json!({
        "__typename": kind,
        "totalCount": total,
        "pageInfo": {
            "__typename": "PageInfo",
            "hasPreviousPage": start > 0,
            "hasNextPage": end < total,
            "startCursor": first,
            "endCursor": last,
        },
    });
    page["nodes"] = items.drain(start..end).collect();
    Ok(page)
}
