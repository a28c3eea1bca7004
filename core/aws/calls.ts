// What the calls to each of AWS's services take from their connection, and what they give back.
import type { Found } from "../model/live";
import type { Service } from "./network";

export interface Calls {
  read: <T>(service: Service, action: string, send: (abortSignal: AbortSignal) => Promise<T>) => Promise<T>;
  config: (service: Service) => object;
}

export interface Instance {
  /** How much of its group's size it counts for. */
  weight: number;
  isInService: boolean;
  isHealthy: boolean;
  isProtected: boolean;
}

export interface LiveGroup extends Found {
  name?: string;
  account?: string;
  /** Left out unless the call has asked for them. */
  instances?: Instance[];
  tags: Record<string, string | undefined>;
}
