// Where a run's engine is, and which stack it runs.

/** `monitor` and `engine` are each `<host>:<port>`. */
export interface RunAddress {
  monitor: string;
  engine: string;
  organization: string;
  project: string;
  stack: string;
  isPreview: boolean;
}

/** Takes the scheme off the target of a gRPC channel, such as `dns:///127.0.0.1:50051`. */
export const addressOf = (target: string): string => target.replace(/^dns:\/*/, "");
