// Where in AWS a group is.
import type { Provider } from "./resource";

/** A name, where there is one, is that of the Auto Scaling group. Of the tags, the widest comes first. */
export type Locator =
  | {
      service: "autoscaling";
      name?: string;
      tags?: Record<string, string>;
      /** Logical ids in a CloudFormation stack that are not meant. */
      except?: string[];
      /** Any group of a CloudFormation stack whose name starts so. */
      stackPrefix?: string;
    }
  | { service: "eks"; name?: string; clusterName: string; nodegroupName: string }
  /** `withTarget` adds the bounds of the service's scalable target. */
  | { service: "ecs"; name?: undefined; clusterName: string; serviceName: string; withTarget?: true };

export interface PresumedNew {
  /** `up` shows new groups one at a time, so their look-ups cannot share a call. */
  comesAlone: boolean;
  isAutoNamed: boolean;
}

export interface AwsPlace {
  locator: Locator;
  provider: Provider | undefined;
  envMappings?: Record<string, string>;
  /** The paths of the provider's settings that are secrets, in the program or in the state. */
  secretSettings?: string[];
  /** Overrides the provider's region. */
  region?: string;
  /** The account that the group is known to be in. */
  account?: string;
  /** Set when the state has no such group, which is then looked for only in case it is an import. */
  presumedNew?: PresumedNew;
}

/** An ECS service, as far as its place is known. See core/match/targets.ts. */
export type ServicePlace = Partial<Pick<AwsPlace, "locator" | "region" | "account">> & { route?: string };
