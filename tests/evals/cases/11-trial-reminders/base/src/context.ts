export interface Clock {
  now(): Date;
}

export const systemClock: Clock = { now: () => new Date() };

export interface Account {
  id: string;
  email: string;
  plan: "trial" | "paid";
  trialEndsAt: Date;
}

export interface Mail {
  to: string;
  template: string;
  values: Record<string, string | number>;
}

export interface Context {
  clock: Clock;
  accounts: { onTrial(): AsyncIterable<Account>; suspend(id: string): Promise<void> };
  /** Resolves to false, and queues nothing, when the key was used before. */
  outbox: { enqueue(key: string, mail: Mail): Promise<boolean> };
  log(event: string, fields: Record<string, unknown>): void;
}
