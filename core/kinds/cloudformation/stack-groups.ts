// The groups of a stack: as they are stored, and as an edit leaves them.
import { ANY_SIZE, type Doubt, type Problem } from "../../model/doubt";
import type { Locator } from "../../model/locator";
import { type Props, textOf } from "../../model/values";
import type { Edit, EditedGroups, Group, Memo } from "../kind";
import { type Contents, contentsOf, type Member, stackNameOf } from "./contents";
import { ASG_RULES } from "./member-rules";
import { groupOf, UNKNOWN_SIZES } from "./member-update";
import { providerEditOf, type ProviderEdit, tagsOf } from "./provider-edit";
import { mayHoldGroups } from "./template";
import { compare } from "./terms";

const MOST_INLINE_BYTES = 51_200;

const LOST = "so a group that leaves it cannot be named";
const ENCRYPTED: Problem = {
  cause: `its stored template is a secret that could not be decrypted, ${LOST}`,
  remedy: "let `pulumi stack export --show-secrets` run without a prompt",
};
const DRIFTED: Problem = {
  cause: `this run's refresh has found it changed outside Pulumi, ${LOST}`,
  remedy: "run `pulumi refresh` first, which stores what it finds",
};

export function groupsOf(stack: Props, memo: Memo): Group[] {
  const isOnlyAtUrl = !stack.templateBody && stack.templateUrl;
  return unedited(stack, isOnlyAtUrl ? contentsAtUrl("") : contentsOf(stack, memo));
}

export function quickGroupsOf(stack: Props, memo: Memo): Group[] {
  return isSlowToParse(stack) ? [unnamedGroups(stack, [])] : groupsOf(stack, memo);
}

export function editedGroupsOf(edit: Edit, memo: Memo): EditedGroups {
  const sent = providerEditOf(edit);
  const effect = sent.status === "same" ? "untouched" : "updated";
  const isLeftAlone = effect === "untouched" && !edit.mayBeForced;
  if (sent.before && isLeftAlone && isSlowToParse(sent.before)) {
    const whole = [unnamedGroups(sent.before, [])];
    return { before: whole, after: whole, dropped: [], effect };
  }
  const before = edit.stored ? groupsOf(edit.stored.outputs, memo) : [];
  return { before, ...compareTemplates(edit, sent, memo), effect };
}

/** A template of 900 KB takes a quarter of a second. */
function isSlowToParse({ templateBody }: Props): boolean {
  const body = textOf(templateBody) ?? "";
  return body.length > MOST_INLINE_BYTES && mayHoldGroups(body);
}

function compareTemplates(edit: Edit, sent: ProviderEdit, memo: Memo): Pick<EditedGroups, "after" | "dropped"> {
  const { status, before, after } = sent;
  const next = after.templateUrl ? contentsAtUrl(before?.templateBody) : contentsOf(after, memo);
  const old = before && contentsOf(before, memo);
  if (next.gap) {
    // The stored template names the groups that are at stake.
    const atStake = unedited(before ?? after, old ?? next);
    const doubt = { least: ANY_SIZE, ...next.gap };
    return { after: atStake.map((group) => withUnknownSizes(group, doubt)), dropped: [] };
  }
  if (!before || !old) return { after: next.members.map((member) => groupOf(member, "unread")), dropped: [] };

  const whyUnread = status === "drifted" ? DRIFTED : whyStoredIsUnread(before, old);
  const isRetagged = compare(tagsOf(before, edit.defaultTags.before), tagsOf(after, edit.defaultTags.after)) !== "same";
  const groups = next.members.map((member) => {
    const stored = old.members.find((other) => isSameMember(member, other));
    const located = stored ? { ...member, locator: stored.locator } : member;
    return groupOf(located, whyUnread ? "unread" : (stored ?? "new"), isRetagged);
  });
  if (status === "same") return { after: groups, dropped: [] };

  const gone = old.members.filter((member) => !next.members.some((other) => isSameMember(member, other)));
  if (whyUnread) groups.push(unnamedGroups(before, [...next.members, ...gone], whyUnread));
  return { after: groups, dropped: gone.map((member) => groupOf(member, "new")) };
}

const isSameMember = (one: Member, other: Member) => one.id === other.id && one.type === other.type;

function whyStoredIsUnread(stored: Props, { gap }: Contents): Problem | undefined {
  if (!gap) return undefined;
  return gap.problem ?? (stored.templateUrl ? problemAtUrl("") : ENCRYPTED);
}

/** The groups as any update that leaves the template alone would treat them. */
function unedited(stack: Props, { members, gap }: Contents): Group[] {
  const groups = members.map((member) => groupOf(member, member, true));
  return gap ? [...groups, unnamedGroups(stack, members, gap.problem)] : groups;
}

function withUnknownSizes(group: Group, doubt: Doubt): Group {
  return { ...group, sizes: UNKNOWN_SIZES, doubts: [doubt] };
}

/** One group that stands for whichever the stack has in AWS, besides the named ones. */
function unnamedGroups(stack: Props, named: Member[], problem?: Problem): Group {
  const name = stackNameOf(stack);
  const except = named.map(({ id }) => id);
  const locator: Locator | undefined = name
    ? { service: "autoscaling", tags: { "aws:cloudformation:stack-name": name }, except }
    : undefined;
  return { rules: ASG_RULES, sizes: UNKNOWN_SIZES, isStandIn: true, locator, doubts: [{ least: ANY_SIZE, problem }] };
}

const contentsAtUrl = (storedBody: unknown): Contents => ({ members: [], gap: { problem: problemAtUrl(storedBody) } });

/** The stored outputs hold the template that was last downloaded, which shows whether it would fit inline. */
function problemAtUrl(storedBody: unknown): Problem {
  const cause = "its sizes are unchecked, because the pack does not download a templateUrl";
  const inline = "pass the template as templateBody";
  const byHand = "check the template by hand and waive this";
  const body = textOf(storedBody);
  if (!body) return { cause, remedy: `${inline} if it is within 51,200 bytes, or else ${byHand}` };
  if (Buffer.byteLength(body) <= MOST_INLINE_BYTES) return { cause, remedy: inline };
  const remedy = `${byHand}, or move the groups to a stack of their own; the template is too large to pass inline`;
  return { cause, remedy };
}
