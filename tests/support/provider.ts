// A stand-in for the aws provider: the bridge's rules for names, diffs and ignoreChanges, acting on the stand-in AWS.
import { randomBytes } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { ACCOUNT, REGION } from "./cloud-model";
import { typeOf } from "./resource-types";

const UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";
const suffix = () => randomBytes(4).toString("hex").slice(0, 7);
const json = (value) => (typeof value === "string" ? JSON.parse(value) : value);
const get = (object, path) => path.split(".").reduce((value, key) => value?.[key], object);
const known = (props) => Object.fromEntries(Object.entries(props).filter(([, value]) => value !== UNKNOWN));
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

export class Provider {
  account = ACCOUNT;
  region = REGION;

  constructor(private aws) {}

  configure(config) {
    const roles = json(config.assumeRoles) ?? [json(config.assumeRole ?? config.assumeRoleWithWebIdentity)];
    this.account = json(config.allowedAccountIds)?.[0] ?? roles.at(-1)?.roleArn?.split(":")[4] ?? ACCOUNT;
    this.region = config.region ?? REGION;
  }

  check(urn, olds, news) {
    const { type, owner } = parseUrn(urn);
    const { nameKey, prefixKey } = typeOf(type);
    const marks = (keys) => (type.startsWith("aws:") ? { __defaults: keys } : {});
    if (!nameKey || nameKey in news || prefixKey in news) return { ...news, ...marks([]) };
    const kept = (olds.__defaults ?? [nameKey]).includes(nameKey) ? olds[nameKey] : undefined;
    return { ...news, [nameKey]: kept ?? `${owner.replace(/[^\w-]/g, "")}-${suffix()}`, ...marks([nameKey]) };
  }

  /** The planned outputs. An ignored path is matched by exact string, and takes the stored output. */
  plan(urn, olds, news, ignoreChanges) {
    const planned = withoutDefaults(news);
    for (const key of [...typeOf(parseUrn(urn).type).computed, "id", "arn", "region"]) {
      if (key in olds) planned[key] ??= olds[key];
    }
    for (const path of ignoreChanges) {
      const [, key, dotted, quoted] = /^(\w+)(?:\.(\w+)|\["(.*\..*)"\])?$/.exec(path) ?? [];
      const nested = dotted ?? quoted;
      if (!nested && key in olds) planned[key] = olds[key];
      else if (olds[key]?.[nested] !== undefined) planned[key] = { ...planned[key], [nested]: olds[key][nested] };
    }
    if (planned.launchTemplate) planned.launchTemplate = { ...olds.launchTemplate, ...planned.launchTemplate };
    return planned;
  }

  diff(urn, oldInputs, olds, news, ignoreChanges) {
    const { replacedBy, nameKey } = typeOf(parseUrn(urn).type);
    const planned = this.plan(urn, olds, news, ignoreChanges);
    const keys = Object.keys(withoutDefaults({ ...oldInputs, ...news }));
    const replaces = replacedBy.filter((path) => differs(path, olds, planned)).map((path) => path.split(".")[0]);
    const keepsExplicitName = nameKey in news && news.__defaults?.length === 0 && news[nameKey] === olds[nameKey];
    return {
      changed: [...new Set([...replaces, ...keys.filter((key) => differs(key, olds, planned))])],
      replaces,
      deleteBeforeReplace: replaces.length > 0 && keepsExplicitName,
    };
  }

  create(urn, inputs, preview) {
    const { type, owner } = parseUrn(urn);
    const rules = typeOf(type);
    const props = withoutDefaults(inputs);
    if (preview) return { id: "", outputs: type.startsWith("aws:") ? { ...known(props), id: "" } : props };
    if (rules.nameKey) props[rules.nameKey] ??= props[rules.prefixKey] + suffix();
    if (props.launchTemplate) props.launchTemplate = { id: "lt-0a1", name: "template", ...props.launchTemplate };
    const place = { account: this.account, region: (props.region ??= this.region), owner };
    const id = rules.id?.(props, place) ?? `${owner}-${suffix()}`;
    const key = `${place.account}/${place.region}/${id}`;
    if (this.aws.resources.has(key)) throw new Error(`AlreadyExists: ${id}`);
    this.aws.resources.set(key, { props, groups: rules.create(this.aws, place, props), owner });
    return { id, outputs: this.read(urn, id, props) };
  }

  update(urn, id, olds, news, ignoreChanges, preview) {
    const planned = this.plan(urn, olds, news, ignoreChanges);
    if (preview) return known(planned);
    const resource = this.aws.resources.get(this.key(id, olds));
    typeOf(parseUrn(urn).type).update(this.aws, resource.groups, olds, planned);
    resource.props = planned;
    return this.read(urn, id, olds);
  }

  read(urn, id, olds) {
    const { type } = parseUrn(urn);
    const resource = this.aws.resources.get(this.key(id, olds));
    if (!resource || resource.groups.some((group) => !this.aws.groups.has(group.key))) return undefined;
    const live = typeOf(type).read(resource.groups);
    return structuredClone({ ...resource.props, ...live, ...(type.startsWith("aws:") && { id }) });
  }

  /** A refresh rewrites the inputs that are present; an import has none, and takes them all. */
  refreshedInputs(inputs, outputs) {
    const keys = Object.keys(inputs).length > 0 ? Object.keys(inputs) : Object.keys(outputs);
    const kept = keys.filter((key) => !["id", "arn", "resources", "region", "launchTemplate"].includes(key));
    return { ...inputs, ...Object.fromEntries(kept.map((key) => [key, outputs[key] ?? inputs[key]])) };
  }

  delete(id, olds) {
    const key = this.key(id, olds);
    this.aws.resources.get(key)?.groups.forEach((group) => this.aws.remove(group));
    this.aws.resources.delete(key);
  }

  key(id, props) {
    return `${this.account}/${props.region ?? this.region}/${id}`;
  }
}
