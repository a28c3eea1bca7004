// Importing this starts nothing, so that another pack can include these policies.
import type { Policies } from "@pulumi/policy";
import { engineHost, onEarlyOptions, watchLevels } from "./engine";
import { watchSecretMarks } from "./engine-requests";
import { createPolicies } from "./list";

const secretMarks = watchSecretMarks();
const isMandatory = watchLevels();

export const policies: Policies = createPolicies(
  () => engineHost(secretMarks, isMandatory),
  Boolean(process.env.CAPACITY_GUARD_REPORT || process.env.GITHUB_STEP_SUMMARY),
  onEarlyOptions,
);
