import { parseDuration } from "./duration";

type Env = Record<string, string | undefined>;

export interface Config {
  upstreamUrl: string;
  upstreamTimeout: number;
  sweepInterval: number;
  sessionLifetime: number;
}

function duration(env: Env, name: string, fallback: string): number {
  const value = parseDuration(env[name] ?? fallback);
  if (value === undefined) {
    throw new Error(`${name} must be a duration such as 30s or 5m`);
  }
  return value;
}

export function loadConfig(env: Env): Config {
  return {
    upstreamUrl: env.UPSTREAM_URL ?? "http://localhost:8081",
    upstreamTimeout: duration(env, "UPSTREAM_TIMEOUT", "10s"),
    sweepInterval: duration(env, "SWEEP_INTERVAL", "5m"),
    sessionLifetime: duration(env, "SESSION_LIFETIME", "1h"),
  };
}
