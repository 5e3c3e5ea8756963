import { setTimeout as sleep } from "node:timers/promises";
import { CarrierError, toCarrierError } from "./errors";
import type { Call, Client } from "./types";

const DEFAULT_ATTEMPTS = 3;
const DEFAULT_TIMEOUT_MS = 10_000;
const BACKOFF_MS = 200;

function headers(client: Client, call: Call): Headers {
  const result = new Headers({
    authorization: `Bearer ${client.token}`,
    "content-type": "application/json",
  });
  if (call.idempotencyKey) result.set("idempotency-key", call.idempotencyKey);
  return result;
}

function request(client: Client, call: Call): RequestInit {
  return {
    method: "POST",
    headers: headers(client, call),
    body: JSON.stringify(call.body),
    signal: AbortSignal.timeout(client.timeoutMs ?? DEFAULT_TIMEOUT_MS),
  };
}

function decode<T>(response: Response): Promise<T> {
  return response.json() as Promise<T>;
}

/** Posts one call to the carrier, with backoff between attempts. */
export async function send<T>(client: Client, call: Call): Promise<T> {
  const attempts = call.attempts ?? DEFAULT_ATTEMPTS;
  for (let attempt = 1; ; attempt++) {
    try {
      const response = await fetch(client.baseUrl + call.path, request(client, call));
      if (!response.ok) {
        throw new CarrierError(`${call.path}: HTTP ${response.status}`, response.status);
      }
      return decode<T>(response);
    } catch (thrown) {
      const error = toCarrierError(thrown);
      if (!error.transient || attempt >= attempts) throw error;
      await sleep(BACKOFF_MS * 2 ** (attempt - 1));
    }
  }
}
