import { send } from "./transport";
import type { Client, Parcel, Rate } from "./types";
import { toWire } from "./wire";

export async function fetchRates(client: Client, parcel: Parcel): Promise<Rate[]> {
  const rates = await send<Rate[]>(client, { path: "/rates", body: toWire(parcel) });
  return rates.sort((a, b) => a.cents - b.cents);
}
