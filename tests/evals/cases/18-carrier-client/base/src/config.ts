import type { Client } from "./carrier/types";

const shared = {
  baseUrl: process.env.CARRIER_URL!,
  token: process.env.CARRIER_TOKEN!,
};

export const profiles = {
  web: { ...shared, timeoutMs: 4000 },
  batch: { ...shared, timeoutMs: Number(process.env.BATCH_TIMEOUT_MS ?? 0) },
} satisfies Record<string, Client>;
