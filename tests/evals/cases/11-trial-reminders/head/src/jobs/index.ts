import { expireTrials } from "./expire-trials";
import { remindTrials } from "./remind-trials";

export const jobs = [
  { cron: "0 * * * *", run: expireTrials },
  { cron: "0 9 * * *", run: remindTrials },
];
