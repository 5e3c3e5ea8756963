import { setTimeout as sleep } from "node:timers/promises";
import { CarrierError, toCarrierError } from "./errors";
import type { Client, Parcel, Rate } from "./types";

export async function fetchRates(client: Client, parcel: Parcel): Promise<Rate[]> {
  const { timeoutMs = 10_000 } = client;
  for (let attempt = 0; ; attempt++) {
    try {
      const response = await fetch(`${client.baseUrl}/rates`, {
        method: "POST",
        headers: {
          authorization: `Bearer ${client.token}`,
          "content-type": "application/json",
        },
        body: JSON.stringify({
          to: { postcode: parcel.postcode, country: parcel.country },
          weight_kg: parcel.grams / 1000,
        }),
        signal: timeoutMs ? AbortSignal.timeout(timeoutMs) : null,
      });
      if (!response.ok) {
        throw new CarrierError(`/rates: HTTP ${response.status}`, response.status);
      }
      const rates = (await response.json()) as Rate[];
      return rates.sort((a, b) => a.cents - b.cents);
    } catch (thrown) {
      const error = toCarrierError(thrown);
      if (!error.transient || attempt === 2) throw error;
      await sleep(200 << attempt);
    }
  }
}
