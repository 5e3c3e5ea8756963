//! A parsed request: its operation, fragments and variables.

use std::collections::HashMap;

use graphql_parser::query::{self as ast, Definition, OperationDefinition};
use serde_json::{Map, Value, json};

pub type Selections = ast::SelectionSet<'static, String>;
pub type Selection = ast::Selection<'static, String>;
pub type Field = ast::Field<'static, String>;
pub type Literal = ast::Value<'static, String>;
pub type Directive = ast::Directive<'static, String>;

/// A document with one operation.
pub struct Document {
    /// `Query` or `Mutation`.
    pub root: &'static str,
    pub selections: Selections,
    pub fragments: HashMap<String, ast::FragmentDefinition<'static, String>>,
    pub declared: Vec<ast::VariableDefinition<'static, String>>,
    variables: Value,
}

impl Document {
    /// Parses the JSON body of a request.
    pub fn parse(body: &Value) -> Result<Self, String> {
        let text = body["query"].as_str().ok_or("A query attribute must be specified and must be a string.")?;
        let (mut operations, mut fragments) = (Vec::new(), HashMap::new());
        for definition in ast::parse_query::<String>(text).map_err(|error| error.to_string())?.into_static().definitions
        {
            match definition {
                Definition::Fragment(it) => {
                    if let Some(twin) = fragments.insert(it.name.clone(), it) {
                        return Err(format!("Fragment name \"{}\" must be unique", twin.name));
                    }
                }
                Definition::Operation(it) => operations.push(it),
            }
        }
        let several = operations.len() > 1;
        let (root, selections, declared) = match operations.pop().filter(|_| !several) {
            Some(OperationDefinition::SelectionSet(it)) => ("Query", it, Vec::new()),
            Some(OperationDefinition::Query(it)) => ("Query", it.selection_set, it.variable_definitions),
            Some(OperationDefinition::Mutation(it)) => ("Mutation", it.selection_set, it.variable_definitions),
            _ => return Err("The fake takes exactly one query or mutation per document".into()),
        };
        Ok(Self { root, selections, fragments, declared, variables: body["variables"].clone() })
    }

    /// A variable's value, else its default, else null.
    pub fn variable(&self, name: &str) -> Value {
        let default = || Some(self.value(self.declared.iter().find(|it| it.name == name)?.default_value.as_ref()?));
        self.variables.get(name).cloned().or_else(default).unwrap_or_default()
    }

    /// A literal as JSON, with its variables filled in.
    pub fn value(&self, literal: &Literal) -> Value {
        match literal {
            Literal::Variable(name) => self.variable(name),
            Literal::Int(number) => json!(number.as_i64()),
            Literal::Float(number) => json!(number),
            Literal::String(text) | Literal::Enum(text) => json!(text),
            Literal::Boolean(flag) => json!(flag),
            Literal::Null => Value::Null,
            Literal::List(items) => items.iter().map(|item| self.value(item)).collect(),
            Literal::Object(fields) => fields.iter().map(|(name, item)| (name.clone(), self.value(item))).collect(),
        }
    }

    /// A field's arguments as a JSON object.
    pub fn arguments(&self, field: &Field) -> Value {
        field.arguments.iter().map(|(name, literal)| (name.clone(), self.value(literal))).collect::<Map<_, _>>().into()
    }
}

/// The directives on a selection.
pub fn directives(selection: &Selection) -> &[Directive] {
    match selection {
        Selection::Field(it) => &it.directives,
        Selection::FragmentSpread(it) => &it.directives,
        Selection::InlineFragment(it) => &it.directives,
    }
}

/// The type that a fragment applies to.
pub fn condition<'a>(ast::TypeCondition::On(name): &'a ast::TypeCondition<'static, String>) -> &'a str {
    name
}
