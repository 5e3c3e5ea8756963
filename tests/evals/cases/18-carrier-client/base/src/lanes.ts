import type { Parcel } from "./carrier/types";

export function lane(parcel: Parcel): string {
  return [parcel.country, parcel.postcode.toUpperCase(), parcel.grams].join("/");
}
