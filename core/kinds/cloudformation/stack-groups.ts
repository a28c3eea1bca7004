// The groups of a stack: as they are stored, and as an edit leaves them.
import { ANY_SIZE, type Problem } from "../../model/plan";
import { type Props, textOf } from "../../model/values";
import { type Edit, type Group, pick } from "../kind";
import { type Contents, contentsOf, type Member, stackNameOf } from "./contents";
import { editedOf, tagsOf } from "./provider-edit";
import { groupOf, UNKNOWN_SIZES } from "./member";
import { mayHoldGroups } from "./template";
import { compare } from "./terms";

/** Without a member, it stands for groups that no template names. */
export type StackGroup = Group & { member?: Member };

const MOST_INLINE_BYTES = 51_200;

/** A large template is parsed only when that is asked for. Until then, one group stands for all of its own. */
const isFolded = ({ templateBody: body }: Props, memo: Map<string, unknown>) =>
  typeof body === "string" && body.length > MOST_INLINE_BYTES && !memo.has(body) && mayHoldGroups(body);

const identityOf = (props: Props) => pick(props, ["disableRollback", "onFailure", "timeoutInMinutes"], ["name"]);

const toGroup = (props: Props, ...[member, ...rest]: Parameters<typeof groupOf>): StackGroup => ({
  ...groupOf(member, ...rest),
  ...{ identity: identityOf(props), member },
});

/** One group that stands for whichever the stack has in AWS, besides these. */
function others(props: Props, members: Member[], gap: Contents["gap"]): Group {
  const [name, except] = [stackNameOf(props), members.map(({ id }) => id)];
  const locator = name
    ? { service: "autoscaling" as const, tags: { "aws:cloudformation:stack-name": name }, except }
    : undefined;
  return { sizes: UNKNOWN_SIZES, identity: identityOf(props), locator, doubts: [{ least: ANY_SIZE, ...gap }] };
}

/** As any update that leaves the template alone would treat them. */
const groupsIn = (props: Props, { members, gap }: Contents): StackGroup[] => [
  ...members.map((member) => toGroup(props, member, member, true)),
  ...(gap ? [others(props, members, gap)] : []),
];

/** The stored outputs hold the template that was last downloaded, which shows whether it would fit. */
function atUrl(stored: unknown): Contents {
  const fits = Buffer.byteLength(textOf(stored) ?? "") <= MOST_INLINE_BYTES;
  const byHand = "check the template by hand and waive this";
  const remedy = !fits
    ? `${byHand}, or move the groups to a stack of their own; the template is too large to pass inline`
    : `pass the template as templateBody${textOf(stored) ? "" : ` if it is within 51,200 bytes, or else ${byHand}`}`;
  const cause = "its sizes are unchecked, because the pack does not download a templateUrl";
  return { members: [], gap: { problem: { cause, remedy } } };
}

const LOST = "so a group that leaves it cannot be named";
const ENCRYPTED: Problem = {
  cause: `its stored template is a secret that could not be decrypted, ${LOST}`,
  remedy: "let `pulumi stack export --show-secrets` run without a prompt",
};
const DRIFTED: Problem = {
  cause: `this run's refresh has found it changed outside Pulumi, ${LOST}`,
  remedy: "run `pulumi refresh` first, which stores what it finds",
};

export function groupsOf(props: Props, memo: Map<string, unknown>, isThorough = false): StackGroup[] {
  if (!isThorough && isFolded(props, memo)) return [others(props, [], {})];
  return groupsIn(props, !props.templateBody && props.templateUrl ? atUrl("") : contentsOf(props, memo));
}

export function revise(
  edit: Edit,
  memo: Map<string, unknown>,
  isThorough: boolean,
): Record<"groups" | "dropped", StackGroup[]> {
  const { status, before, after } = editedOf(edit);
  if (before && status === "same" && !isThorough && isFolded(before, memo)) {
    return { groups: [{ ...others(before, [], {}), identity: identityOf(after), isUntouched: true }], dropped: [] };
  }
  const next = after.templateUrl ? atUrl(before?.templateBody) : contentsOf(after, memo);
  const old = before && contentsOf(before, memo);
  const isUntouched = status === "same";
  const identity = identityOf(after);

  if (next.gap) {
    const doubts = [{ least: ANY_SIZE, ...next.gap }];
    // The stored template names the groups that are at stake.
    const known = groupsIn(before ?? after, old ?? next);
    return {
      groups: known.map((group) => ({ ...group, identity, sizes: UNKNOWN_SIZES, doubts, isUntouched })),
      dropped: [],
    };
  }

  const unread =
    status === "drifted"
      ? DRIFTED
      : old?.gap && (old.gap.problem ?? (before?.templateUrl ? atUrl("").gap?.problem : ENCRYPTED));
  const isRetagged =
    compare(before && tagsOf(before, edit.defaultTags[0]), tagsOf(after, edit.defaultTags[1])) !== "same";
  const sameAs = (member: Member) => (other: Member) => other.id === member.id && other.type === member.type;
  const groups = next.members.map((member) => {
    const stored = old?.members.find(sameAs(member));
    const group = toGroup(after, member, unread || !old ? "unread" : (stored ?? "new"), isRetagged);
    return { ...group, locator: stored ? stored.locator : group.locator, isUntouched };
  });
  if (!before || !old || isUntouched) return { groups, dropped: [] };
  const gone = old.members.filter((member) => !next.members.some(sameAs(member)));
  return {
    groups: unread
      ? [...groups, { ...others(before, [...next.members, ...gone], { problem: unread }), identity }]
      : groups,
    dropped: gone.map((member) => toGroup(before, member, "new")),
  };
}
