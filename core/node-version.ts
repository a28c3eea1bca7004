// This file has to load on any Node.js, so it imports nothing and uses no recent syntax.

/** Undefined on a Node.js that is recent enough. */
export function whyNodeIsTooOld(): string | undefined {
  const version = process.versions.node;
  return parseInt(version) < 20 ? `Node.js 20 or later is needed, and this is Node.js ${version}` : undefined;
}
