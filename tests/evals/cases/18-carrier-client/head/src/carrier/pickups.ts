import { send } from "./transport";
import type { Client } from "./types";

export async function bookPickup(client: Client, tracking: string[]): Promise<string> {
  const day = new Date().toISOString().slice(0, 10);
  const pickup = await send<{ id: string }>(client, {
    path: "/pickups",
    body: { day, tracking },
    attempts: 1,
  });
  return pickup.id;
}
