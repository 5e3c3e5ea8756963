import { fetchRates } from "./carrier/rates";
import type { Parcel, Rate } from "./carrier/types";
import { profiles } from "./config";
import { lane } from "./lanes";

const recent = new Map<string, { rates: Rate[]; until: number }>();

export async function quote(parcel: Parcel): Promise<Rate[]> {
  const known = recent.get(lane(parcel));
  if (known && known.until > Date.now()) return known.rates;
  const rates = await fetchRates(profiles.web, parcel);
  recent.set(lane(parcel), { rates, until: Date.now() + 900_000 });
  return rates;
}
