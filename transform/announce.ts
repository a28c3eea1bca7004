// Tells the user of a decision, before the engine acts on it.
import type { Decision } from "../core/model/keep/decide";
import type { Engine } from "./engine/client";
import { type Decided, decisionText } from "./messages";
import type { Sources } from "./observe";

export async function announce(sources: Sources, engine: Engine, decided: Decided, decision: Decision): Promise<void> {
  const text = await decisionText(sources, decided, decision);
  // Without the command line this may be a destroy, which a stop does not touch.
  const severity = decision.action === "stop" && sources.run.cli.flags().command !== "unknown" ? "error" : "warning";
  // A line that is filed under the group is printed ahead of the provider's error about it.
  if (text) await engine.log(severity, text, decided.declared.urn);
}
