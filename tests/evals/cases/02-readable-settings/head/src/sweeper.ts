import type { Config } from "./config";
import type { Sessions } from "./sessions";

export function startSweeper(config: Config, sessions: Sessions): () => void {
  const timer = setInterval(() => sessions.sweep(), config.sweepInterval);
  return () => clearInterval(timer);
}
