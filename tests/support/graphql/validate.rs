//! The checks that GitHub makes before it runs anything. They cover fields that no data would reach.

use std::collections::BTreeSet;

use graphql_parser::query::Type;
use serde_json::Value;

use super::document::{Document, Field, Literal, Selection, Selections, condition, directives};
use super::schema::{Argument, SCHEMA, type_name};

const MAX_PAGE: u64 = 100;
const MAX_NODES: u64 = 500_000;

type Checked = Result<(), String>;

struct Validator<'a> {
    document: &'a Document,
    used_variables: BTreeSet<&'a str>,
    used_fragments: BTreeSet<&'a str>,
    open_fragments: Vec<&'a str>,
    nodes: u64,
}

/// The first thing that is wrong with a document.
pub fn validate(document: &Document) -> Checked {
    let mut seen = Validator {
        document,
        used_variables: BTreeSet::new(),
        used_fragments: BTreeSet::new(),
        open_fragments: Vec::new(),
        nodes: 0,
    };
    seen.selections(document.root, &document.selections, 1)?;
    for variable in &document.declared {
        let (name, kind) = (variable.name.as_str(), &variable.var_type);
        require(seen.used_variables.contains(name), || format!("Variable ${name} is declared but not used"))?;
        let valid = fits(&document.variable(name), &type_name(kind), matches!(kind, Type::NonNullType(_)));
        require(valid, || format!("Variable ${name} of type {kind} was provided invalid value"))?;
    }
    for name in document.fragments.keys() {
        require(seen.used_fragments.contains(name.as_str()), || format!("Fragment {name} was defined, but not used"))?;
    }
    require(seen.nodes <= MAX_NODES, || {
        format!("This query requests up to {} possible nodes, over the limit", seen.nodes)
    })
}

fn require(holds: bool, complaint: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(complaint()) }
}

fn fits(value: &Value, kind: &str, required: bool) -> bool {
    match (value, kind, SCHEMA.inputs.get(kind)) {
        (Value::Null, ..) => !required,
        (Value::Object(given), _, Some(fields)) => {
            given.keys().all(|key| fields.iter().any(|field| field.name == *key))
                && fields.iter().all(|field| fits(&value[&field.name], &field.kind, field.required))
        }
        (_, _, Some(_)) => false,
        (_, "Int", _) => value.as_i64().is_some_and(|number| i32::try_from(number).is_ok()),
        (_, "Boolean", _) => value.is_boolean(),
        _ => value.is_string(),
    }
}

impl<'a> Validator<'a> {
    /// `fan_out` is how many objects the enclosing connections can ask this of.
    fn selections(&mut self, on: &str, selections: &'a Selections, fan_out: u64) -> Checked {
        for selection in &selections.items {
            for directive in directives(selection) {
                let name = directive.name.as_str();
                require(matches!(name, "include" | "skip"), || format!("Directive @{name} is not defined"))?;
                let flag = Argument { name: "if".into(), kind: "Boolean".into(), required: true };
                self.arguments(name, directive.arguments.iter().map(|(name, value)| (name, value)), &[flag])?;
            }
            match selection {
                Selection::Field(field) => self.field(on, field, fan_out)?,
                Selection::InlineFragment(it) => {
                    self.fragment(on, it.type_condition.as_ref().map_or(on, condition), &it.selection_set, fan_out)?;
                }
                Selection::FragmentSpread(spread) => {
                    let name = spread.fragment_name.as_str();
                    let it = self
                        .document
                        .fragments
                        .get(name)
                        .ok_or(format!("Fragment {name} was used, but not defined"))?;
                    require(!self.open_fragments.contains(&name), || {
                        format!("Fragment {name} contains an infinite loop")
                    })?;
                    self.used_fragments.insert(name);
                    self.open_fragments.push(name);
                    self.fragment(on, condition(&it.type_condition), &it.selection_set, fan_out)?;
                    self.open_fragments.pop();
                }
            }
        }
        Ok(())
    }

    fn fragment(&mut self, inside: &str, on: &str, selections: &'a Selections, fan_out: u64) -> Checked {
        let possible = SCHEMA.members(on).iter().any(|kind| SCHEMA.members(inside).contains(kind));
        require(possible, || format!("Fragment on {on} can't be spread inside {inside}"))?;
        self.selections(on, selections, fan_out)
    }

    fn field(&mut self, on: &str, field: &'a Field, mut fan_out: u64) -> Checked {
        let name = field.name.as_str();
        if name == "__typename" {
            return Ok(());
        }
        let known = SCHEMA.field(on, name).ok_or_else(|| format!("Field '{name}' doesn't exist on type '{on}'"))?;
        self.arguments(name, field.arguments.iter().map(|(name, value)| (name, value)), &known.arguments)?;
        let (kind, inner) = (&known.kind, &field.selection_set.items);
        let scalar = SCHEMA.members(kind).is_empty();
        require(scalar == inner.is_empty(), || {
            format!("Field '{name}' returns {kind}, which does not fit its selections")
        })?;
        let counts_only = inner.iter().all(|it| matches!(it, Selection::Field(it) if it.name == "totalCount"));
        if kind.ends_with("Connection") && !counts_only {
            let arguments = self.document.arguments(field);
            let size = arguments["first"].as_u64().xor(arguments["last"].as_u64());
            let size =
                size.ok_or_else(|| format!("You must provide a `first` or `last` value to paginate `{name}`."))?;
            require(size <= MAX_PAGE, || {
                format!("Requesting {size} records on `{name}` exceeds the limit of {MAX_PAGE}.")
            })?;
            fan_out = fan_out.saturating_mul(size);
            self.nodes = self.nodes.saturating_add(fan_out);
        }
        self.selections(kind, &field.selection_set, fan_out)
    }

    fn arguments(
        &mut self,
        of: &str,
        given: impl Iterator<Item = (&'a String, &'a Literal)>,
        known: &[Argument],
    ) -> Checked {
        let mut missing: Vec<_> = known.iter().filter(|it| it.required).map(|it| &it.name).collect();
        for (name, literal) in given {
            let argument = known.iter().find(|it| it.name == *name);
            let argument = argument.ok_or_else(|| format!("'{of}' doesn't accept argument '{name}'"))?;
            missing.retain(|other| *other != name);
            match (literal, SCHEMA.inputs.get(&argument.kind)) {
                (Literal::Variable(variable), _) => self.variable(variable, argument)?,
                (Literal::Object(fields), Some(known)) => self.arguments(name, fields.iter(), known)?,
                _ => {
                    let valid = fits(&self.document.value(literal), &argument.kind, argument.required);
                    require(valid, || format!("Argument '{name}' on '{of}' has an invalid value"))?;
                }
            }
        }
        require(missing.is_empty(), || format!("'{of}' is missing required arguments: {missing:?}"))
    }

    fn variable(&mut self, name: &'a str, argument: &Argument) -> Checked {
        let declared = self.document.declared.iter().find(|it| it.name == name);
        let declared = declared.ok_or_else(|| format!("Variable ${name} is used but not declared"))?;
        self.used_variables.insert(name);
        let never_null = matches!(declared.var_type, Type::NonNullType(_)) || declared.default_value.is_some();
        let matches = type_name(&declared.var_type) == argument.kind && (never_null || !argument.required);
        require(matches, || format!("Type mismatch on variable ${name} and argument {}", argument.name))
    }
}
