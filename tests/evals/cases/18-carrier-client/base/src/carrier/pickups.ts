import { CarrierError, toCarrierError } from "./errors";
import type { Client } from "./types";

export async function bookPickup(client: Client, tracking: string[]): Promise<string> {
  const day = new Date().toISOString().slice(0, 10);
  const { timeoutMs = 10_000 } = client;
  try {
    const response = await fetch(`${client.baseUrl}/pickups`, {
      method: "POST",
      headers: {
        authorization: `Bearer ${client.token}`,
        "content-type": "application/json",
      },
      body: JSON.stringify({ day, tracking }),
      signal: timeoutMs ? AbortSignal.timeout(timeoutMs) : null,
    });
    if (!response.ok) {
      throw new CarrierError(`/pickups: HTTP ${response.status}`, response.status);
    }
    return ((await response.json()) as { id: string }).id;
  } catch (thrown) {
    throw toCarrierError(thrown);
  }
}
