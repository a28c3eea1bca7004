// A stand-in for the aws provider, so that the tests also run without Go. The same tests run on the real bridge.
// It plays aws-native too, by that provider's source: it diffs inputs, patches outputs, and never reads ignoreChanges.
import { isDeepStrictEqual } from "node:util";
import { ACCOUNT, REGION } from "./cloud-model";
import { suffix } from "./cloud-resources";
import { typeOf } from "./resource-types";

const UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";
/** A setting is JSON text or the structure itself, and may be wrapped as a secret. */
const json = (given) =>
  [given?.value ?? given].map((value) => (typeof value === "string" ? JSON.parse(value) : value))[0];
const get = (object, path) => path.split(".").reduce((value, key) => value?.[key], object);
const isNative = (urn) => parseUrn(urn).type.startsWith("aws-native:");
const withoutDefaults = (props) => JSON.parse(JSON.stringify(props, (k, v) => (k === "__defaults" ? undefined : v)));
const parseUrn = (urn) => ({ type: urn.split("::")[2].split("$").pop(), owner: urn.split("::").slice(3).join("::") });

function differs(path, olds, news) {
  const [before, after] = [olds, news]
    .map((props) => get(props, path))
    .map((value) => (value === null || value?.length === 0 ? undefined : value));
  return path === "subnetIds" && Array.isArray(after)
    ? !isDeepStrictEqual(before.toSorted(), after.toSorted())
    : !isDeepStrictEqual(before, after);
}

/** A write that failed and left a resource, which the engine stores with the error. */
export class PartialFailure extends Error {
  constructor(
    message,
    readonly id,
    readonly outputs,
  ) {
    super(message);
  }
}

export class Provider {
  account = ACCOUNT;
  region = REGION;

  constructor(private aws) {}

  configure(config) {
    const roles = json(config.assumeRoles) ?? [json(config.assumeRole ?? config.assumeRoleWithWebIdentity)];
    const keyed = this.aws.keys?.get(config.accessKey?.value ?? config.accessKey);
    this.account = json(config.allowedAccountIds)?.[0] ?? roles.at(-1)?.roleArn?.split(":")[4] ?? keyed ?? ACCOUNT;
    this.region = config.region ?? REGION;
  }

  check(urn, olds, news, seed = undefined) {
    const { type, owner } = parseUrn(urn);
    const { nameKey, prefixKey } = typeOf(type);
    const marks = (keys) => (isNative(urn) ? {} : { __defaults: keys });
    if (!nameKey || nameKey in news || prefixKey in news) return { ...news, ...marks([]) };
    // A name that the program drops is kept, as an auto-name.
    const kept = olds[nameKey];
    return { ...news, [nameKey]: kept ?? `${owner}-${suffix(seed)}`, ...marks([nameKey]) };
  }

  /** Why the inputs are not valid, if they are not. */
  failure(urn, news) {
    const { required = [], desired } = typeOf(parseUrn(urn).type);
    const missing = required.find((key) => !(key in news));
    const size = desired && get(news, desired);
    if (missing) return `Missing required argument ${missing}`;
    return typeof size === "string" && size !== UNKNOWN ? `${desired} must be a number, got ${size}` : undefined;
  }

  /** getGroup, getNodeGroup, getService, and getInstances of an Auto Scaling group. */
  lookUp(args) {
    const { serviceName, clusterArn, nodeGroupName, clusterName, filters } = args;
    const { sizes, arn, status, groupName, instances } = this.aws.describe({
      ...this.place(args),
      service: nodeGroupName && "eks",
      name: serviceName ?? nodeGroupName ?? args.name ?? filters[0].values[0],
      cluster: clusterArn ?? clusterName,
    });
    const bounds = { minSize: sizes.min, maxSize: sizes.max };
    if (filters) return { ids: Array.from({ length: instances }, (_, index) => `i-${index}`) };
    if (serviceName) return { arn, status, desiredCount: sizes.desired, runningCount: instances };
    const resources = groupName ? [{ autoscalingGroups: [{ name: groupName }] }] : [];
    if (nodeGroupName) return { arn, status, resources, scalingConfigs: [{ ...bounds, desiredSize: sizes.desired }] };
    return { arn, ...bounds, desiredCapacity: sizes.desired };
  }

  /** The planned outputs. An ignored path is matched by exact string, and takes the stored output. */
  plan(urn, olds, news, ignoreChanges) {
    const { normal = (props) => props } = typeOf(parseUrn(urn).type);
    const planned = normal(withoutDefaults(news), olds);
    for (const key of [...typeOf(parseUrn(urn).type).computed, "id", "arn", "region"]) {
      if (key in olds) planned[key] ??= olds[key];
    }
    for (const path of isNative(urn) ? [] : ignoreChanges) {
      const [, key, dotted, quoted] = /^(\w+)(?:\.(\w+)|\["(.*\..*)"\])?$/.exec(path) ?? [];
      const nested = dotted ?? quoted;
      if (!nested && key in olds) planned[key] = olds[key];
      else if (olds[key]?.[nested] !== undefined) planned[key] = { ...planned[key], [nested]: olds[key][nested] };
    }
    if (planned.launchTemplate) planned.launchTemplate = { ...olds.launchTemplate, ...planned.launchTemplate };
    return planned;
  }

  diff(urn, oldInputs, olds, news, ignoreChanges) {
    const { replacedBy, nameKey, defaulted = [] } = typeOf(parseUrn(urn).type);
    const [before, after] = isNative(urn) ? [oldInputs, news] : [olds, this.plan(urn, olds, news, ignoreChanges)];
    const keys = [...Object.keys(withoutDefaults({ ...oldInputs, ...news })), ...defaulted];
    const replaces = replacedBy.filter((path) => differs(path, before, after)).map((path) => path.split(".")[0]);
    return {
      changed: [...new Set([...replaces, ...keys.filter((key) => differs(key, before, after))])],
      replaces,
      deleteBeforeReplace: replaces.length > 0 && (isNative(urn) || (nameKey in news && news.__defaults.length === 0)),
    };
  }

  create(urn, inputs, preview) {
    const { type, owner } = parseUrn(urn);
    const { nameKey, prefixKey, computed, create } = typeOf(type);
    const props = withoutDefaults(inputs);
    const unknowns = Object.fromEntries([...computed, "id", "arn", "region"].map((key) => [key, UNKNOWN]));
    if (preview) return { id: "", outputs: isNative(urn) ? props : { ...unknowns, ...props } };
    if (nameKey) props[nameKey] ??= props[prefixKey] + suffix();
    if (props.launchTemplate) props.launchTemplate = { id: "lt-0a1", name: "template", ...props.launchTemplate };
    const { id, failure } = this.aws.create({
      ...this.place(props),
      ...create(props),
      owner,
      name: props[nameKey],
      props,
    });
    if (failure) throw new PartialFailure(failure, id, { ...props, id });
    return { id, outputs: this.read(urn, id, props) };
  }

  update(urn, id, olds, news, ignoreChanges, preview) {
    const props = this.plan(urn, olds, news, ignoreChanges);
    const { renewed, update, whyWaitFails } = typeOf(parseUrn(urn).type);
    if (preview) return { ...props, ...(renewed && { [renewed]: UNKNOWN }) };
    const call = update(olds, props);
    let written;
    try {
      written = this.aws.update({ ...this.place(olds), ...call, id, props });
    } catch (error) {
      throw isNative(urn) ? error : new PartialFailure(error.message, id, olds);
    }
    // The real provider gives up only after its timeout, and stores what it had planned.
    const failure = whyWaitFails?.(call.sizes ?? {}, props, written);
    if (failure) throw new PartialFailure(failure, id, props);
    return this.read(urn, id, olds);
  }

  read(urn, id, olds) {
    const found = this.aws.read({ ...this.place(olds), id });
    if (!found) return undefined;
    const { props, arn, region } = found;
    const live = typeOf(parseUrn(urn).type).read(found);
    return structuredClone({ ...props, ...live, arn, region, ...(!isNative(urn) && { id }) });
  }

  /** A refresh rewrites the inputs that are present; an import has none, and takes them all. */
  refreshedInputs(inputs, outputs) {
    const keys = Object.keys(inputs).length > 0 ? Object.keys(inputs) : Object.keys(outputs);
    const kept = keys.filter(
      (key) => !["id", "arn", "resources", "region", "launchTemplate", "templateBody"].includes(key),
    );
    return { ...inputs, ...Object.fromEntries(kept.map((key) => [key, outputs[key] ?? inputs[key]])) };
  }

  delete(id, olds) {
    this.aws.delete({ ...this.place(olds), id });
  }

  place(props) {
    return { account: this.account, region: props.region ?? this.region };
  }
}
