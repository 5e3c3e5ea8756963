import type { Api } from "./api";

export class LabelEditor {
  private readonly selected: Set<string>;

  constructor(
    private readonly api: Api,
    private readonly ticketId: string,
    labels: readonly string[],
  ) {
    this.selected = new Set(labels);
  }

  toggle(label: string): void {
    if (this.selected.delete(label)) {
      this.api.changeLabels(this.ticketId, { add: [], remove: [label] });
    } else {
      this.selected.add(label);
      this.api.changeLabels(this.ticketId, { add: [label], remove: [] });
    }
  }

  close(): string[] {
    return [...this.selected].sort();
  }
}
