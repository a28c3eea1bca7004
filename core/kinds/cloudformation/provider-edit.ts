// Whether the provider will update a CloudFormation stack, and with what. It compares the program with the stored outputs.
import { changesOf } from "../../model/diff";
import { at, attempt, hasUnknown, isObject, type Props, UNKNOWN } from "../../model/values";
import { type Edit, pick, unordered } from "../kind";
import { MASK } from "./evaluate";

export interface Edited {
  /** "drifted" is a change that this run's refresh has found, in a stack that the exported state shows otherwise. */
  status: "same" | "changed" | "drifted";
  /** The stored outputs, and what the provider will send in their place. */
  before?: Props;
  after: Props;
}

const objectOf = (value: unknown): Props => (isObject(value) ? value : {});
const mapValues = (value: unknown, change: (item: unknown, key: string) => unknown) =>
  isObject(value) ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, change(item, key)])) : value;

export function editedOf(edit: Edit): Edited {
  const { stored, planned, refresh } = edit;
  // AWS hides a NoEcho parameter, and then only the stored input has the value that it was given.
  const unmask = (value: unknown, name: string) =>
    (value === MASK && at(stored?.inputs, `parameters.${name}`)) || value;
  const before = stored && { ...stored.outputs, parameters: mapValues(stored.outputs.parameters, unmask) };
  const after = effective(edit, before, mapValues(planned.parameters, unmask));

  // A preview's plan has unknown outputs when the stack will change. Only v7, which stores a region, is sure to do so.
  const isPlanned = planned.outputs === UNKNOWN && planned.id !== UNKNOWN;
  const isSpared = edit.isVouched || (planned.outputs !== UNKNOWN && typeof planned.region === "string");
  const { changed, hidden } = before ? differences(edit, before, after) : { changed: [], hidden: ["state"] };
  const isExact = refresh === "no" && hidden.length === 0;
  if (stored?.failed) return { status: "changed", before, after };
  if (changed.length + hidden.length > 0) return { status: isSpared && !isExact ? "same" : "changed", before, after };
  // The provider sends a NoEcho parameter in every run, and CloudFormation then finds nothing to do.
  const isMasked =
    !edit.ignoreChanges.some((path) => path.startsWith("parameters")) &&
    Object.values(objectOf(stored?.outputs.parameters)).includes(MASK);
  return { status: !isPlanned || isMasked ? "same" : refresh === "no" ? "changed" : "drifted", before, after };
}

/** The provider keeps the stored value of an ignored path, and of a template or parameters that are left out. */
function effective(
  { props, planned, ignoreChanges }: Edit,
  before: Props | undefined,
  plannedParameters: unknown,
): Props {
  const after: Props = { id: before?.id ?? planned.id, ...props };
  if (!before) return after;
  const refreshed: Props = { ...planned, parameters: plannedParameters };
  const kept = (path: string) =>
    [at(refreshed, path), at(before, path)].find((it) => it !== undefined && it !== UNKNOWN);
  for (const key of ["templateBody", "parameters"]) after[key] ??= before[key];
  for (const path of ignoreChanges) {
    const [, key = "", name] = /^(\w+)(?:\.(\w+))?$/.exec(path) ?? [];
    if (!name && key in before) after[key] = kept(key) ?? before[key];
    else if (name && isObject(after[key]) && kept(path)) after[key] = { ...after[key], [name]: kept(path) };
  }
  return after;
}

function differences({ defaultTags: [oldDefaults, defaults] }: Edit, before: Props, after: Props) {
  const json = (text: unknown) => attempt(() => JSON.parse(text as string) as unknown, text);
  // Reformatted JSON is no change.
  const document = (props: Props, key: string) =>
    before[key] === after[key] || props[key] === UNKNOWN ? props[key] : json(props[key]);
  const sent = (props: Props) => ({
    ...pick(props, ["templateUrl", "iamRoleArn", "policyUrl"]),
    templateBody: document(props, "templateBody"),
    policyBody: document(props, "policyBody"),
    parameters: mapValues(props.parameters, (value) => (value === UNKNOWN ? value : String(value))) ?? null,
    capabilities: unordered(props.capabilities) ?? null,
    notificationArns: unordered(props.notificationArns) ?? null,
    tags: tagsOf(props, props === before ? oldDefaults : defaults),
  });
  return changesOf(sent(after), sent(before));
}

export const tagsOf = ({ tags }: Props, defaults: unknown): unknown =>
  hasUnknown([tags, defaults]) ? UNKNOWN : { ...objectOf(defaults), ...objectOf(tags) };
