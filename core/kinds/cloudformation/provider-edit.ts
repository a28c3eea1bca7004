// Whether the provider will update a CloudFormation stack, and with what. It compares the program with the stored outputs.
import { type Diff, diffOf, mayDiffer } from "../../model/diff";
import { isDotted, rootOf, segmentsOf } from "../../model/property-path";
import { at, attempt, hasUnknown, isObject, type Props, UNKNOWN } from "../../model/values";
import type { Edit } from "../kind";
import { pick, unordered } from "../props";
import { MASK } from "./evaluate";

export interface ProviderEdit {
  /** "drifted" is a change that this run's refresh has found, in a stack that the exported state shows otherwise. */
  status: "same" | "changed" | "drifted";
  /** The stored outputs. */
  before?: Props;
  /** What the provider will send in their place. */
  after: Props;
}

export function providerEditOf(edit: Edit): ProviderEdit {
  const { stored, planned } = edit;
  // AWS hides a NoEcho parameter, and then only the stored input has the value that it was given.
  const unmask = (value: unknown, name: string) =>
    (value === MASK && at(stored?.inputs, `parameters.${name}`)) || value;
  const unmasked = (props: Props) => ({ ...props, parameters: mapValues(props.parameters, unmask) });
  const before = stored && unmasked(stored.outputs);
  const after = before ? propsSent(edit, before, unmasked(planned.outputs)) : { id: planned.outputs.id, ...edit.props };
  const diff = before ? diffOfStack(edit, before, after) : { changed: [], hidden: ["state"] };
  return { status: statusOf(edit, diff), before, after };
}

function statusOf(edit: Edit, diff: Diff): ProviderEdit["status"] {
  const { stored, refresh } = edit;
  const planned = edit.planned.outputs;
  if (stored?.failed) return "changed";

  // A preview's plan has unknown outputs when the stack will change. Only v7, which stores a region, is sure to do so.
  if (mayDiffer(diff)) {
    const isPlannedUnchanged = planned.outputs !== UNKNOWN && typeof planned.region === "string";
    const isDiffExact = refresh === "no" && diff.hidden.length === 0;
    if (isDiffExact) return "changed";
    return isPlannedUnchanged || edit.wasUntouchedInPreview ? "same" : "changed";
  }
  const isPlannedChanged = planned.outputs === UNKNOWN && planned.id !== UNKNOWN;
  if (!isPlannedChanged || resendsNoEchoParameter(edit)) return "same";
  return refresh === "no" ? "changed" : "drifted";
}

/** The provider sends a NoEcho parameter in every run, and CloudFormation then finds nothing to do. */
function resendsNoEchoParameter({ ignoreChanges, stored }: Edit): boolean {
  if (ignoreChanges.map(rootOf).includes("parameters")) return false;
  return Object.values(objectOf(stored?.outputs.parameters)).includes(MASK);
}

/** The provider keeps the stored value of an ignored path, and of a template or parameters that are left out. */
function propsSent({ props, ignoreChanges }: Edit, before: Props, planned: Props): Props {
  const after: Props = { id: before.id ?? planned.id, ...props };
  // A preview's plan has what this run's refresh has stored.
  const storedValue = (path: string) =>
    [at(planned, path), at(before, path)].find((value) => value !== undefined && value !== UNKNOWN);
  for (const key of ["templateBody", "parameters"]) after[key] ??= before[key];
  for (const path of ignoreChanges.filter(isDotted)) {
    const [key = "", innerKey] = segmentsOf(path);
    if (!innerKey) {
      if (key in before) after[key] = storedValue(key) ?? before[key];
    } else if (isObject(after[key]) && storedValue(path)) {
      after[key] = { ...after[key], [innerKey]: storedValue(path) };
    }
  }
  return after;
}

function diffOfStack({ defaultTags }: Edit, before: Props, after: Props): Diff {
  /** Reformatted JSON is no change. */
  function documentAt(props: Props, key: string): unknown {
    const text = props[key];
    if (before[key] === after[key] || text === UNKNOWN) return text;
    return attempt(() => JSON.parse(text as string) as unknown, text);
  }
  const compared = (props: Props, defaults: unknown) => ({
    ...pick(props, ["templateUrl", "iamRoleArn", "policyUrl"]),
    templateBody: documentAt(props, "templateBody"),
    policyBody: documentAt(props, "policyBody"),
    parameters: mapValues(props.parameters, (value) => (value === UNKNOWN ? value : String(value))) ?? null,
    capabilities: unordered(props.capabilities) ?? null,
    notificationArns: unordered(props.notificationArns) ?? null,
    tags: tagsOf(props, defaults),
  });
  return diffOf(compared(after, defaultTags.after), compared(before, defaultTags.before));
}

export const tagsOf = ({ tags }: Props, defaults: unknown): unknown =>
  hasUnknown([tags, defaults]) ? UNKNOWN : { ...objectOf(defaults), ...objectOf(tags) };

const objectOf = (value: unknown): Props => (isObject(value) ? value : {});

const mapValues = (value: unknown, change: (item: unknown, key: string) => unknown) =>
  isObject(value) ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, change(item, key)])) : value;
