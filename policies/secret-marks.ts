// The engine marks secrets in its requests, and the policy SDK strips the marks. This reads each request before it does.
import { createRequire } from "node:module";
import { secretPathsIn } from "../core/model/secret-paths";
import { remember } from "../core/model/values";
import { isWanted } from "../core/run";

export interface SecretMarks {
  /** A resource's secret inputs. The same list gains its secret outputs when the stack hook is called. */
  pathsOf(urn: string): string[];
  /** The secret keys of the stack's config. Undefined under an old CLI or SDK, which does not tell them. */
  configKeys?: string[];
}

interface ShownResource {
  getUrn(): string;
  getType(): string;
  getProperties(): { toJavaScript(): unknown } | undefined;
  getProvider?(): ShownResource | undefined;
}

interface Method<Request> {
  requestDeserialize: (bytes: Buffer) => Request;
}

interface AnalyzerService {
  analyze: Method<ShownResource>;
  analyzeStack: Method<{ getResourcesList(): ShownResource[] }>;
  configureStack?: Method<{ getConfigSecretKeysList(): string[] }>;
}

/** This has to be called before the pack is made, since its server copies the methods as they are then. */
export function watchSecretMarks(): SecretMarks {
  const paths = new Map<string, string[]>();
  const marks: SecretMarks = { pathsOf: (urn) => remember(paths, urn, () => []) };

  function note(resource: ShownResource): void {
    if (!isWanted(resource.getType())) return;
    marks.pathsOf(resource.getUrn()).push(...secretPathsIn(resource.getProperties()?.toJavaScript()));
    const provider = resource.getProvider?.();
    if (provider && !paths.has(provider.getUrn())) note(provider);
  }

  const service = serviceOfPolicySdk();
  onRequest(service.analyze, note);
  onRequest(service.analyzeStack, (request) => request.getResourcesList().forEach(note));
  onRequest(service.configureStack, (request) => {
    marks.configKeys = request.getConfigSecretKeysList();
  });
  return marks;
}

/** The policy SDK may have a copy of Pulumi's own. */
function serviceOfPolicySdk(): AnalyzerService {
  const load = createRequire(require.resolve("@pulumi/policy"));
  return (load("@pulumi/pulumi/proto/analyzer_grpc_pb") as { AnalyzerService: AnalyzerService }).AnalyzerService;
}

function onRequest<Request>(method: Method<Request> | undefined, read: (request: Request) => void): void {
  if (!method) return;
  const deserialize = method.requestDeserialize;
  method.requestDeserialize = (bytes) => {
    const request = deserialize(bytes);
    read(request);
    return request;
  };
}
