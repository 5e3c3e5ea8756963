import type { LabelChange } from "./api";

/** What turns `before` into `after`, or undefined when they hold the same labels. */
export function diffLabels(
  before: ReadonlySet<string>,
  after: ReadonlySet<string>,
): LabelChange | undefined {
  const add = [...after].filter((label) => !before.has(label));
  const remove = [...before].filter((label) => !after.has(label));
  return add.length > 0 || remove.length > 0 ? { add, remove } : undefined;
}
