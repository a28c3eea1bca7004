// How long one export, or one read of AWS, may take.
export interface TimeLimit {
  seconds: number;
  /** What the host calls the option that sets it, if it has one. */
  option?: string;
}
