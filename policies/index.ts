// Importing this starts nothing, so that another pack can include these policies.
import type { Policies } from "@pulumi/policy";
import { engineHost, onEarlyOptions } from "./engine";
import { watchSecretMarks } from "./engine-requests";
import { createPolicies } from "./list";

const secretMarks = watchSecretMarks();

export const policies: Policies = createPolicies(
  () => engineHost(secretMarks),
  Boolean(process.env.CAPACITY_GUARD_REPORT || process.env.GITHUB_STEP_SUMMARY),
  onEarlyOptions,
);
