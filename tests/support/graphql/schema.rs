//! The types of `schema.graphql`, in a form that is easy to look things up in.

use std::collections::HashMap;
use std::sync::LazyLock;

use graphql_parser::schema::{self as sdl, Definition, TypeDefinition};

/// An argument, or a field of an input object.
#[derive(Clone)]
pub struct Argument {
    pub name: String,
    pub kind: String,
    pub required: bool,
}

/// A field: the name of its type, and its arguments.
#[derive(Clone, Default)]
pub struct Field {
    pub kind: String,
    pub arguments: Vec<Argument>,
}

/// The types that take a selection, and the input objects.
#[derive(Default)]
pub struct Schema {
    fields: HashMap<String, HashMap<String, Field>>,
    /// The object types that each type can be.
    members: HashMap<String, Vec<String>>,
    pub inputs: HashMap<String, Vec<Argument>>,
}

/// The schema, parsed once.
pub static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let mut schema = Schema::default();
    for definition in
        sdl::parse_schema::<String>(include_str!("schema.graphql")).expect("the schema parses").definitions
    {
        match definition {
            Definition::TypeDefinition(TypeDefinition::Object(it)) => {
                schema.add_object(&it.name, &it.implements_interfaces);
                schema.add_fields(&it.name, &it.fields);
            }
            Definition::TypeDefinition(TypeDefinition::Interface(it)) => schema.add_fields(&it.name, &it.fields),
            Definition::TypeDefinition(TypeDefinition::Union(it)) => drop(schema.members.insert(it.name, it.types)),
            Definition::TypeDefinition(TypeDefinition::InputObject(it)) => {
                schema.inputs.insert(it.name, it.fields.iter().map(argument).collect());
            }
            _ => {}
        }
    }
    schema
});

/// The name of a type, without list brackets and `!`.
pub fn type_name(kind: &sdl::Type<String>) -> String {
    kind.to_string().replace(['[', ']', '!'], "")
}

fn argument(it: &sdl::InputValue<String>) -> Argument {
    let required = matches!(it.value_type, sdl::Type::NonNullType(_));
    Argument { name: it.name.clone(), kind: type_name(&it.value_type), required }
}

impl Schema {
    /// A field of a type.
    pub fn field(&self, on: &str, name: &str) -> Option<&Field> {
        self.fields.get(on)?.get(name)
    }

    /// The object types that a value of this type can have. A scalar has none.
    pub fn members(&self, kind: &str) -> &[String] {
        self.members.get(kind).map_or(&[], Vec::as_slice)
    }

    fn add_object(&mut self, name: &str, interfaces: &[String]) {
        for kind in interfaces.iter().map(String::as_str).chain([name]) {
            self.members.entry(kind.into()).or_default().push(name.into());
        }
    }

    fn add_fields(&mut self, on: &str, fields: &[sdl::Field<String>]) {
        for it in fields {
            let mut field =
                Field { kind: type_name(&it.field_type), arguments: it.arguments.iter().map(argument).collect() };
            if let Some(node) = field.kind.strip_suffix("Connection") {
                let paging = [("first", "Int"), ("last", "Int"), ("after", "String"), ("before", "String")];
                field.arguments.extend(paging.map(|(name, kind)| Argument {
                    name: name.into(),
                    kind: kind.into(),
                    required: false,
                }));
                let parts = [("nodes", node), ("totalCount", "Int"), ("pageInfo", "PageInfo")];
                let parts = parts.map(|(name, kind)| (name.into(), Field { kind: kind.into(), ..Field::default() }));
                self.fields.insert(field.kind.clone(), parts.into());
                self.add_object(&field.kind, &[]);
            }
            self.fields.entry(on.into()).or_default().insert(it.name.clone(), field);
        }
    }
}
