import assert from "node:assert/strict";
import { test } from "node:test";
import { parseDuration } from "./duration";

test("suffixes agree with each other", () => {
  assert.equal(parseDuration("250ms"), 250);
  assert.equal(parseDuration("1.5h"), parseDuration("90m"));
  assert.equal(parseDuration("1d"), parseDuration("24h"));
});

test("a bare number is seconds", () => {
  assert.equal(parseDuration("45"), parseDuration("45s"));
});

test("malformed values are refused", () => {
  for (const text of ["", "soon", "-1s", "5 minutes"]) {
    assert.equal(parseDuration(text), undefined);
  }
});
