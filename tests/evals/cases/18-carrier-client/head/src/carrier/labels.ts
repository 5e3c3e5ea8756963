import { send } from "./transport";
import type { Client, Parcel } from "./types";
import { toWire } from "./wire";

export interface Label {
  tracking: string;
  url: string;
}

export async function buyLabel(client: Client, orderId: string, parcel: Parcel): Promise<Label> {
  return send<Label>(client, {
    path: "/labels",
    body: { reference: orderId, ...toWire(parcel) },
    attempts: 5,
    idempotencyKey: `label-${orderId}`,
  });
}
