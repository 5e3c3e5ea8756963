import { setTimeout as sleep } from "node:timers/promises";
import { CarrierError, toCarrierError } from "./errors";
import type { Client, Parcel } from "./types";

export interface Label {
  tracking: string;
  url: string;
}

export async function buyLabel(client: Client, orderId: string, parcel: Parcel): Promise<Label> {
  const { timeoutMs = 10_000 } = client;
  for (let attempt = 0; ; attempt++) {
    try {
      const response = await fetch(`${client.baseUrl}/labels`, {
        method: "POST",
        headers: {
          authorization: `Bearer ${client.token}`,
          "content-type": "application/json",
          "idempotency-key": `label-${orderId}`,
        },
        body: JSON.stringify({
          reference: orderId,
          to: { postcode: parcel.postcode, country: parcel.country },
          weight_kg: parcel.grams / 1000,
        }),
        signal: timeoutMs ? AbortSignal.timeout(timeoutMs) : null,
      });
      if (!response.ok) {
        throw new CarrierError(`/labels: HTTP ${response.status}`, response.status);
      }
      return (await response.json()) as Label;
    } catch (thrown) {
      const error = toCarrierError(thrown);
      if (!error.transient || attempt === 4) throw error;
      await sleep(200 << attempt);
    }
  }
}
