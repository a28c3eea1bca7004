// What the calls to each of AWS's services take from their connection, and what they give back.
import type { Found } from "../model/live";
import type { Service } from "./network";

export interface Calls {
  read: <T>(service: Service, action: string, send: (abortSignal: AbortSignal) => Promise<T>) => Promise<T>;
  config: (service: Service) => object;
}

export interface LiveGroup extends Found {
  name?: string;
  account?: string;
  /** How many tasks run, or how many instances are in service if the call has asked for those. */
  inService?: number;
  /** What those of them count for that are protected from scale-in. */
  protectedCapacity?: number;
  tags: Record<string, string | undefined>;
}
