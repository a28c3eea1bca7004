// Raises a desired size to the live one. Validation then sees the raised value even where the engine or the provider
// goes on to drop it, so this must hold back wherever that could happen.
import { assess, subjectsOf } from ".";
import { prefetch } from "./locate";
import { findingOf } from "../findings/capacity";
import type { Finding } from "../findings/finding";
import type { Props, Resource } from "../resource";

export async function raiseToLive(resource: Resource, props: Props, isWaived: (finding: Finding) => boolean) {
  const [subject] = subjectsOf(resource);
  if (!subject || subject.type.kind === "CloudFormation") return false;
  prefetch(resource.provider);
  const assessment = await assess(subject);
  const { plan, live, inState, hidden, outcome } = assessment;

  // Only the state can rule out a replacement.
  if (!inState || hidden.length > 0 || plan.action !== "update" || plan.ignored.desired) return false;
  if (live.kind !== "found" || outcome.kind === "incomparable") return false;
  const bound = (name: "min" | "max", otherwise: number) => {
    const size = plan.ignored[name] ? live.sizes[name] : plan.sizes[name];
    return typeof size === "number" ? size : otherwise;
  };
  const raised = Math.max(live.sizes.desired, bound("min", 0));
  if (!(Number(plan.sizes.desired) < live.sizes.desired) || raised > bound("max", Infinity)) return false;

  // A waiver asks for the shrink.
  const finding = findingOf(assessment);
  if (finding && isWaived(finding)) return false;

  const path = subject.type.paths.desired.split(".");
  const key = path.pop() as string;
  const holder = path.reduce((inner, name) => inner[name] as Props, props);
  holder[key] = typeof holder[key] === "string" ? String(raised) : raised;
  return true;
}
