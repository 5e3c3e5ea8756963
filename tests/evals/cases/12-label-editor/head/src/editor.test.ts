import assert from "node:assert/strict";
import { test } from "node:test";
import type { LabelChange } from "./api";
import { LabelEditor } from "./editor";

function setUp(labels: string[]): { editor: LabelEditor; sent: LabelChange[] } {
  const sent: LabelChange[] = [];
  const api = { changeLabels: (_: string, change: LabelChange) => void sent.push(change) };
  return { editor: new LabelEditor(api, "T-1", labels), sent };
}

test("changes go out together, and once", () => {
  const { editor, sent } = setUp(["billing", "urgent"]);
  editor.toggle("urgent");
  editor.toggle("refund");
  assert.deepEqual(editor.close(), ["billing", "refund"]);
  editor.close();
  assert.deepEqual(sent, [{ add: ["refund"], remove: ["urgent"] }]);
});

test("a change that is undone sends nothing", () => {
  const { editor, sent } = setUp(["billing"]);
  editor.toggle("billing");
  editor.toggle("billing");
  editor.close();
  assert.deepEqual(sent, []);
});
