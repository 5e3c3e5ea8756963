import type { Api } from "./api";
import { diffLabels } from "./labels";

export class LabelEditor {
  private readonly selected: Set<string>;
  private saved: ReadonlySet<string>;

  constructor(
    private readonly api: Api,
    private readonly ticketId: string,
    labels: readonly string[],
  ) {
    this.selected = new Set(labels);
    this.saved = new Set(labels);
  }

  toggle(label: string): void {
    if (!this.selected.delete(label)) this.selected.add(label);
  }

  close(): string[] {
    const change = diffLabels(this.saved, this.selected);
    if (change) {
      this.api.changeLabels(this.ticketId, change);
      this.saved = new Set(this.selected);
    }
    return [...this.selected].sort();
  }
}
