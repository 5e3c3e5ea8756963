import type { Parcel } from "./carrier/types";

export interface Order {
  id: string;
  address: { postcode: string; country: string };
  lines: { grams: number; quantity: number }[];
}

export function parcelFor(order: Order): Parcel {
  const grams = order.lines.reduce((sum, line) => sum + line.grams * line.quantity, 0);
  return { ...order.address, grams };
}
