import { buyLabel } from "../carrier/labels";
import { bookPickup } from "../carrier/pickups";
import { profiles } from "../config";
import { type Order, parcelFor } from "../orders";

export async function closeDay(orders: Order[]): Promise<string> {
  const tracking: string[] = [];
  for (const order of orders) {
    tracking.push((await buyLabel(profiles.batch, order.id, parcelFor(order))).tracking);
  }
  return bookPickup(profiles.batch, tracking);
}
