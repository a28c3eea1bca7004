// Reads the engine's requests before the policy SDK does, for what that SDK strips or tells only later. A listener has to
// be added before the pack is made, since its server copies the methods as they are then.
import { createRequire } from "node:module";
import { secretPathsIn } from "../core/model/secret-paths";
import { type Props, remember } from "../core/model/values";
import { isWanted } from "../core/run";

export interface ShownResource {
  getUrn(): string;
  getType(): string;
  getProperties(): { toJavaScript(): unknown } | undefined;
  getProvider?(): ShownResource | undefined;
}

interface PolicyConfig {
  getEnforcementlevel(): number;
  getProperties(): { toJavaScript(): Props } | undefined;
}

interface Requests {
  analyze: ShownResource;
  analyzeStack: { getResourcesList(): ShownResource[] };
  configure: { getPolicyconfigMap(): Pick<Map<string, PolicyConfig>, "get"> };
  configureStack: { getConfigSecretKeysList(): string[] };
}

/** An old SDK lacks some methods. */
type AnalyzerService = { [Name in keyof Requests]?: { requestDeserialize: (bytes: Buffer) => Requests[Name] } };

export function onRequest<Name extends keyof Requests>(name: Name, read: (request: Requests[Name]) => void): void {
  // The policy SDK may have a copy of Pulumi's own.
  const load = createRequire(require.resolve("@pulumi/policy"));
  const { AnalyzerService } = load("@pulumi/pulumi/proto/analyzer_grpc_pb") as { AnalyzerService: AnalyzerService };
  const method: AnalyzerService[Name] = AnalyzerService[name];
  if (!method) return;
  const deserialize = method.requestDeserialize;
  method.requestDeserialize = (bytes) => {
    const request = deserialize(bytes);
    read(request);
    return request;
  };
}

export interface SecretMarks {
  /** A resource's secret inputs. The same list gains its secret outputs when the stack hook is called. */
  pathsOf(urn: string): string[];
  /** The secret keys of the stack's config. Undefined under an old CLI or SDK, which does not tell them. */
  configKeys?: string[];
}

/** The engine marks secrets in its requests, and the policy SDK strips the marks. */
export function watchSecretMarks(): SecretMarks {
  const paths = new Map<string, string[]>();
  const marks: SecretMarks = { pathsOf: (urn) => remember(paths, urn, () => []) };

  function note(resource: ShownResource): void {
    if (!isWanted(resource.getType())) return;
    marks.pathsOf(resource.getUrn()).push(...secretPathsIn(resource.getProperties()?.toJavaScript()));
    const provider = resource.getProvider?.();
    if (provider && !paths.has(provider.getUrn())) note(provider);
  }

  onRequest("analyze", note);
  onRequest("analyzeStack", (request) => request.getResourcesList().forEach(note));
  onRequest("configureStack", (request) => {
    marks.configKeys = request.getConfigSecretKeysList();
  });
  return marks;
}
