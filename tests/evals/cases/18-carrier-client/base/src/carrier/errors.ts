export class CarrierError extends Error {
  constructor(message: string, readonly status?: number) {
    super(message);
  }

  get transient(): boolean {
    return this.status === undefined || this.status === 429 || this.status >= 500;
  }
}

export function toCarrierError(error: unknown): CarrierError {
  return error instanceof CarrierError ? error : new CarrierError(String(error));
}
