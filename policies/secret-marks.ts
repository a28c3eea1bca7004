// The engine marks secrets in its requests, and the policy SDK strips the marks. This reads each request before it does.
import { secretPathsIn } from "../core/model/secret-paths";
import { remember } from "../core/model/values";
import { isWanted } from "../core/run";
import { onRequest, type ShownResource } from "./engine-requests";

export interface SecretMarks {
  /** A resource's secret inputs. The same list gains its secret outputs when the stack hook is called. */
  pathsOf(urn: string): string[];
  /** The secret keys of the stack's config. Undefined under an old CLI or SDK, which does not tell them. */
  configKeys?: string[];
}

/** This has to be called before the pack is made. */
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
