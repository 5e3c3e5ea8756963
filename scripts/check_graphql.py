#!/usr/bin/env python3
"""Validate GraphQL documents against GitHub's published schema."""

import argparse
import json
import sys
from pathlib import Path

from graphql import GraphQLError, GraphQLSchema, build_client_schema, parse, validate

# A check that passed these would prove nothing about the real documents.
MUST_FAIL = {
    "{ viewer { noSuchField } }": "Cannot query field",
    "{ viewer { avatarUrl(noSuchArgument: 1) } }": "Unknown argument",
}


def faults(schema: GraphQLSchema, document: str) -> list[str]:
    """Return what is wrong with one complete document."""
    try:
        return [str(error) for error in validate(schema, parse(document))]
    except GraphQLError as error:
        return [str(error)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("schema", type=Path, help="an introspection result, as JSON")
    parser.add_argument("folder", type=Path, help="holds the *.graphql documents")
    args = parser.parse_args()

    paths = sorted(args.folder.glob("*.graphql"))
    if not paths:
        sys.exit(f"{args.folder} holds no *.graphql document")

    # Only our documents are on trial here, and not the schema itself.
    introspection = json.loads(args.schema.read_bytes())
    schema = build_client_schema(introspection, assume_valid=True)
    for document, expected in MUST_FAIL.items():
        if not any(expected in fault for fault in faults(schema, document)):
            sys.exit(f"the check is broken: it did not reject {document}")

    found = [
        f"{path}: {fault}"
        for path in paths
        for fault in faults(schema, path.read_text(encoding="utf-8"))
    ]
    if found:
        sys.exit("\n\n".join(found))
    print(f"{len(paths)} documents match the schema")


if __name__ == "__main__":
    main()
