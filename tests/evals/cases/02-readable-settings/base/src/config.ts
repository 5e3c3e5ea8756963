export interface Config {
  upstreamUrl: string;
  upstreamTimeout: number;
  sweepInterval: number;
  sessionLifetime: number;
}

export function loadConfig(env: Record<string, string | undefined>): Config {
  return {
    upstreamUrl: env.UPSTREAM_URL ?? "http://localhost:8081",
    upstreamTimeout: Number(env.UPSTREAM_TIMEOUT ?? 10),
    sweepInterval: Number(env.SWEEP_INTERVAL ?? 300),
    sessionLifetime: Number(env.SESSION_LIFETIME ?? 3600),
  };
}
