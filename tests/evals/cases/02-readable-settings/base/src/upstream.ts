import type { Config } from "./config";

export async function fetchCatalog(config: Config): Promise<unknown> {
  const response = await fetch(`${config.upstreamUrl}/catalog`, {
    signal: AbortSignal.timeout(config.upstreamTimeout * 1000),
  });
  if (!response.ok) throw new Error(`catalog returned ${response.status}`);
  return response.json();
}
