// What holds for the whole run. The engine starts a new pack process for each preview and each update.
import * as pulumi from "@pulumi/pulumi";

/** Options of no-shrink-below-live that govern every policy, since they share one state, reader and summary. */
export const settings = { readState: true, timeoutSeconds: 20, onUnverified: "block", jobSummary: true };

export const isPreview = (): boolean => pulumi.runtime.isDryRun();

/** `<org>/<project>/<stack>`. `pulumi policy analyze` names no stack, and then there is no organization to get. */
export function stackName(): string | undefined {
  try {
    return `${pulumi.getOrganization()}/${pulumi.getProject()}/${pulumi.getStack()}`;
  } catch {
    return undefined;
  }
}

const warned = new Set<string>();

/** Prints once, and never fails the run. A violation would, since `"all": "mandatory"` promotes every policy. */
export function warn(message: string): void {
  if (warned.has(message)) return;
  warned.add(message);
  void pulumi.log.warn(`capacity-guard: ${message.replaceAll("\n", " ")}`);
}
