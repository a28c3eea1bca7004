// Reads the engine's requests before the policy SDK does, for what that SDK strips or tells only later. A listener has to
// be added before the pack is made, since its server copies the methods as they are then.
import { createRequire } from "node:module";
import type { Props } from "../core/model/values";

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
