import { afterEach, expect, test, vi } from "vitest";
import { send } from "../src/carrier/transport";

const client = { baseUrl: "https://carrier.example", token: "test" };
const call = { path: "/rates", body: {} };

function answer(...statuses: number[]) {
  const fetch = vi.fn(async (_url: string, _init: RequestInit) => {
    return new Response("[]", { status: statuses.shift() });
  });
  vi.stubGlobal("fetch", fetch);
  return fetch;
}

afterEach(() => {
  vi.unstubAllGlobals();
});

test("retries a server error", async () => {
  const fetch = answer(503, 200);
  await expect(send(client, call)).resolves.toEqual([]);
  expect(fetch).toHaveBeenCalledTimes(2);
});

test("gives up on a rejected request", async () => {
  const fetch = answer(422);
  await expect(send(client, call)).rejects.toMatchObject({ status: 422 });
  expect(fetch).toHaveBeenCalledTimes(1);
});

test("stops after the last attempt", async () => {
  const fetch = answer(503, 503, 200);
  await expect(send(client, { ...call, attempts: 2 })).rejects.toMatchObject({ status: 503 });
  expect(fetch).toHaveBeenCalledTimes(2);
});

test("repeats the idempotency key", async () => {
  const fetch = answer(429, 200);
  await send(client, { ...call, idempotencyKey: "label-1" });
  const keys = fetch.mock.calls.map(([, init]) => new Headers(init.headers).get("idempotency-key"));
  expect(keys).toEqual(["label-1", "label-1"]);
});
