import { CarrierError } from "./carrier/errors";
import type { Rate } from "./carrier/types";
import { type Order, parcelFor } from "./orders";
import { quote } from "./quotes";

const FLAT: Rate = { service: "standard", cents: 895 };

export async function shippingChoices(order: Order): Promise<Rate[]> {
  try {
    return await quote(parcelFor(order));
  } catch (error) {
    if (error instanceof CarrierError && error.transient) return [FLAT];
    throw error;
  }
}
