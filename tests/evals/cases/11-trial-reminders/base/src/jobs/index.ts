import { expireTrials } from "./expire-trials";

export const jobs = [
  { cron: "0 * * * *", run: expireTrials },
];
