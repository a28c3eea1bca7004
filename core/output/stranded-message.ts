// Words the groups that an update has deleted and will not create again, now that it stops. It gives no command: a
// partial update can delete a group that is still running, or bring a service back without its scalable target.
import type { Stranded } from "../removals/stranded";
import { sizeText, titleOf } from "./phrases";

export function strandedMessage(stranded: Stranded[]): string {
  const lines = stranded.map(({ group, isDeleted, size }) => {
    const what = `${titleOf(group)} ${isDeleted ? "has" : "may have"} been deleted ahead of its replacement, and this update stops before creating it again.`;
    return !size || group.hasNoSize ? what : `${what} It ran ${sizeText(group, size)}.`;
  });
  return [
    ...lines,
    "Fix: remove what has stopped this update, and get a whole `pulumi up` through at once. A deleted group may come back smaller, so first set its desired size in the program to what it ran.",
  ].join("\n");
}
