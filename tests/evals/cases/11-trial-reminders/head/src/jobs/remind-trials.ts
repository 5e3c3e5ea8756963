import type { Account, Context, Mail } from "../context";

const DAY_MS = 86_400_000;
const NOTICE_DAYS = 3;

function daysLeft(account: Account): number {
  return Math.ceil((account.trialEndsAt.getTime() - Date.now()) / DAY_MS);
}

function reminder(account: Account, days: number): Mail {
  return {
    to: account.email,
    template: "trial-ending",
    values: { period: days === 1 ? "a day" : `${days} days` },
  };
}

export async function remindTrials(ctx: Context): Promise<void> {
  let queued = 0;
  const failures: unknown[] = [];

  for await (const account of ctx.accounts.onTrial()) {
    const days = daysLeft(account);
    if (days < 1 || days > NOTICE_DAYS) continue;

    // An extended trial has a new end, and so earns a new reminder.
    const key = `trial-ending:${account.id}:${account.trialEndsAt.toISOString()}`;
    const mail = reminder(account, days);
    try {
      if (await ctx.outbox.enqueue(key, mail)) {
        queued += 1;
        ctx.log("trial.reminded", { account: account.id, ...mail });
      }
    } catch (error) {
      failures.push(error);
    }
  }

  ctx.log("trial.reminders_done", { queued, failed: failures.length });
  if (failures.length > 0) {
    throw new AggregateError(failures, "some trial reminders were not queued");
  }
}
