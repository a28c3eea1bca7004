// Importing this starts nothing, so that another pack can include these policies.
import type { Policy } from "./adapter";
import { engineHost } from "./engine";
import { createPolicies } from "./list";

export const policies: Policy[] = createPolicies(
  engineHost,
  Boolean(process.env.CAPACITY_GUARD_REPORT || process.env.GITHUB_STEP_SUMMARY),
);
