// Fits a policy to the engine's hooks. It reads the options, passes findings on, and turns an error into a finding.
import type * as sdk from "@pulumi/policy";
import { kinds } from "../core/catalog";
import type { PolicyName } from "../core/model/policy-names";
import { type About, aboutStack, type Resource } from "../core/model/resource";
import { quote } from "../core/model/text";
import { at, attempt, type Props, remember } from "../core/model/values";
import { weighBlock } from "./blocked-update";
import { emit, type Finding } from "./findings";
import { type Config, type Option, parseConfig, WAIVER_OPTIONS } from "./options";
import type { Session } from "./session";
import { noteUnmarkedSecrets } from "./unmarked-secrets";

type Policy = sdk.Policies[number];

type Findings = Finding[] | Promise<Finding[]>;

export interface PolicyDefinition extends Pick<
  sdk.Policy,
  "displayName" | "description" | "severity" | "remediationSteps"
> {
  name: PolicyName;
  enforcementLevel: sdk.EnforcementLevel;
  options?: Record<string, Option>;
  /** The types that `checkResource` and `remediate` are shown. */
  covers: (type: string) => boolean;
  /** Called once the policy's options are known, at the stack's first resource or before it. */
  start?: (session: Session) => void;
  /** Is shown every resource of an update, of any type, before that is checked. */
  observe?: (session: Session, resource: Resource) => Promise<void>;
  checkResource: (session: Session, resource: Resource, config: Config) => Findings;
  /** Runs on every stack, since a program that declares nothing can still delete groups. */
  checkStack?: (session: Session, resources: Resource[]) => Findings;
  /** Changes the engine's own `props` in place, which keeps their secrets and unknowns, and says whether it did. */
  remediate?: (session: Session, resource: Resource, props: Props, config: Config) => Promise<boolean>;
}

export type OptionsSource = (policy: PolicyName, take: (options: Props) => void) => void;

export function adapt(
  definition: PolicyDefinition,
  session: () => Session,
  filesAreWanted: boolean,
  onOptions?: OptionsSource,
): Policy {
  const { options: own, covers, start, observe, checkResource, checkStack, remediate, ...metadata } = definition;
  const policy = metadata.name;
  const options = { ...own, ...WAIVER_OPTIONS };

  function configOf(args: { getConfig: () => Props }): Config {
    const { configs, host } = session();
    const isFirst = !configs.has(policy);
    const config = remember(configs, policy, () => parseConfig(policy, options, args.getConfig(), host));
    if (isFirst) start?.(session());
    return config;
  }

  if (start) onOptions?.(policy, (given) => configOf({ getConfig: () => given }));

  function violateWithoutWaiver(message: string, about: About, violate: sdk.ReportViolation): void {
    session().report.addFinding(undefined, { policy, status: "violation", message, waiver: null });
    violate(message, about.urn);
  }

  function emitAll(findings: Finding[], config: Config, about: About, violate: sdk.ReportViolation): void {
    const { reportedErrors, configs } = session();
    // The first policy is an advisory one, under which a faulty waiver would not fail the run.
    const isLeftToNext = policy === "no-capacity-dip" && configs.has("no-shrink-below-live");
    const newStackErrors = isLeftToNext ? [] : config.stackErrors.filter((error) => !reportedErrors.has(error));
    for (const error of newStackErrors) reportedErrors.add(error);
    const errors = [...config.errors.splice(0), ...newStackErrors];
    if (errors.length > 0) {
      const message = ["The configuration has errors. These entries are ignored until you fix them:", ...errors].join(
        "\n",
      );
      violateWithoutWaiver(message, about, violate);
    }
    for (const finding of findings) emit(session(), finding, config.waiverSet, violate);
    // A violation can end an update without notice.
    if (errors.length + findings.length > 0) session().writeFiles("finding");
  }

  function withAllSecrets(resource: Resource): Resource {
    // Whatever goes wrong here happens again in a check, and is reported then.
    attempt(() => noteUnmarkedSecrets(session().run(), resource));
    return resource;
  }

  const validateResource: sdk.ResourceValidation = async (args, report) => {
    const config = configOf(args);
    const { toResource, program } = session();
    const shown = toResource(args);
    // A copy, so as not to keep the engine's whole request alive.
    const resource = kinds.has(args.type) ? remember(program, args.urn, () => withAllSecrets({ ...shown })) : shown;
    // Whatever goes wrong here happens again in a check, and is reported then.
    if (session().host.mode === "update") await observe?.(session(), resource).catch(() => undefined);
    if (!covers(args.type)) return;
    const findings = await findingsOrFault(resource, () => checkResource(session(), resource, config));
    const { host } = session();
    const canEndUpdate =
      host.mode === "update" && (host.isMandatory(policy) ?? metadata.enforcementLevel === "mandatory");
    const weighed = canEndUpdate ? await weighBlock(session(), resource, findings, config) : { findings };
    if (weighed.stranded) violateWithoutWaiver(weighed.stranded, resource, report);
    emitAll(weighed.findings, config, resource, report);
  };

  const validateStack: sdk.StackValidation = async (args, report) => {
    const config = configOf(args);
    if (checkStack) {
      const resources = args.resources.map(session().toResource);
      // A fault here concerns every group, so it must not fall under the waiver of one.
      const stack = aboutStack(session().host.stack);
      const findings = await findingsOrFault(stack, () => checkStack(session(), resources));
      // A faulty option is no reason to block a stack that the policy has nothing to do with.
      const isConcerned = findings.length > 0 || resources.some(({ type }) => covers(type));
      if (isConcerned) emitAll(findings, config, stack, report);
    }
    session().writeFiles("end");
  };

  const remediateResource: sdk.ResourceRemediation = async (args) => {
    const config = configOf(args);
    const resource = session().toResource(args);
    if (!covers(args.type)) return undefined as never;
    // Validation runs next, and reports whatever went wrong here.
    const isChanged = await remediate?.(session(), resource, args.props, config).catch(() => false);
    return isChanged ? args.props : (undefined as never);
  };

  return {
    ...metadata,
    tags: ["aws", "capacity", "availability"],
    configSchema: {
      properties: Object.fromEntries(Object.entries(options).map(([name, { schema }]) => [name, schema])),
    },
    validateResource,
    // The SDK copies every resource for each stack hook, so one is added only where it has work to do.
    ...((checkStack || filesAreWanted) && { validateStack }),
    ...(remediate && { remediateResource }),
  };
}

/** An exception would abort the run even at the advisory level, and its text could quote a secret. */
async function findingsOrFault(about: About, find: () => Findings): Promise<Finding[]> {
  try {
    return await find();
  } catch (error) {
    const message = [
      `${quote(about.name)}: could not verify it, because of a fault in the pack (${quote(at(error, "name"))}).`,
      "Fix: report the fault to the pack's maintainers.",
    ].join("\n");
    return [{ about, size: 0, status: "violation", message }];
  }
}
