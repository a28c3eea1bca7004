// What a program asks of the transform, in whichever language.
import type { About } from "../core/model/resource";

/** A custom resource, or a component that runs in another process. */
export type Earlier = Pick<About, "type" | "name">;

export interface KeepRequest {
  address: RunAddress;
  except: string[];
  /** What the program has declared before its call, where its SDK can tell. */
  earlier?: Earlier[];
  /** Node's SDK keeps that list itself. Python's is made from the objects that are still alive. */
  isEarlierComplete?: boolean;
}

/** Where a run's engine is, and which stack it runs. `monitor` and `engine` are each `<host>:<port>`. */
export interface RunAddress {
  monitor: string;
  engine: string;
  organization: string;
  project: string;
  stack: string;
  isPreview: boolean;
}
