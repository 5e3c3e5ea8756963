import type { LabelEditor } from "./editor";

/** Closes the editor however the popover goes away, leaving the page included. */
export function attach(dialog: HTMLDialogElement, editor: LabelEditor, show: (labels: string[]) => void): void {
  const finish = (): void => show(editor.close());
  dialog.addEventListener("close", finish);
  document.addEventListener("visibilitychange", () => {
    if (document.visibilityState === "hidden") finish();
  });
  dialog.addEventListener("change", (event) => {
    if (event.target instanceof HTMLInputElement) editor.toggle(event.target.value);
  });
}
