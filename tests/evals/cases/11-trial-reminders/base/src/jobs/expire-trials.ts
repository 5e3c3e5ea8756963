import type { Context } from "../context";

export async function expireTrials(ctx: Context): Promise<void> {
  for await (const account of ctx.accounts.onTrial()) {
    if (account.trialEndsAt <= ctx.clock.now()) {
      await ctx.accounts.suspend(account.id);
      ctx.log("trial.expired", { account: account.id });
    }
  }
}
