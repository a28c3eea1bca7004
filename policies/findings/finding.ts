export interface About {
  urn: string;
  name: string;
  type: string;
  /** The logical id of a group inside a CloudFormation stack. */
  part?: string;
}

export interface Finding {
  about: About;
  /** What will happen, why, and the fix, a line each. */
  message: string;
  /** The lowest size that the group may be left with, which a waiver's `allowDownTo` must permit. */
  size?: number;
  /** Printed without failing the run, at any enforcement level. */
  warning?: boolean;
}
