import type { Parcel } from "./types";

export interface WireParcel {
  to: { postcode: string; country: string };
  weight_kg: number;
  extras?: string[];
}

export function toWire(parcel: Parcel): WireParcel {
  return {
    to: { postcode: parcel.postcode, country: parcel.country },
    weight_kg: parcel.grams / 1000,
    extras: parcel.signature ? ["SIGNATURE"] : undefined,
  };
}
