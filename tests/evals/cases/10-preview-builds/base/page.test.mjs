import assert from "node:assert/strict";
import { test } from "node:test";
import { page } from "./page.mjs";

test("the title is the heading", () => {
  assert.match(page("Prices"), /<h1>Prices</);
});
