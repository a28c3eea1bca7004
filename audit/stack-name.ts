// The parts of a stack's name, as far as they are known.

export interface StackName {
  organization?: string;
  project?: string;
  stack: string;
}

/** The CLI takes <stack>, <org>/<stack> and <org>/<project>/<stack>. */
export function parseStackName(name: string): StackName {
  const parts = name.split("/");
  const stack = parts.pop() ?? "";
  const [organization, project] = parts;
  return { organization, project, stack };
}

/** A URN does not name the organization. */
export function stackOfUrn(urn: string): Required<Omit<StackName, "organization">> {
  const [stack = "", project = ""] = urn.replace("urn:pulumi:", "").split("::");
  return { project, stack };
}
