// The pack's policies, in the order in which they run. Users' configs and waivers name them, so the names are public.
export const POLICY_NAMES = [
  "no-capacity-dip",
  "no-shrink-below-live",
  "nodegroup-ignores-desired-size",
  "asg-ignores-desired-capacity",
  "no-live-group-removal",
  "subnet-keeps-kubernetes-tags",
  "no-service-shrink-below-live",
  "schedule-states-every-size",
] as const;
export type PolicyName = (typeof POLICY_NAMES)[number];
