// What the patterns of --except match.
import { matches, matchesText, trackPatterns } from "../core/model/patterns";
import type { About } from "../core/model/resource";
import type { Source } from "./sources";
import { parseStackName, type StackName } from "./stack-name";

export function createPatterns(patterns: string[]) {
  const { some, takeUnmatched } = trackPatterns(patterns);
  return {
    matchSource: ({ name, isFile }: Source) =>
      some((pattern) => (isFile ? pattern === name : matchesStack(pattern, parseStackName(name)))),
    matchGroup: (group: About, stack: StackName) =>
      some((pattern) => matches(pattern, group) || matchesMember(pattern, group) || matchesStack(pattern, stack)),
    takeUnmatched,
  };
}

/** The table shows a group in a template as <name>/<logical id>. */
function matchesMember(pattern: string, { name, logicalId }: About): boolean {
  return logicalId !== undefined && pattern.includes("/") && matchesText(pattern, `${name}/${logicalId}`);
}

/** Part by part, so that `*prod*` does not match every stack of a project named products. */
function matchesStack(pattern: string, { organization, project, stack }: StackName): boolean {
  const parts = pattern.split("/");
  // A file does not say whose stack it holds, so any organization will do there.
  const spellings = [[stack], [project, stack], [organization, stack], [organization ?? parts[0], project, stack]];
  const matchesPart = (text: string | undefined, index: number) =>
    text !== undefined && matchesText(parts[index] ?? "", text);
  return spellings.some((spelling) => spelling.length === parts.length && spelling.every(matchesPart));
}
