// Fits a policy to the engine's hooks. It applies options and waivers, reports, and turns an error into a finding.
import type * as sdk from "@pulumi/policy";
import { kinds } from "../core/kinds";
import type { About, Resource } from "../core/model/resource";
import { quote } from "../core/model/text";
import { at, type Props, remember } from "../core/model/values";
import { type Claim, type PolicyName, standings, waiverFor } from "../core/model/waivers";
import { conceal, NO_SECRETS } from "../core/output/conceal";
import type { Entry } from "./report";
import { type Runbook, runbookLine } from "../core/output/runbooks";
import { standingText, usedText, waiverToPaste } from "./waiver-text";
import type { Secrets } from "../core/output/secrets";
import { type Config, type Option, parseConfig, WAIVER_OPTIONS } from "./options";
import type { Session } from "./session";

type Policy = sdk.Policies[number];

export interface Finding extends Claim {
  /** What will happen, why, and the fix, a line each. */
  message: string;
  /** A warning is printed without failing the run, at any enforcement level. */
  status: "violation" | "warning";
  secrets?: Secrets;
  /** AWS will refuse the change, so no waiver is offered. */
  isRefused?: boolean;
  runbook?: Runbook;
}

type Findings = Finding[] | Promise<Finding[]>;

export interface Definition extends Pick<sdk.Policy, "displayName" | "description" | "severity" | "remediationSteps"> {
  name: PolicyName;
  enforcementLevel: sdk.EnforcementLevel;
  options?: Record<string, Option>;
  /** On a stack with no such resource, the policy does and says nothing. */
  covers: (type: string) => boolean;
  /** Called once the policy's options are known, at the stack's first resource. */
  start?: (session: Session) => void;
  checkResource: (session: Session, resource: Resource, config: Config) => Findings;
  checkStack?: (session: Session, resources: Resource[]) => Findings;
  /** Changes the engine's own `props` in place, which keeps their secrets and unknowns, and says whether it did. */
  remediate?: (session: Session, resource: Resource, props: Props, config: Config) => Promise<boolean>;
}

type Args = Pick<sdk.ResourceValidationArgs, "getConfig">;

export function adapt(definition: Definition, session: () => Session, filesAreWanted: boolean): Policy {
  const { options: own, covers, start, checkResource, checkStack, remediate, ...metadata } = definition;
  const [policy, options] = [metadata.name, { ...own, ...WAIVER_OPTIONS }];

  function configOf(args: Args): Config {
    const { configs, host } = session();
    const isFirst = !configs.has(policy);
    const config = remember(configs, policy, () => parseConfig(policy, options, args.getConfig<Props>(), host));
    if (isFirst) start?.(session());
    return config;
  }

  function record(about: About | undefined, status: Entry["status"], message: string, waiver: Entry["waiver"] = null) {
    const { report, violated, write } = session();
    report.addFinding(about, { policy, status, message, waiver });
    // A policy's first violation may end an update on the spot.
    write(status === "violation" && !violated.has(policy) ? "now" : "in-time");
    if (status === "violation") violated.add(policy);
  }

  function emit(finding: Finding, { rules }: Config, report: sdk.ReportViolation) {
    const [{ about, secrets = NO_SECRETS }, { warn, now }] = [finding, session().host];
    const message = conceal(finding.message, secrets);
    const link = finding.runbook ? [runbookLine(finding.runbook)] : [];
    const waiver = finding.status === "violation" && waiverFor(finding, rules, now());
    if (finding.status === "warning") {
      record(about, "warning", message);
      warn([message, ...link].join("\n"));
    } else if (waiver) {
      record(about, "waived", message, waiver);
      warn(usedText(waiver, policy, message));
    } else {
      const objections = standings(finding, rules, now()).map((pair) => conceal(standingText(...pair), secrets));
      const text = [message, ...objections, ...rules.hints].join("\n");
      record(about, "violation", text);
      report(
        [text, ...link, ...(finding.isRefused ? [] : [waiverToPaste(finding, rules, now(), secrets)])].join("\n"),
        about.urn,
      );
    }
  }

  async function guarded(config: Config, about: About, report: sdk.ReportViolation, find: () => Findings) {
    const findings = await (async () => find())().catch((error: unknown): Finding[] => {
      // An exception would abort the run even at the advisory level, and its text could quote a secret.
      const cause = `${quote(about.name)}: could not verify it, because of a fault in the pack (${quote(at(error, "name"))}).`;
      return [
        { about, size: 0, status: "violation", message: `${cause}\nFix: report the fault to the pack's maintainers.` },
      ];
    });
    const errors = config.errors.splice(0);
    if (errors.length > 0) {
      const message = ["The configuration has errors. Fix these, which are ignored until then:", ...errors].join("\n");
      record(undefined, "violation", message);
      report(message, about.urn);
    }
    for (const finding of findings) emit(finding, config, report);
  }

  const validateResource: sdk.ResourceValidation = async (args, report) => {
    const [config, { toResource, program }] = [configOf(args), session()];
    const shown = toResource(args);
    // A copy, so as not to keep the engine's whole request alive.
    const resource = kinds.has(args.type) ? remember(program, args.urn, () => ({ ...shown })) : shown;
    if (!covers(args.type)) return;
    await guarded(config, resource, report, () => checkResource(session(), resource, config));
  };

  const validateStack: sdk.StackValidation = async (args, report) => {
    const [config, first] = [configOf(args), args.resources.find(({ type }) => covers(type))];
    if (checkStack && first) {
      // A fault here concerns every group, so it must not fall under the waiver of one.
      const stack = args.resources.find(({ type }) => type === "pulumi:pulumi:Stack") ?? first;
      await guarded(config, stack, report, () => checkStack(session(), args.resources.map(session().toResource)));
    }
    session().write("complete");
  };

  const remediateResource: sdk.ResourceRemediation = async (args) => {
    const [config, resource] = [configOf(args), session().toResource(args)];
    // Validation runs next, and reports whatever went wrong here.
    const changed =
      covers(args.type) && (await remediate?.(session(), resource, args.props, config).catch(() => false));
    return changed ? args.props : (undefined as never);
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
