// Programs as data. in-node.ts carries them out, and program.py those that have plain values only.
import { ASG, NODE_GROUP, nodeGroupDefaults, SERVICE, TARGET } from "../programs";

export const SIZE_PATHS = {
  [NODE_GROUP]: "scalingConfig.desiredSize",
  [ASG]: "desiredCapacity",
  [SERVICE]: "desiredCount",
};

/** A resource, which may stand inside the props or options of another. Without a name it takes its case's. */
const declare = (type, props, opts = {}) => ({ $type: type, props, opts });

export const named = (name, declaration) => ({ ...declaration, name });

export function ng({ min = 1, max = 40, desired = 2, ...props } = {}, opts = {}) {
  const scalingConfig = { minSize: min, maxSize: max, desiredSize: desired };
  return declare(NODE_GROUP, { ...nodeGroupDefaults, scalingConfig, ...props }, opts);
}

/** `desired: null` leaves the size out, here and in a service. */
export const asg = ({ min = 1, max = 40, desired = 2, ...props } = {}, opts = {}) =>
  declare(ASG, { minSize: min, maxSize: max, desiredCapacity: desired ?? undefined, ...props }, opts);

export const service = ({ desired = 2, ...props } = {}, opts = {}) =>
  declare(
    SERVICE,
    {
      cluster: "main",
      taskDefinition: "app:1",
      waitForSteadyState: true,
      desiredCount: desired ?? undefined,
      ...props,
    },
    opts,
  );

/** A scalable target for the service that has this explicit name. Its bounds hold no test's service back. */
export const targetOf = (name) =>
  declare(TARGET, {
    resourceId: `service/main/${name}`,
    serviceNamespace: "ecs",
    scalableDimension: "ecs:service:DesiredCount",
    minCapacity: 0,
    maxCapacity: 5000,
  });

export const cluster = (props) => declare("aws:eks/cluster:Cluster", props);
export const role = (props) => declare("aws:iam/role:Role", props);
export const provider = (props) => declare("pulumi:providers:aws", props);
export const component = (type, opts = {}) => declare(type, {}, opts);

export const secret = (value) => ({ $secret: value });
/** A value that a preview does not know. */
export const later = (value) => ({ $later: value });
export const outputOf = (declaration, key) => ({ $output: key, of: declaration });

/** An alias for a resource that had no parent. */
export const NO_PARENT = { noParent: true };

/**
 * `resources` are declarations by name. `keep` holds the transform's options, or is null for a program without it.
 * `raisedMax` has another stack transform, registered after ours, give a node group of that name a max of 50.
 */
export const programOf = (resources, { keep = {}, raisedMax = undefined } = {}) => ({ resources, keep, raisedMax });

/** The same program with plain ignoreChanges in the transform's place, on all groups but those named in `except`. */
export function withPlainIgnoreChanges(program, except = []) {
  const ignoring = (declaration) => {
    const { ignoreChanges = [] } = declaration.opts;
    const path = SIZE_PATHS[declaration.$type];
    if (!path) return declaration;
    return { ...declaration, opts: { ...declaration.opts, ignoreChanges: [...new Set([...ignoreChanges, path])] } };
  };
  const entries = Object.entries(program.resources).map(([name, declaration]) => [
    name,
    except.includes(name) ? declaration : ignoring(declaration),
  ]);
  return { ...program, resources: Object.fromEntries(entries), keep: null };
}
