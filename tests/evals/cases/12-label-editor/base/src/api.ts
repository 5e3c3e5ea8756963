export interface LabelChange {
  add: string[];
  remove: string[];
}

export interface Api {
  /**
   * Queues the change and returns at once. The queue is stored on the device,
   * keeps its order, retries by itself and shows failures in the status bar.
   */
  changeLabels(ticketId: string, change: LabelChange): void;
}
