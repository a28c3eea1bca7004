// The one wrapper around every policy. It owns options, waivers and reporting, and turns an error into a finding.
import type * as sdk from "@pulumi/policy";
import type { About, Finding } from "./findings/finding";
import { type Entry, recordFinding, reportIsWanted, writeReport } from "./findings/report";
import { summarise } from "./findings/summary";
import { quote } from "./findings/text";
import { type Rules, waive, waiverToPaste } from "./findings/waive";
import { type Options, parseOptions, schemaOf } from "./options/options";
import { parseWaivers, type PolicyName, stackWaivers, waiverOptions } from "./options/waivers";
import { at, type Props, type Resource, toResource } from "./resource";
import { isPreview, warn } from "./run";

export type Policy = sdk.ResourceValidationPolicy | sdk.StackValidationPolicy;

type Findings = Finding[] | Promise<Finding[]>;

interface Definition<Values> extends Pick<sdk.Policy, "displayName" | "description" | "severity" | "remediationSteps"> {
  name: PolicyName;
  enforcementLevel: sdk.EnforcementLevel;
  options: Options<Values>;
  /** Called at the run's first resource. */
  configure?: (options: Values) => void;
  /** On a stack with no such resource, the policy does and says nothing. */
  covers: (type: string) => boolean;
  checkResource?: (resource: Resource, options: Values) => Findings;
  checkStack?: (resources: Resource[]) => Findings;
  /** Changes the engine's own `props` in place, which keeps their secrets and unknowns, and says whether it did. */
  remediate?: (resource: Resource, props: Props, isWaived: (finding: Finding) => boolean) => Promise<boolean>;
}

let started = false;

export function definePolicy<Values>(definition: Definition<Values>): Policy {
  const { options: own, configure, covers, checkResource, checkStack, remediate, ...metadata } = definition;
  const { name } = metadata;
  const options = { ...own, ...waiverOptions } as Options<Values & { waivers: unknown[]; allowStackWaivers: boolean }>;
  let config: { values: Values; rules: Rules; errors: string[] } | undefined;

  function configOf(args: Pick<sdk.ResourceValidationArgs, "getConfig">) {
    if (config) return config;
    // Replace any report that an earlier run left.
    if (!started) writeReport(false);
    started = true;
    const { values, errors } = parseOptions(options, args.getConfig<Props>());
    const { allowStackWaivers } = values;
    const [admin, team] = [parseWaivers(name, values.waivers, "policy"), stackWaivers(name)];
    configure?.(values);
    return (config = {
      values,
      rules: { policy: name, waivers: [...admin.waivers, ...team.waivers], allowStackWaivers },
      errors: [...errors, ...admin.errors, ...(allowStackWaivers ? team.errors : [])],
    });
  }

  function record(about: About | undefined, status: Entry["status"], message: string, waiver: Entry["waiver"] = null) {
    const entry = { policy: name, status, message, waiver };
    recordFinding(about, entry);
    summarise(about, entry);
  }

  function emit(finding: Finding, rules: Rules, report: sdk.ReportViolation) {
    const { about, message } = finding;
    if (finding.warning) {
      record(about, "warning", message);
      return warn(message);
    }
    const { waiver, objections } = waive(finding, rules);
    if (waiver) {
      record(about, "waived", message, waiver);
      const until = waiver.expires ? ` through ${waiver.expires}` : "";
      return warn(`${name} is waived${until}, reason ${quote(waiver.reason)}: ${message.split("\n")[0]}`);
    }
    record(about, "violation", [message, ...objections].join("\n"));
    report([message, ...objections, waiverToPaste(finding, rules)].join("\n"), about.urn);
  }

  /** Returns whether there was anything to report. */
  async function check(
    args: Parameters<typeof configOf>[0],
    about: About,
    report: sdk.ReportViolation,
    run: () => Findings,
  ) {
    const { rules, errors } = configOf(args);
    const fresh = errors.splice(0);
    if (fresh.length > 0) {
      const message = ["The configuration has errors. Fix these, which are ignored until then:", ...fresh].join("\n");
      record(undefined, "violation", message);
      report(message, about.urn);
    }
    let findings: Finding[];
    try {
      findings = await run();
    } catch (error) {
      // An exception would abort the run even at the advisory level, and its text could quote a secret.
      const cause = `${quote(about.name)}: could not verify it, because of a fault in the pack (${quote(at(error, "name"))}).`;
      findings = [{ about, size: 0, message: `${cause}\nFix: report the fault to the pack's maintainers.` }];
    }
    for (const finding of findings) emit(finding, rules, report);
    return fresh.length + findings.length > 0;
  }

  const validateResource: sdk.ResourceValidation = async (args, report) => {
    const [{ values }, resource] = [configOf(args), toResource(args)];
    if (!checkResource || !covers(resource.type)) return;
    const found = await check(args, resource, report, () => checkResource(resource, values));
    // A violation ends an update on the spot, whereas a preview goes on to the stack hook.
    if (found && !isPreview()) writeReport(false);
  };

  const validateStack: sdk.StackValidation = async (args, report) => {
    const first = checkStack && args.resources.find((resource) => covers(resource.type));
    // A fault here concerns every group, so it must not fall under the waiver of one.
    const stack = first && args.resources.find((resource) => resource.type === "pulumi:pulumi:Stack");
    if (first) await check(args, stack ?? first, report, () => checkStack(args.resources.map(toResource)));
    writeReport(true);
  };

  const remediateResource: sdk.ResourceRemediation = async (args) => {
    const { rules } = configOf(args);
    const isWaived = (finding: Finding) => waive(finding, rules).waiver !== undefined;
    // Validation runs next, and reports whatever went wrong here.
    const changed = covers(args.type) && (await remediate?.(toResource(args), args.props, isWaived).catch(() => false));
    return changed ? args.props : (undefined as never);
  };

  return {
    ...metadata,
    tags: ["aws", "capacity", "availability"],
    configSchema: schemaOf(options),
    ...(checkResource && { validateResource }),
    // The SDK copies every resource for each stack hook, so one is added only where it has work to do.
    ...((checkStack || reportIsWanted()) && { validateStack }),
    ...(remediate && { remediateResource }),
  };
}
