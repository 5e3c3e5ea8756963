import { randomUUID } from "node:crypto";
import type { Config } from "./config";

const now = (): number => Math.floor(Date.now() / 1000);

export class Sessions {
  private readonly live = new Map<string, { userId: string; expires: number }>();

  constructor(private readonly config: Config) {}

  open(userId: string): string {
    const id = randomUUID();
    this.live.set(id, { userId, expires: now() + this.config.sessionLifetime });
    return id;
  }

  userOf(id: string): string | undefined {
    const session = this.live.get(id);
    return session && session.expires > now() ? session.userId : undefined;
  }

  sweep(): void {
    for (const [id, session] of this.live) {
      if (session.expires <= now()) this.live.delete(id);
    }
  }
}
