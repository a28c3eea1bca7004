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
  isHealthy: boolean;
  isProtected: boolean;
}

export interface LiveGroup extends Found {
  name?: string;
  account?: string;
  /** The instances that are in service, if the call has asked for those. */
  instances?: Instance[];
  /** A node group's status in EKS. */
  eksStatus?: string;
  tags: Record<string, string | undefined>;
}
